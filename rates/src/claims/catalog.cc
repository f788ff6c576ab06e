#include "claims/catalog.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "input.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kLargestClaimFile = 1 << 20;

std::vector<Selected> BuiltInClaims() {
  std::vector<Selected> claims;
  for (const auto& [name, text] : EmbeddedClaimFiles()) {
    for (ClaimSpec& spec : ParseClaimFile(text, std::string(name)))
      claims.push_back({std::move(spec)});
  }
  return claims;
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
  std::vector<std::string> ids;
  ids.reserve(claims.size());
  for (const Selected& claim : claims) ids.push_back(claim.spec.id);
  std::set<std::string> matched;
  for (const std::string& pattern : patterns) {
    const bool exact = std::ranges::count(ids, pattern) > 0;
    bool found = false;
    for (Selected& claim : claims) {
      const std::string& id = claim.spec.id;
      if (exact ? id != pattern : fnmatch(pattern.c_str(), id.c_str(), 0) != 0) continue;
      matched.insert(id);
      claim.by_exact_id = claim.by_exact_id || exact;
      found = true;
    }
    if (!found) RejectPattern(pattern, ids);
  }
  std::erase_if(claims, [&](const Selected& claim) {
    return !matched.contains(claim.spec.id) && !matched.contains(claim.spec.control_of);
  });
  return claims;
}

}  // namespace

std::vector<Selected> SelectClaims(const std::vector<std::string>& arguments,
                                   const std::vector<std::string>& only) {
  std::vector<std::string> patterns;
  std::vector<std::string> files;
  for (const std::string& argument : arguments)
    (IsClaimFile(argument) ? files : patterns).push_back(argument);
  std::vector<Selected> claims =
      arguments.empty() ? BuiltInClaims() : Matching(BuiltInClaims(), patterns);
  for (const std::string& file : files) {
    for (ClaimSpec& spec : ParseClaimFile(ReadFile(file, kLargestClaimFile), file)) {
      spec.file = file;
      claims.push_back({std::move(spec)});
    }
  }
  std::map<std::string, std::string> first_seen;
  for (const Selected& claim : claims) {
    const auto [first, is_new] = first_seen.emplace(claim.spec.id, claim.spec.where);
    if (!is_new)
      Reject(claim.spec.where, "the id '{}' is already taken at {}", claim.spec.id, first->second);
  }
  return only.empty() ? claims : Matching(claims, only);
}

}  // namespace ratecheck::rates
