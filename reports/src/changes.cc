#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include <algorithm>
#include "markup.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::reports {
namespace {

constexpr int kChangesFormatVersion = 1;

struct Wording {
  Change change;
  const char* key;
  const char* words;
  const char* sign;
};
constexpr std::array kWordings = {
    Wording{Change::kMoved, "moved", "moved", "❌"},
    Wording{Change::kIncomparable, "incomparable", "with other settings", "❓"},
    Wording{Change::kMissing, "missing", "missing", "❓"},
    Wording{Change::kAdded, "added", "added", "➕"},
    Wording{Change::kUnchanged, "unchanged", "within noise", "✅"}};

const Wording& WordingOf(Change change) { return kWordings.at(static_cast<std::size_t>(change)); }

std::string CountChanges(const Changes& changes) {
  std::vector<std::string> parts;
  for (const Wording& wording : kWordings) {
    if (const std::size_t count = changes.Count(wording.change); count > 0)
      parts.push_back(fmt::format("{} {}", count, wording.words));
  }
  return fmt::format("Claims against the baseline: {}", Join(parts, ", "));
}

std::vector<ClaimChange> WorthALine(const Changes& changes) {
  std::vector<ClaimChange> claims = changes.claims;
  std::erase_if(claims, [](const ClaimChange& claim) {
    return claim.change == Change::kUnchanged && claim.findings.empty();
  });
  return claims;
}

std::string Findings(const ClaimChange& claim) { return Join(claim.findings, "; "); }

}  // namespace

std::string TerminalSummary(const Changes& changes) {
  std::vector<Row> rows;
  for (const ClaimChange& claim : WorthALine(changes))
    rows.push_back({WordingOf(claim.change).key, claim.id, Findings(claim)});
  std::string text = AlignColumns(rows);
  for (const std::string& note : changes.notes) text += OneLine(note) + '\n';
  return text + CountChanges(changes) + ".\n";
}

std::string ToMarkdown(const Changes& changes) {
  constexpr std::size_t kMostRows = 25;
  const std::vector<ClaimChange> claims = WorthALine(changes);
  const bool calm = claims.empty() || claims[0].change >= Change::kAdded;
  std::string text =
      fmt::format("### {} {}\n\n", WordingOf(calm ? Change::kUnchanged : claims[0].change).sign,
                  CountChanges(changes));
  std::vector<Row> rows = {{"Claim", "Change", "Evidence"}};
  for (std::size_t k = 0; k < std::min(claims.size(), kMostRows); ++k) {
    const Wording& wording = WordingOf(claims[k].change);
    rows.push_back({MarkdownCode(claims[k].id),
                    fmt::format("{}&nbsp;{}", wording.sign, wording.words),
                    MarkdownText(Findings(claims[k]))});
  }
  if (!claims.empty()) text += MarkdownTable(rows) + '\n';
  if (claims.size() > kMostRows)
    text += fmt::format("`ratecheck compare` prints {} more.\n\n", claims.size() - kMostRows);
  for (const std::string& note : changes.notes) text += MarkdownText(note) + "\n\n";
  return text + fmt::format("Noise alone moves some claim in at most {:g}% of comparisons.\n",
                            100 * kFalseAlarmRate);
}

std::string ToJson(const Changes& changes) {
  using Json = nlohmann::ordered_json;
  Json claims = Json::array();
  for (const ClaimChange& claim : changes.claims) {
    claims.push_back({{"id", claim.id},
                      {"change", WordingOf(claim.change).key},
                      {"findings", claim.findings},
                      {"too_noisy", claim.too_noisy}});
  }
  const Json json = {
      {"format_version", kChangesFormatVersion}, {"claims", claims}, {"notes", changes.notes}};
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ratecheck::reports
