// The solver beside simulation, formulas in measured quantities, searches and figures.
#include <gmock/gmock.h>

#include <cmath>

#include "claims/plans.h"
#include "curves.h"
#include "point_formula.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/running/check_claims.h"
#include "support/property.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using test::PlansOf;
using test::Replaced;
using test::SetupOf;
using testing::HasSubstr;

const std::string kSolved = R"(format = 2
[[claim]]
id = "solved"
statement = "The linear rate."
experiment = "linear"
sweep = "T"
parameters = { alpha = 2, beta = 2, M = 'ceil(sqrt(T))', eta = 0.1 }
predict.excess_risk = { rate = "Theta", exponent = -0.5, clock = "S" }
solver.sizes = { from = 1e12, to = 1e30, count = 10 }
budget.quick = { sizes = { from = 300, to = 3e4, count = 7 }, replicates = 256 }
[[claim.control]]
id = "nearly"
statement = "A hundredth off."
predict.excess_risk.exponent = -0.51
)";

std::vector<ClaimResult> Checked(const std::vector<Plan>& plans) {
  Runner runner({.threads = 2});
  return CheckClaims(plans, runner);
}

std::vector<double> Values(Runner& runner, const rates::Setup& setup, std::size_t replicates) {
  runner.Request(setup, replicates);
  runner.Run("");
  std::vector<double> values;
  for (const Outcome& outcome : runner.OutcomesOf(setup, replicates))
    values.push_back(outcome.at(0));
  return values;
}

// The exact mean is known for each eta, so both the value and the best eta must be the solver's.
const std::string kAgainstSolver = R"(format = 3
[[claim]]
id = "curve"
statement = "Runs follow the solver."
experiment = "linear"
sweep = "T"
define.step = 0.1
parameters = { alpha = 2, beta = 2, M = 32, eta = "step", schedule = "constant" }
search = { over = "step", minimize = "excess_risk", from = 0.003, to = 0.3, count = 3 }
other.method = "solve"
observe = { height = "excess_risk / other_excess_risk", place = "best_step / other_best_step" }
predict = { height.equals = 1, place.equals = 1 }
budget.quick = { sizes = [1000, 3000], replicates = 1024 }
[[claim.control]]
id = "halved"
statement = "So do runs with half the step."
parameters.eta = "step / 2"
other.parameters.eta = "2 * eta"
)";

TEST(Solver, CanBeTheSecondCurveWhichAControlLeavesAsItWas) {
  const std::vector<Plan> plans = PlansOf(kAgainstSolver);
  EXPECT_EQ(plans[1].simulated.sweep.other_setups, plans[0].simulated.sweep.other_setups);
  const std::vector<ClaimResult> results = Checked(plans);
  EXPECT_EQ(results[0].verdict, Verdict::kHolds);
  EXPECT_EQ(results[1].checks[1].judgement.verdict, Verdict::kRefuted);
  EXPECT_THAT([] { PlansOf(kAgainstSolver, {"optimizer=adam"}); },
              testing::ThrowsMessage<InputError>(HasSubstr("cannot be solved")));
  EXPECT_THAT([] { PlansOf(Replaced(kAgainstSolver, "other_excess_risk", "other_learned")); },
              testing::ThrowsMessage<InputError>(HasSubstr("does not give learned")));
}

TEST(Solver, TracesItsCurveAgainstTheClockFromTheSimulatedSizesOn) {
  const std::vector<ClaimResult> results = Checked(PlansOf(kSolved));
  ASSERT_EQ(results[0].solver->approaches.size(), 1);
  const auto& [quantity, axis, values] = results[0].solver->approaches[0];
  const FitPoint& first = results[0].checks[0].judgement.rate->fit.points[0];
  EXPECT_NEAR(axis[0] / first.axis, 1, 1e-9);
  EXPECT_NEAR(values[0] / first.adjusted.mean, 1, 0.05);
  const std::size_t last = axis.size() - 1;
  EXPECT_NEAR(std::log(values[last] / values[last - 1]) / std::log(axis[last] / axis[last - 1]),
              -0.5, 0.002);
  EXPECT_THAT(results[0].checks[0].judgement.finding, HasSubstr("over the measured range"));
}

TEST(Solver, RefutesWhatSimulationCannotTellFromTheTruth) {
  const std::vector<ClaimResult> results = Checked(PlansOf(kSolved));
  EXPECT_EQ(results[0].verdict, Verdict::kHolds);
  EXPECT_TRUE(results[0].solver->counts);
  EXPECT_NEAR(*results[0].solver->checks[0].judgement.rate->fit.log_power, 0.5, 0.05);
  EXPECT_EQ(results[1].checks[0].judgement.verdict, Verdict::kHolds);
  EXPECT_EQ(results[1].verdict, Verdict::kRefuted);
}

TEST(Solver, DoesNotCountWhereSimulationDisagrees) {
  std::vector<Plan> plans = PlansOf(kSolved);
  for (auto& sized : plans[1].solver->solved.setups) sized.second.parameters["eta"] = 0.05;
  const ClaimResult result = Checked(plans)[1];
  EXPECT_FALSE(result.solver->counts);
  EXPECT_THAT(result.solver->reason, HasSubstr("refuted"));
  EXPECT_EQ(result.verdict, result.checks[0].judgement.verdict);
}

TEST(Solver, StandsAsideForLargeSteps) {
  const Plan plan = PlansOf(Replaced(kSolved, R"("linear")", R"("quadratic")"), {"eta=0.2"})[0];
  EXPECT_FALSE(plan.solver);
  EXPECT_THAT(plan.result.solver->reason, HasSubstr("too large"));
}

const std::string kObserved = R"(format = 2
[[claim]]
id = "ratio"
expect = "refuted"
statement = "A ratio."
experiment = "linear"
sweep = "T"
other.parameters.eta = "2 * eta"
observe.ratio = "T * excess_risk / other_excess_risk"
predict.ratio.equals = 1
budget.quick.sizes = [100]
)";

TEST(Observed, IsTheFormulaOfTheMeansWithTheErrorOfARatioEstimator) {
  constexpr std::size_t kRuns = 50;
  Runner runner({});
  const std::vector<double> x = Values(runner, SetupOf("linear", {"T=100"}), kRuns);
  const std::vector<double> y = Values(runner, SetupOf("linear", {"T=100", "eta=0.1"}), kRuns);
  const double ratio = Summarize(x).mean / Summarize(y).mean;
  std::vector<double> residuals(kRuns);
  for (std::size_t r = 0; r < kRuns; ++r) residuals[r] = (x[r] - ratio * y[r]) / Summarize(y).mean;

  const Sweep sweep = PlansOf(kObserved)[0].simulated.sweep;
  const Estimate of_means = MeasuredCurve(sweep, "ratio", {kRuns}, runner).points()[0].estimate;
  EXPECT_NEAR(of_means.mean, 100 * ratio, 1e-9);
  EXPECT_NEAR(of_means.standard_error, 100 * Summarize(residuals).standard_error, 1e-6);
  const Curve of_runs =
      MeasuredCurve(sweep, "ratio", {.count = kRuns, .single_runs = true}, runner);
  EXPECT_DOUBLE_EQ(of_runs.points()[0].runs[7].value, 100 * x[7] / y[7]);
}

TEST(Observed, MustUseAMeasurement) {
  EXPECT_THAT([] { PlansOf(Replaced(kObserved, "T * excess_risk / other_excess_risk", "T / T")); },
              testing::ThrowsMessage<InputError>(HasSubstr("could never be wrong")));
}

TEST(Observed, AFaultIsLaidAtTheFormulasDoor) {
  EXPECT_THAT([] { PlansOf(Replaced(kObserved, "other_excess_risk", "other_excess")); },
              testing::ThrowsMessage<InputError>(HasSubstr("did you mean 'other_excess_risk'?")));
  EXPECT_THAT(Checked(PlansOf(Replaced(kObserved, "T * excess_risk", "ln(-excess_risk)")))[0]
                  .checks[0]
                  .judgement.finding,
              HasSubstr("the formula for ratio"));
}

TEST(Search, FindsTheVertexOfAnyLogParabola) {
  test::ExpectProperty([] {
    const double vertex = test::AnyBetween(3, 30);
    const std::vector<double> places = {1, 2.5, 4, 11, 35, 90};
    std::vector<double> heights(places.size());
    for (std::size_t i = 0; i < places.size(); ++i)
      heights[i] = std::exp(-std::pow(std::log(places[i] / vertex), 2));
    RC_ASSERT(std::abs(PeakPlace(places, heights) / vertex - 1) < 1e-9);
  });
}

TEST(Search, IsUndecidedIfTheBestIsAtAnEnd) {
  const std::string file =
      Replaced(Replaced(Replaced(kObserved, "format = 2", "format = 3"), "predict.ratio",
                        "predict.best_eta"),
               "other.",
               "search = { over = 'eta', minimize = 'excess_risk', from = 1e-4, to = 1e-3, count = "
               "3, refine = false }\nother.");
  const ClaimResult result = Checked(PlansOf(file))[0];
  EXPECT_EQ(result.verdict, Verdict::kInconclusive);
  EXPECT_THAT(result.checks[0].judgement.finding, HasSubstr("an end of the searched range"));
}

const std::string kFigure = R"(format = 2
[[figure]]
id = "tuned"
title = "Tuned"
experiment = "linear"
sweep = "T"
budget.quick = { sizes = [100, 400], replicates = 10 }
[[figure.curve]]
label = "best"
y = "excess_risk"
tune.eta = [1e-4, 0.2, 9]
[[figure.curve]]
label = "line"
y = "1 / T"
through = "best"
)";

TEST(Figures, ShowOnlyRunsThatTuningHasNotSeen) {
  Runner runner({});
  const FigureResult figure = MeasureFigures(test::AllPlansOf(kFigure).figures, runner)[0];
  const std::vector<double> runs =
      Values(runner, SetupOf("linear", {"T=100", "eta=0.2"}), kTuningReplicates + 10);
  const double mean = Summarize(std::span(runs).last(10)).mean;
  EXPECT_NEAR(figure.curves[0].points[0].estimate.mean, mean, 1e-12);
  EXPECT_THAT(figure.notes[0], HasSubstr("eta = 0.2."));
  EXPECT_TRUE(figure.curves[1].reference);
  EXPECT_NEAR(figure.curves[1].points[1].estimate.mean, mean / 4, 1e-12);
}

TEST(Figures, NameWhatIsWrongWithThemOrMissingFromThem) {
  EXPECT_THAT([] { test::AllPlansOf(Replaced(kFigure, "tune.eta", "tune.T")); },
              testing::ThrowsMessage<InputError>(HasSubstr("cannot be tuned")));
  Runner runner({});
  const FigureResult figure =
      MeasureFigures(test::AllPlansOf(Replaced(kFigure, "1 / T", "T - 250")).figures, runner)[0];
  EXPECT_THAT(figure.notes, testing::Contains(HasSubstr("1 of 4 values are not positive")));
}

TEST(Figures, TheSolverGivesEveryExponentOfTheMap) {
  Runner runner({.threads = 2});
  const Plans plans =
      MakePlans(SelectClaims(test::Sources(), {"quadratic/exponent-map"}).claims, {});
  const HeatMap map = MeasureFigures(plans.figures, runner)[0].map.value();
  ASSERT_EQ(map.cells.size(), 36);
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    const double beta = map.rows[i / 6];
    const double alpha = map.columns[i % 6];
    EXPECT_NEAR(map.cells[i], beta >= alpha ? 1 / beta - 1 : (2 - 2 * beta) / (alpha + beta), 0.005)
        << alpha << ' ' << beta;
  }
}

}  // namespace
}  // namespace ratecheck::rates
