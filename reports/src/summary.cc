#include "ratecheck/reports/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

#include "ratecheck/verify/lists.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::reports {
namespace {

// Where there are several checks, each statement has to say which one it is about.
std::string OfQuantity(const ClaimResult& claim, const CheckResult& check,
                       const std::string& text) {
  return claim.checks.size() > 1 ? fmt::format("{} {}", check.quantity, text) : text;
}

std::string Status(const ClaimResult& claim, bool colour) {
  struct Look {
    std::string_view word;
    int ansi_colour;
  };
  Look look = {claim.verdict ? "OPEN" : "--", 33};
  if (claim.as_expected()) look = {"ok", 32};
  if (claim.contradicted()) look = {"FAIL", 31};
  const std::string text = fmt::format("{:<4}", look.word);
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", look.ansi_colour, text) : text;
}

std::string Evidence(const ClaimResult& claim) {
  const CheckResult* check = claim.decisive_check();
  if (check == nullptr) return claim.not_run_reason;
  std::string text = Measured(claim);
  if (const auto exponent = check->predicted_exponent; exponent && claim.checks.size() == 1) {
    const auto& rate = check->judgement.rate;
    text += rate && rate->logarithm ? ", claimed slope " : ", claimed ";
    text += (rate && rate->fit.factor ? internal::FactorText(*exponent)
                                      : fmt::format("{:.3f}", *exponent));
  }
  std::size_t diverged = 0;
  std::size_t runs = 0;
  for (const MeasuredPoint& point : check->judgement.points) {
    diverged += point.diverged;
    runs += point.replicates;
  }
  if (diverged > 0 && diverged < runs)
    text += check->judgement.quantile
                ? fmt::format(" ({} diverged or infinite, and so count as largest)", diverged)
                : fmt::format(" ({} diverged; means over survivors)", diverged);
  if (Contains(claim.setting, Setting{kMethodSetting, "solve"}) &&
      claim.experiment != kCommandExperiment)
    text += "; by the solver";
  if (claim.cache) text += "; " + kFromTheCache;
  if (claim.solver) text += "; solver: " + Solved(claim);
  if (check->judgement.verdict == Verdict::kInconclusive && claim.verdict == Verdict::kInconclusive)
    text += ". " + check->judgement.advice.text;
  return text;
}

// Warnings bear on a verdict, and so does all that was skipped or assumed in reading a table.
std::string UrgentNotes(const ClaimResult& claim) {
  std::string text;
  if (!claim.control_of.empty()) return text;
  for (const CheckResult& check : claim.checks) {
    for (const std::string& note : check.judgement.notes) {
      const std::string line = fmt::format("     note: {}\n", OneLine(note));
      if (claim.experiment == kTableExperiment ||
          (note.starts_with("Warning") && text.find(line) == std::string::npos))
        text += line;
    }
  }
  return text;
}

}  // namespace

std::string_view VerdictName(const ClaimResult& claim) {
  return claim.verdict ? ToString(*claim.verdict) : "not-run";
}

std::string Predicted(const ClaimResult& claim) {
  const CheckResult* check = claim.decisive_check();
  if (check == nullptr) return "";
  const std::size_t others = claim.checks.size() - 1;
  return OfQuantity(claim, *check, check->judgement.claim) +
         (others > 0 ? fmt::format(", and {} more", others) : "");
}

std::string Measured(const ClaimResult& claim) {
  const CheckResult* check = claim.decisive_check();
  if (check == nullptr) return claim.not_run_reason;
  if (claim.checks.size() > 1 && check->judgement.holds()) {
    return fmt::format("all {} checks hold; {}", claim.checks.size(),
                       OfQuantity(claim, *check, check->judgement.finding));
  }
  return OfQuantity(claim, *check, check->judgement.finding);
}

std::string Solved(const ClaimResult& claim) {
  if (!claim.solver) return "";
  if (!claim.solver->counts || claim.solver->checks.empty())
    return "not counted, because " + claim.solver->reason;
  const std::vector<CheckResult>& checks = claim.solver->checks;
  const auto failing =
      std::ranges::find_if(checks, [](const CheckResult& c) { return !c.judgement.holds(); });
  const Judgement& judgement = (failing == checks.end() ? checks[0] : *failing).judgement;
  const std::string found = judgement.rate && !judgement.rate->fit.factor
                                ? fmt::format("slope {:.4f}", judgement.rate->fit.slope)
                                : judgement.finding;
  return fmt::format("{}, {}", ToString(judgement.verdict), found);
}

std::string TerminalSummary(const Results& results, bool colour) {
  std::size_t id_width = 0;
  std::size_t verdict_width = 0;
  for (const ClaimResult& claim : results.claims) {
    id_width = std::max(id_width, claim.id.size());
    verdict_width = std::max(verdict_width, VerdictName(claim).size());
  }
  std::string text;
  for (const ClaimResult& claim : results.claims) {
    text += fmt::format("{} {:<{}}  {:<{}}  {}\n", Status(claim, colour), OneLine(claim.id),
                        id_width, VerdictName(claim), verdict_width, OneLine(Evidence(claim))) +
            UrgentNotes(claim);
  }
  return text + Closing(results);
}

std::vector<std::vector<std::string>> EstimateRows(const std::vector<Fitted>& estimates) {
  std::vector<std::vector<std::string>> rows = {
      {"Parameter", "Estimate", "95% interval", "Meaning"}};
  for (const auto& [name, value, interval, meaning] : estimates) {
    rows.push_back({name, fmt::format("{:.4g}", value),
                    fmt::format("[{:.4g}, {:.4g}]", interval.lower, interval.upper), meaning});
  }
  return rows;
}

std::string AlignColumns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line += fmt::format("{:<{}}  ", OneLine(row[i]), widths[i]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string OneLine(std::string_view text) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  std::string line;
  for (const char* at = text.begin(); at != text.end();) {
    const char* next = at;
    const char32_t c = Utf8::decode(next, text.end());
    const bool valid = boost::locale::utf::is_valid_codepoint(c);
    const bool control = c < ' ' || (c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029;
    const bool blank = !valid || control || c == 0xfffe || c == 0xffff;
    line += blank ? std::string_view(" ") : std::string_view(at, next);
    at = valid ? next : at + 1;
  }
  return line;
}

}  // namespace ratecheck::reports
