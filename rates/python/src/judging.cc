#include "judging.h"

#include <algorithm>

#include "ratecheck/input/errors.h"
#include "ratecheck/running/studies.h"
#include "ratecheck/tables/sheet.h"
#include "ratecheck/verify/lists.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

CurveReading ReadingOf(const Columns& columns) {
  if (columns.empty()) return ReadCurves;
  return [&columns](const CurveRequest& request) {
    Sheet sheet;
    for (const auto& [name, cells] : columns) {
      if (sheet.column_by_name.contains(name))
        Reject("the data", "two columns are called '{}'; rename one", name);
      Sheet::Column& column = sheet.ColumnFor(name);
      for (std::uint32_t row = 0; row < cells.size(); ++row) sheet.Add(column, row, cells[row]);
    }
    Table table{.name = "the data", .columns = sheet.Names(), .has_lines = false};
    table.scan = ScanOf(std::move(sheet), 0, {}, table.name);
    TableHints hints = request.Hints();
    hints.decimal = Decimal::kPoint;
    FindSpellings(table, hints);
    return CurvesOf(table, request);
  };
}

// A search costs some thirty times the runs, so it starts with fewer.
constexpr std::size_t kMostFirstReplicatesIfTuned = 256;

// A function and any second one, through the looks at them.
class Looks {
 public:
  Looks(const std::vector<Question>& questions, const Subject& subject,
        const std::optional<Subject>& other, const Effort& effort)
      : questions_(questions),
        effort_(effort),
        runner_({.seed = effort.seed}),
        limit_(effort.seconds) {
    runs_.emplace_back(SweepOf(subject.study, Mapped(questions, &Question::quantity)), runner_);
    if (other)
      runs_.emplace_back(SweepOf(other->study, Mapped(questions, &Question::of_other)), runner_);
    const bool is_exact = std::ranges::all_of(runs_, &SweepRuns::is_exact);
    if (is_exact) limit_ = TimeLimit();
    if (is_exact || !questions[0].options.check.is_claim) effort_.looks = 1;
  }

  Finding Judge() && {
    Reach(effort_.replicates.value_or(internal::kPilotReplicates));
    if (!effort_.replicates) Reach(ReplicatesAfterPilot());
    std::vector<Fit> fits = Fits();
    for (int look = 2; look <= effort_.looks && IsOpen(fits) && !limit_.is_reached(); ++look) {
      Reach(kReplicateGrowth * replicates_);
      fits = Fits();
    }
    return FindingOf(fits, questions_[0].options, runs_[0].BestValues());
  }

 private:
  static bool IsOpen(const std::vector<Fit>& fits) {
    return JointVerdict(fits) == Verdict::kInconclusive &&
           std::ranges::any_of(fits, WorthAnotherLook, &Fit::judgement);
  }

  void Reach(std::size_t wanted) {
    replicates_ = limit_.Reach(replicates_, wanted, [&](std::size_t count) {
      for (SweepRuns& runs : runs_) runs.Run(count);
    });
  }

  [[nodiscard]] Curve CurveOf(std::size_t k, const Question& question) const {
    return runs_[k].CurveOf(k == 0 ? question.quantity : question.of_other,
                            question.options.check.about_single_runs());
  }

  [[nodiscard]] std::size_t ReplicatesAfterPilot() const {
    std::size_t most = 0;
    for (const Question& question : questions_) {
      for (std::size_t k = 0; k < runs_.size(); ++k) {
        const std::size_t wanted = internal::ReplicatesAfter(CurveOf(k, question));
        most = std::max(
            most, runs_[k].is_tuned() ? std::min(wanted, kMostFirstReplicatesIfTuned) : wanted);
      }
      if (const auto* claim = std::get_if<Claim>(&question.options.check.prediction))
        most = std::max(most, internal::LeastReplicates(*claim));
    }
    return most;
  }

  [[nodiscard]] std::vector<Fit> Fits() const {
    return Mapped(questions_, [&](const Question& question) {
      FitOptions options = question.options;
      options.judge.looks = effort_.looks;
      TableCurve read{"", question.name, CurveOf(0, question), {}, options.request.scales.even};
      if (const auto is_geometric = options.GeometricTest()) read.even = is_geometric(read.curve);
      limit_.Note(replicates_, read.notes);
      Fit fit = FitCurve(
          read, runs_.size() > 1 ? std::optional(CurveOf(1, question)) : std::nullopt, options);
      for (const SweepRuns& runs : runs_) runs.Qualify(fit.result.judgement);
      return fit;
    });
  }

  const std::vector<Question>& questions_;
  Effort effort_;
  Runner runner_;
  TimeLimit limit_;
  std::vector<SweepRuns> runs_;
  std::size_t replicates_ = 0;
};

}  // namespace

Finding JudgeTables(const std::vector<TableJob>& jobs, const std::function<bool()>& is_abandoned) {
  std::vector<Fit> fits;
  for (const auto& [table, other] : jobs) {
    std::optional<Curve> second;
    if (other) second = OtherCurveOf(other->first.request, ReadingOf(other->second));
    for (Fit& fit : FitCurves(table.first, ReadingOf(table.second), second, is_abandoned)) {
      if (jobs.size() > 1 && !fit.group.empty()) fit.group.insert(0, fit.result.quantity + ", ");
      fits.push_back(std::move(fit));
    }
  }
  return is_abandoned() ? Finding() : FindingOf(fits, jobs[0].table.first);
}

Finding JudgeSubject(const std::vector<Question>& questions, const Subject& subject,
                     const std::optional<Subject>& other, const Effort& effort) {
  // The sizes alone settle the limit, so a doubt about it shows before the runs.
  const Study& study = subject.study;
  for (const Question& question : questions) {
    TableCurve sizes{"",
                     "",
                     Curve::Exact(study.sizes, study.sizes).Named(study.size_name),
                     {},
                     question.options.request.scales.even};
    SettleLimit(sizes, question.options);
  }
  return Looks(questions, subject, other, effort).Judge();
}

Finding ExploreSubject(const Subject& subject, Exploration exploration, const Effort& effort) {
  exploration.replicates = effort.replicates;
  exploration.looks = effort.looks;
  Runner runner({.seed = effort.seed});
  return FindingOf(Explore(PlanExploration(subject.study, exploration), runner,
                           TimeLimit(effort.seconds), Door::kPython));
}

}  // namespace ratecheck::rates
