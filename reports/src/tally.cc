// A whole run in a few lines: what was as expected, what was left out, and how each paper fared.
#include <fmt/format.h>

#include <algorithm>

#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::reports {
namespace {

using Claim = const ClaimResult&;

bool IsUnexpected(Claim c) { return c.verdict && !c.as_expected(); }
bool HasHeld(Claim c) { return c.as_expected() && c.expected == Verdict::kHolds; }
bool IsRefutedAsIntended(Claim c) { return c.as_expected() && c.expected == Verdict::kRefuted; }
bool IsDisputed(Claim c) { return c.kind == kErratumKind || c.kind == kNotReproducedKind; }

template <typename Predicate>
std::ptrdiff_t CountIn(const std::string& paper, const Results& results, Predicate predicate) {
  return std::ranges::count_if(results.claims,
                               [&](Claim c) { return c.paper == paper && predicate(c); });
}

void AddCount(std::ptrdiff_t count, std::string_view one, std::string_view many,
              std::vector<std::string>& parts) {
  if (count > 0) parts.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
}

// A line for each of the first few reasons.
std::string LeftOut(const Results& results) {
  constexpr std::size_t kMostReasons = 3;
  std::vector<std::string> reasons;
  const auto note = [&](const auto& item) {
    if (!item.not_run_reason.empty() && !Contains(reasons, item.not_run_reason))
      reasons.push_back(item.not_run_reason);
  };
  std::ranges::for_each(results.claims, note);
  std::ranges::for_each(results.figures, note);
  std::string text;
  for (std::size_t i = 0; i < std::min(reasons.size(), kMostReasons); ++i) {
    std::vector<std::string> parts;
    AddCount(std::ranges::count(results.claims, reasons[i], &ClaimResult::not_run_reason), "claim",
             "claims", parts);
    AddCount(std::ranges::count(results.figures, reasons[i], &FigureResult::not_run_reason),
             "figure", "figures", parts);
    text += fmt::format("Left out: {}. For each, {}.\n", Join(parts, " and "), OneLine(reasons[i]));
  }
  if (reasons.size() > kMostReasons) text += "More were left out for other reasons.\n";
  return text;
}

std::string_view Standing(const std::string& paper, const Results& results) {
  if (CountIn(paper, results, IsUnexpected) > 0) return "NOT CONFIRMED";
  if (CountIn(paper, results, HasHeld) == 0) return "Nothing was confirmed";
  const auto is_exception = [](Claim c) { return IsRefutedAsIntended(c) && IsDisputed(c); };
  return CountIn(paper, results, is_exception) > 0 ? "It held, with exceptions" : "It held";
}

}  // namespace

std::string Tally(const Results& results) {
  const auto count = [&](auto predicate) {
    return std::ranges::count_if(results.claims, predicate);
  };
  const auto judged = count([](Claim c) { return c.verdict.has_value(); });
  if (judged == 0) return "No claim was run.";
  std::vector<std::string> parts;
  const auto add = [&](std::string_view what, auto predicate) {
    AddCount(count(predicate), what, what, parts);
  };
  add("held", HasHeld);
  add("refuted as intended", IsRefutedAsIntended);
  add("OPPOSITE to what was expected", &ClaimResult::contradicted);
  add("inconclusive", [](Claim c) { return c.verdict == Verdict::kInconclusive; });
  return fmt::format("{} of {} as expected: {}.", count(&ClaimResult::as_expected), judged,
                     Join(parts, ", "));
}

std::string Outcomes(const std::string& paper, const Results& results, std::string_view emphasis) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view one, std::string_view many, auto predicate) {
    AddCount(CountIn(paper, results, predicate), one, many, parts);
  };
  const std::string unexpected = fmt::format("{0}not as expected{0}", emphasis);
  add(unexpected, unexpected, IsUnexpected);
  add("claim holds", "claims hold", HasHeld);
  add("false as printed", "false as printed",
      [](Claim c) { return IsRefutedAsIntended(c) && c.kind == kErratumKind; });
  add("not reproduced", "not reproduced",
      [](Claim c) { return IsRefutedAsIntended(c) && c.kind == kNotReproducedKind; });
  add("false as expected", "false as expected",
      [](Claim c) { return IsRefutedAsIntended(c) && c.control_of.empty() && !IsDisputed(c); });
  add("control caught", "controls caught",
      [](Claim c) { return IsRefutedAsIntended(c) && !c.control_of.empty(); });
  add("left out", "left out", [](Claim c) { return !c.verdict; });
  return Join(parts, ", ");
}

std::string Closing(const Results& results) {
  std::string text = results.claims.empty() ? "" : Tally(results) + '\n';
  std::vector<std::string> drawn;
  AddCount(std::ranges::count(results.figures, "", &FigureResult::not_run_reason), "figure",
           "figures", drawn);
  if (!drawn.empty()) text += drawn[0] + " drawn.\n";
  text += LeftOut(results);
  for (const PaperResult& paper : results.papers) {
    const std::string outcomes = Outcomes(paper.title, results, "");
    if (outcomes.empty()) continue;
    text += fmt::format("\n{}\n", OneLine(paper.title));
    if (paper.summary) text += fmt::format("  {}\n", OneLine(*paper.summary));
    text += fmt::format("  {}: {}.\n", Standing(paper.title, results), outcomes);
  }
  return results.papers.empty() ? text : text + '\n';
}

}  // namespace ratecheck::reports
