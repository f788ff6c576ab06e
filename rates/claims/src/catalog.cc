#include "ratecheck/claims/catalog.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "ratecheck/input/digest.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kLargestClaimFile = 1 << 20;

void AddFile(std::string_view text, const std::string& name, const std::string& file,
             SourceSet& sources, Selection& selection) {
  ClaimFile parsed = ParseClaimFile(text, name, sources);
  selection.digest = Digest(selection.digest.append(text));
  for (ClaimSpec& spec : parsed.claims) {
    spec.file = file;
    selection.claims.push_back({std::move(spec)});
  }
  if (parsed.paper) selection.papers.push_back(*parsed.paper);
}

bool Matches(const std::string& pattern, const std::string& id) {
  return pattern == id || fnmatch(pattern.c_str(), id.c_str(), 0) == 0;
}

// The shelf comes last.
std::vector<EmbeddedFile> BuiltInFiles() {
  std::vector<EmbeddedFile> files = EmbeddedClaimFiles();
  std::ranges::stable_partition(files, [](const EmbeddedFile& file) {
    return std::ranges::any_of(kFirstPapers, [&](const std::string& paper) {
      return Matches("*/" + paper, '/' + std::string(file.name));
    });
  });
  return files;
}

// Replaces each glob by the ids of the claims and figures that it matches.
void ResolveStatements(PaperSpec& paper, const std::vector<Selected>& claims) {
  for (Statement& statement : paper.record.statements) {
    for (const std::string& pattern : std::exchange(statement.claims, {})) {
      const std::size_t before = statement.claims.size();
      for (const Selected& claim : claims) {
        const ClaimSpec& spec = claim.spec;
        if (spec.record.paper == paper.record.title && spec.record.control_of.empty() &&
            Matches(pattern, spec.record.id))
          statement.claims.push_back(spec.record.id);
      }
      if (statement.claims.size() > before) continue;
      Reject(paper.where,
             "{} names '{}', which is no claim or figure of this paper; mend the id, or give all "
             "of the paper's files",
             statement.name, pattern);
    }
  }
}

bool IsClaimFile(const std::string& argument) {
  std::error_code ignored;
  return argument.ends_with(".toml") || (std::filesystem::exists(argument, ignored) &&
                                         !std::filesystem::is_directory(argument, ignored));
}

[[noreturn]] void RejectPattern(const std::string& pattern, const std::vector<std::string>& ids) {
  if (pattern.find('=') != std::string::npos)
    Reject("", "'{0}' is no claim; did you mean --set {0}?", pattern);
  const std::string folder = pattern.ends_with('/') ? pattern : pattern + '/';
  const bool is_folder =
      std::ranges::any_of(ids, [&](const std::string& id) { return id.starts_with(folder); });
  if (is_folder) Reject("", "unknown claim '{}'; did you mean '{}*'?", pattern, folder);
  Reject("", "{}", Unknown("claim", pattern, ids));
}

// An id is first taken as it stands, since it may itself hold * or [.
std::vector<Selected> Matching(std::vector<Selected> claims,
                               const std::vector<std::string>& patterns) {
  std::vector<std::string> ids =
      Mapped(claims, [&](const Selected& claim) { return claim.spec.record.id; });
  std::set<std::string> matched;
  for (const std::string& pattern : patterns) {
    const bool exact = Contains(ids, pattern);
    bool found = false;
    for (Selected& claim : claims) {
      const std::string& id = claim.spec.record.id;
      if (exact ? id != pattern : fnmatch(pattern.c_str(), id.c_str(), 0) != 0) continue;
      matched.insert(id);
      claim.by_exact_id = claim.by_exact_id || exact;
      found = true;
    }
    if (!found) RejectPattern(pattern, ids);
  }
  std::erase_if(claims, [&](const Selected& claim) {
    return !matched.contains(claim.spec.record.id) &&
           !matched.contains(claim.spec.record.control_of);
  });
  return claims;
}

}  // namespace

Selection SelectClaims(SourceSet& sources, const std::vector<std::string>& arguments,
                       const std::vector<std::string>& only) {
  std::vector<std::string> patterns;
  std::vector<std::string> files;
  for (const std::string& argument : arguments)
    (IsClaimFile(argument) ? files : patterns).push_back(argument);
  Selection selection;
  if (arguments.empty() || !patterns.empty()) {
    for (const auto& [name, text] : BuiltInFiles())
      AddFile(text, std::string(name), "", sources, selection);
  }
  for (const std::string& file : files)
    AddFile(ReadFile(file, kLargestClaimFile), file, file, sources, selection);
  for (PaperSpec& paper : selection.papers) ResolveStatements(paper, selection.claims);

  const std::vector<Selected> all = selection.claims;
  std::vector<Selected>& claims = selection.claims;
  if (!patterns.empty()) {
    const auto from_files = std::ranges::partition_point(
        all, [](const Selected& claim) { return claim.spec.file.empty(); });
    claims = Matching({all.begin(), from_files}, patterns);
    claims.insert(claims.end(), from_files, all.end());
  }
  std::map<std::string, std::string> first_seen;
  for (const Selected& claim : claims) {
    const auto [first, is_new] = first_seen.emplace(claim.spec.record.id, claim.spec.where);
    if (!is_new)
      Reject(claim.spec.where, "the id '{}' is already taken at {}", claim.spec.record.id,
             first->second);
  }
  if (!only.empty()) claims = Matching(claims, only);
  if (claims.empty()) Reject(files.front(), "it has no [[claim]]");
  std::erase_if(selection.papers, [&](const PaperSpec& paper) {
    const auto of_paper = [&](const Selected& c) {
      return c.spec.record.paper == paper.record.title;
    };
    return std::ranges::count_if(claims, of_paper) < std::ranges::count_if(all, of_paper);
  });
  return selection;
}

}  // namespace ratecheck::rates
