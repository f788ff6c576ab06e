#include "ratecheck/verify/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "baseline/curve_shifts.h"
#include "ratecheck/verify/lists.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck {
namespace {

using internal::Shift;
using internal::ShiftKind;

constexpr double kKindsOfShift = 3;
constexpr int kMostNamed = 6;

// By a name that tells a claim's checks apart.
std::map<std::string, const CheckResult*> ChecksOf(const ClaimResult& claim) {
  std::map<std::string, const CheckResult*> checks;
  for (const CheckResult& check : claim.checks) checks[check.quantity] = &check;
  if (!claim.solver) return checks;
  for (const CheckResult& check : claim.solver->checks)
    checks[check.quantity + " by the solver"] = &check;
  return checks;
}

// Without these, two runs have nothing to compare.
std::vector<Setting> SubjectsOf(const ClaimResult& claim) {
  std::vector<Setting> subjects = {{"the experiment", claim.experiment}};
  for (const auto& [name, check] : ChecksOf(claim)) {
    std::vector<std::string> sizes =
        Mapped(check->judgement.points,
               [&](const MeasuredPoint& point) { return fmt::format("{:.9g}", point.size); });
    subjects.push_back(
        {fmt::format("{} for {}", check->judgement.size_name, name), Join(sizes, ", ")});
    if (const auto& grid = check->grid) {
      subjects.push_back({fmt::format("{} for {}", grid->ratios.row_name, name),
                          fmt::format("{:.9g}", fmt::join(grid->ratios.rows, ", "))});
    }
  }
  return subjects;
}

std::vector<Setting> SettingsOf(const ClaimResult& claim) {
  std::vector<Setting> settings = claim.setting;
  for (const Setting& own : claim.solver ? claim.solver->setting : std::vector<Setting>())
    settings.emplace_back(own).name.insert(0, "the solver's ");
  return settings;
}

// A setting that one side lacks is only remarked on, unless `both_need_each`, since releases add
// keys. So is a path, since the same data may lie elsewhere on another machine.
void CompareSettings(const std::vector<Setting>& before, const std::vector<Setting>& after,
                     bool both_need_each, ClaimChange& change) {
  constexpr std::size_t kLongestShown = 60;
  std::map<std::string, std::pair<std::optional<Setting>, std::optional<Setting>>> by_name;
  for (const Setting& setting : before) by_name[setting.name].first = setting;
  for (const Setting& setting : after) by_name[setting.name].second = setting;
  for (const auto& [name, sides] : by_name) {
    const Setting was = sides.first.value_or(Setting{name, "not set"});
    const Setting is = sides.second.value_or(Setting{name, "not set"});
    const bool in_both = sides.first && sides.second;
    if (was.text == is.text || (!in_both && (was.is_default || is.is_default))) continue;
    change.findings.push_back(was.text.size() + is.text.size() > 2 * kLongestShown
                                  ? name + " differs"
                                  : fmt::format("{} was {}, and is {}", name, was.text, is.text));
    if ((in_both || both_need_each) && !was.is_path && !is.is_path)
      change.change = Change::kIncomparable;
  }
}

bool HasNumbers(const CheckResult& check) {
  return std::ranges::all_of(check.judgement.points, [](const MeasuredPoint& point) {
    return std::isfinite(point.estimate.mean) && std::isfinite(point.estimate.standard_error);
  });
}

bool IsNearlyEqual(double a, double b) { return std::abs(a - b) <= 1e-8 * std::abs(a); }

struct Test {
  std::size_t claim;
  std::string check;
  Shift shift;
};

class Comparer {
 public:
  explicit Comparer(bool same_method) : same_method_(same_method) {}

  void Add(const ClaimResult& before, const ClaimResult& after) {
    ClaimChange& change = changes_.claims.emplace_back(ClaimChange{before.id});
    CompareSettings(SettingsOf(before), SettingsOf(after), false, change);
    CompareSettings(SubjectsOf(before), SubjectsOf(after), true, change);
    if (change.change == Change::kIncomparable) return;
    bool same_numbers = true;
    const auto now = ChecksOf(after);
    for (const auto& [name, old] : ChecksOf(before)) {
      const auto found = now.find(name);
      if (found == now.end()) continue;
      const CheckResult& check = *found->second;
      if (old->predicted_exponent != check.predicted_exponent || old->over != check.over)
        change.findings.push_back(
            fmt::format("{} is now claimed to be {}", name, check.judgement.claim));
      same_numbers &= AddCurves(name, *old, check, change);
      const auto further = internal::FurtherCurves(check, *old);
      for (const auto& [which, curve] : internal::FurtherCurves(*old, check)) {
        if (further.contains(which))
          same_numbers &= AddCurves(name + which, curve, further.at(which), change);
      }
    }
    CompareVerdicts(before, after, same_numbers, change);
  }

  void AddAlone(const std::string& id, Change change, const std::string& reason) {
    changes_.claims.push_back({id, change});
    if (!reason.empty()) changes_.claims.back().findings.push_back("not run: " + reason);
  }

  // Each kind of shift has an equal share of the false alarms, split among its noisy tests.
  Changes Finish() && {
    std::map<ShiftKind, double> noisy;
    for (const Test& test : tests_) noisy[test.shift.kind] += test.shift.standard_error > 0 ? 1 : 0;
    std::ranges::stable_sort(tests_, {}, [](const Test& test) { return test.shift.kind; });
    std::set<std::pair<std::size_t, std::string>> moved;
    std::map<std::size_t, int> named;
    std::map<Subject, double> least_seen;
    for (const auto& [claim, check, shift] : tests_) {
      const double tail = kFalseAlarmRate / kKindsOfShift / std::max(noisy[shift.kind], 1.0) / 2;
      const double noise =
          internal::StudentQuantile(shift.degrees_of_freedom, tail) * shift.standard_error;
      const bool real = std::abs(shift.size) > shift.least && std::abs(shift.size) > noise;
      double& least = least_seen.try_emplace({claim, check, shift.kind}, noise).first->second;
      least = std::min(least, noise);
      // A single size is named only if nothing more general says it.
      if (!real || (!moved.emplace(claim, check).second && shift.kind == ShiftKind::kPoint))
        continue;
      // All rows of a grid may move together.
      if (++named[claim] <= kMostNamed)
        Flag(changes_.claims[claim], fmt::format("{}: {}", check, shift.text));
    }
    NoteBlindSpots(least_seen);
    std::ranges::stable_sort(changes_.claims, {}, &ClaimChange::change);
    return std::move(changes_);
  }

 private:
  using Subject =
      std::tuple<std::size_t, std::string, ShiftKind>;  // A claim, its check, and what of it.

  // Returns whether they have the very same numbers.
  bool AddCurves(const std::string& name, const CheckResult& before, const CheckResult& after,
                 ClaimChange& change) {
    if (!std::ranges::equal(before.judgement.points, after.judgement.points, IsNearlyEqual,
                            &MeasuredPoint::size, &MeasuredPoint::size))
      return true;
    if (HasNumbers(before) != HasNumbers(after)) {
      const std::string& finding = after.judgement.finding;
      Flag(change,
           fmt::format("{}: {}", name,
                       finding.empty() ? "a value is missing in one of the runs" : finding));
    }
    bool same = true;
    for (const Shift& shift : internal::ShiftsBetween(before, after, same_method_)) {
      same = same && shift.size == 0;
      tests_.push_back({changes_.claims.size() - 1, name, shift});
    }
    return same;
  }

  // "Within noise" says little where the noise is large.
  void NoteBlindSpots(const std::map<Subject, double>& least_seen) {
    constexpr double kConstant = 0.2;
    constexpr double kExponent = 0.05;
    std::set<std::size_t> blind;
    for (const auto& [subject, least] : least_seen) {
      const auto& [claim, check, kind] = subject;
      const bool misses = (kind == ShiftKind::kConstant && least > std::log1p(kConstant)) ||
                          (kind == ShiftKind::kExponent && least > kExponent);
      if (misses && changes_.claims[claim].change == Change::kUnchanged) blind.insert(claim);
    }
    if (blind.empty()) return;
    for (const std::size_t claim : blind) changes_.claims[claim].too_noisy = true;
    changes_.notes.push_back(
        fmt::format("Noise could hide a change of {:g}% in a constant or {:g} in an exponent of "
                    "{}{}. More replicates, in the baseline too, would show it.",
                    100 * kConstant, kExponent, changes_.claims[*blind.begin()].id,
                    blind.size() > 1 ? fmt::format(" and {} more", blind.size() - 1) : ""));
  }

  static void Flag(ClaimChange& change, const std::string& finding) {
    change.change = Change::kMoved;
    change.findings.push_back(finding);
  }

  // Noise alone can carry a verdict into or out of inconclusive, but not across it. On the same
  // numbers, another method can do either.
  void CompareVerdicts(const ClaimResult& before, const ClaimResult& after, bool same_numbers,
                       ClaimChange& change) const {
    if (before.verdict == after.verdict) return;
    const std::string finding = fmt::format("the verdict went from {} to {}",
                                            ToString(*before.verdict), ToString(*after.verdict));
    const bool crossed =
        before.verdict != Verdict::kInconclusive && after.verdict != Verdict::kInconclusive;
    const CheckResult* check = after.decisive_check();
    const bool broke = after.verdict == Verdict::kInconclusive && check != nullptr &&
                       check->judgement.advice.runs_cannot_help;
    if (same_numbers ? same_method_ : crossed || broke) {
      Flag(change, finding);
    } else {
      change.findings.push_back(finding);
    }
  }

  bool same_method_;
  Changes changes_;
  std::vector<Test> tests_;
};

}  // namespace

std::size_t Changes::Count(Change change) const {
  return static_cast<std::size_t>(std::ranges::count(claims, change, &ClaimChange::change));
}

Changes CompareResults(const Results& baseline, const Results& now) {
  const bool same_method = baseline.build.method == now.build.method;
  Comparer comparer(same_method);
  for (const ClaimResult& before : baseline.claims) {
    if (!before.verdict) continue;
    const ClaimResult* after = FindIn(now.claims, before.id, &ClaimResult::id);
    if (after != nullptr && after->verdict) {
      comparer.Add(before, *after);
    } else {
      comparer.AddAlone(before.id, Change::kMissing, after != nullptr ? after->not_run_reason : "");
    }
  }
  for (const ClaimResult& after : now.claims) {
    const ClaimResult* before = FindIn(baseline.claims, after.id, &ClaimResult::id);
    if (after.verdict && (before == nullptr || !before->verdict))
      comparer.AddAlone(after.id, Change::kAdded, "");
  }
  Changes changes = std::move(comparer).Finish();
  if (!same_method) {
    changes.notes.emplace_back(
        "The baseline was judged by another version of the method, so its measurements were "
        "compared, but not its fitted slopes.");
  }
  if (baseline.budget != now.budget) {
    changes.notes.push_back(fmt::format("The baseline has the budget {}, and the new run {}.",
                                        baseline.budget, now.budget));
  }
  return changes;
}

}  // namespace ratecheck
