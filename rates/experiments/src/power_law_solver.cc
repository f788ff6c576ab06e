// The experiments on a power law at real sizes: the solver, and what formulas may derive.
#include <algorithm>
#include <cmath>
#include <limits>

#include "power_law.h"

namespace ratecheck::rates {
namespace {

core::LongRun LongRunOf(const Setup& setup) {
  const core::PowerLaw law = UnsizedLawOf(setup);
  core::LongRun run = LongLearnerOf(setup, setup.Number("M"));
  run.alpha = law.alpha;
  run.beta = law.beta;
  run.spectrum = law.spectrum;
  run.signal = law.signal;
  run.one_hot = law.one_hot;
  return run;
}

std::string Objection(const Setup& setup) {
  constexpr double kLargestLogarithm = 700;
  const core::LongRun run = LongRunOf(setup);
  const double widest =
      std::max(run.spectrum ? 0 : run.alpha, run.signal ? 0 : run.beta) * std::log(run.dimension);
  const double loudest = 4 * std::log(std::max({run.sigma, run.start, 1.0}));
  if (std::max(widest, loudest) > kLargestLogarithm)
    return "M^alpha, M^beta, sigma or the start is too large for the solver's doubles";
  return ObjectionOf(setup, [&] { core::CheckSolvable(run); });
}

Cost SolvingCost(const Setup& setup) {
  const double unit = ModelOf(setup) == core::Parameterization::kLinear ? 5e-5 : 2e-6;
  return {unit * std::log2(2 * setup.Number("T")) * std::log2(2 * setup.Number("M")) + 1e-4};
}

Outcome Solve(const Setup& setup) {
  const core::LongRun run = LongRunOf(setup);
  return RiskOutcome(core::SolveReducibleRisk(run), run.Tail());
}

}  // namespace

core::LongRun LongLearnerOf(const Setup& setup, double dimension) {
  return {.dimension = dimension,
          .sigma = setup.Number("sigma"),
          .model = ModelOf(setup),
          .start = StartOf(setup),
          .from_target = WordOr(setup, "start", "") == "target",
          .steps = setup.Number("T"),
          .schedule = ScheduleOf(setup),
          .until = setup.Number("at"),
          .rule = RuleOf(setup),
          .batch = SamplingOf(setup).batch,
          .output = OutputOf(setup),
          .ema_decay = setup.Number("ema_decay")};
}

std::string ObjectionOf(const Setup& setup, const std::function<void()>& check) {
  if (SamplingOf(setup).examples > 0) return "the solver needs fresh examples, and not a fixed set";
  if (NumberOr(setup, "depth", 2) != 2) return "the quadratic model's solver needs depth=2";
  try {
    check();
  } catch (const core::BeyondSolver& reason) {
    return reason.what();
  }
  return "";
}

Derived TailOfSignal() {
  return {"tail", "the signal beyond M",
          [](const Setup& setup) { return UnsizedLawOf(setup).TailBeyond(setup.Number("M")); }};
}

Derived FullSteps() {
  return {"S", "the sum of the step sizes over eta",
          [](const Setup& setup) { return FullStepsOf(setup); }};
}

Derived EscapeTime() {
  return {"L", "the time that the last learned coordinate needs to escape from v0",
          [](const Setup& setup) {
            const core::PowerLaw law = UnsizedLawOf(setup);
            if (law.spectrum || law.signal || law.one_hot || setup.Number("depth") != 2)
              return std::numeric_limits<double>::quiet_NaN();
            return core::EscapeTime(law, setup.Number("v0"),
                                    setup.Number("eta") * FullStepsOf(setup));
          }};
}

Solver PowerLawSolver() { return {Exact(SolvingCost, Solve), RiskQuantities().size(), Objection}; }

}  // namespace ratecheck::rates
