#include "running/check_claims.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "running/judge_evidence.h"

namespace ratecheck::rates {
namespace {

// Small sizes are the noisiest, and a check at every size needs them as precise as the others. So
// each gets more replicates, as long as it then costs a small share of the dearest one.
Sample AgreementSample(const SolverPlan& solver, std::size_t growth) {
  constexpr double kShareOfDearest = 1.0 / 8;
  constexpr double kMostBoost = 32;
  std::map<double, double> seconds;
  double dearest = 0;
  for (const auto& [size, setup] : solver.simulated.setups) {
    // At one precision, or the ratios would depend on the processor's vectors.
    seconds[size] = setup.engine().cost(std::span(&setup, 1), core::Precision::kDouble).seconds;
    dearest = std::max(dearest, seconds[size]);
  }
  Sample sample;
  for (const auto& [size, cost] : seconds) {
    const double boost = std::clamp(kShareOfDearest * dearest / cost, 1.0, kMostBoost);
    sample.counts[size] =
        growth * solver.replicates * std::bit_floor(static_cast<std::size_t>(boost));
  }
  return sample;
}

bool IsOpen(const std::vector<CheckResult>& checks) {
  return JointVerdict(checks) == Verdict::kInconclusive &&
         std::ranges::any_of(checks, WorthAnotherLook, &CheckResult::judgement);
}

// One claim through its looks. Its checks and the solver's agreement each stop once decided.
class Trial {
 public:
  explicit Trial(const Plan& plan)
      : plan_(&plan),
        result_(plan.result),
        checking_(plan.replicates > 0),
        comparing_(plan.solver.has_value()) {}

  [[nodiscard]] bool open() const { return checking_ || comparing_; }
  [[nodiscard]] const ClaimResult& result() const { return result_; }

  void Request(Lab& lab) const {
    if (checking_) RequestSweep(plan_->simulated.sweep, {growth_ * plan_->replicates}, lab);
    if (!comparing_) return;
    RequestSweep(plan_->solver->simulated, AgreementSample(*plan_->solver, growth_), lab);
    RequestSweep(plan_->solver->solved, {1}, lab);
    RequestSweep(plan_->solver->evidence.sweep, {1}, lab);
  }

  void Look(const Lab& lab) {
    const bool last = ++looks_ == result_.looks_planned;
    if (checking_) {
      result_.columns = plan_->result.columns;
      result_.checks =
          JudgeEvidence(plan_->simulated, growth_ * plan_->replicates, lab, result_.columns);
      result_.looks_used = looks_;
      checking_ = !last && IsOpen(result_.checks);
    }
    std::vector<CheckResult> counted = result_.checks;
    if (comparing_) {
      ConsultSolver(lab);
      comparing_ = !last && IsOpen(result_.solver->agreement);
    }
    if (const auto& solver = result_.solver; solver && solver->counts)
      counted.insert(counted.end(), solver->checks.begin(), solver->checks.end());
    result_.verdict = JointVerdict(counted);
    growth_ *= kReplicateGrowth;
  }

 private:
  void ConsultSolver(const Lab& lab) {
    SolverResult& solver = *result_.solver;
    std::vector<Column> unshown;
    if (solver.checks.empty())
      solver.checks = JudgeEvidence(plan_->solver->evidence, 1, lab, unshown);
    solver.agreement = JudgeAgreement(*plan_, AgreementSample(*plan_->solver, growth_), lab);
    const Verdict agreement = JointVerdict(solver.agreement);
    solver.counts = agreement == Verdict::kHolds;
    solver.reason = solver.counts
                        ? ""
                        : fmt::format("its agreement with simulation is {}", ToString(agreement));
  }

  const Plan* plan_;
  ClaimResult result_;
  bool checking_;
  bool comparing_;
  std::size_t looks_ = 0;
  std::size_t growth_ = 1;
};

}  // namespace

std::vector<ClaimResult> CheckClaims(const std::vector<Plan>& plans, Lab& lab) {
  std::vector<Trial> trials(plans.begin(), plans.end());
  for (int look = 1; std::ranges::any_of(trials, &Trial::open); ++look) {
    const auto open = std::ranges::count_if(trials, &Trial::open);
    for (const Trial& trial : trials) trial.Request(lab);
    lab.Run(fmt::format("look {}: {} claim{}", look, open, open == 1 ? "" : "s"));
    for (Trial& trial : trials) {
      if (trial.open()) trial.Look(lab);
    }
  }
  std::vector<ClaimResult> results(trials.size());
  std::ranges::transform(trials, results.begin(), &Trial::result);
  return results;
}

}  // namespace ratecheck::rates
