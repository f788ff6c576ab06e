#include "ratecheck/running/check_claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "curves.h"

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
    seconds[size] = setup.engine().work(setup);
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
class ClaimInProgress {
 public:
  explicit ClaimInProgress(const Plan& plan)
      : plan_(plan),
        result_(plan.result),
        checking_(plan.replicates > 0),
        comparing_(plan.solver.has_value()) {}

  [[nodiscard]] bool open() const { return checking_ || comparing_; }
  [[nodiscard]] const ClaimResult& result() const { return result_; }

  void AddSearches(std::vector<Sought>& sought) {
    const auto add = [&](Evidence& evidence, std::size_t replicates) {
      for (Sweep* sweep : evidence.Sweeps())
        sought.push_back({sweep, replicates, evidence.judge_options.allowed_divergence});
    };
    if (checking_) add(plan_.simulated, growth_ * plan_.replicates);
    if (comparing_ && looks_ == 0) add(plan_.solver->evidence, plan_.replicates);
  }

  void Request(Runner& runner) const {
    for (const Sweep* sweep : plan_.simulated.Sweeps()) {
      if (checking_) RequestSweep(*sweep, {growth_ * plan_.replicates}, runner);
    }
    if (!comparing_) return;
    const Sample sample = AgreementSample(*plan_.solver, growth_);
    RequestSweep(plan_.solver->simulated, sample, runner);
    // A solver that is exact runs once, whatever is asked. Another solves each draw of the problem.
    RequestSweep(plan_.solver->solved, sample, runner);
    for (const Sweep* sweep : plan_.solver->evidence.Sweeps())
      RequestSweep(*sweep, {plan_.replicates}, runner);
    RequestSweep(plan_.solver->approach.sweep, {1}, runner);
  }

  void Look(const Runner& runner) {
    const bool last = ++looks_ == result_.looks_planned;
    if (checking_) {
      result_.columns = plan_.result.columns;
      result_.checks =
          JudgeEvidence(plan_.simulated, growth_ * plan_.replicates, runner, result_.columns);
      result_.looks_used = looks_;
      checking_ = !last && IsOpen(result_.checks);
    }
    std::vector<CheckResult> counted = result_.checks;
    if (comparing_) {
      ConsultSolver(runner);
      comparing_ = !last && IsOpen(result_.solver->agreement);
    }
    if (const auto& solver = result_.solver; solver && solver->counts)
      Append(counted, solver->checks);
    result_.verdict = JointVerdict(counted);
    // No further run could undo the solver's refutation.
    if (result_.verdict == Verdict::kRefuted) checking_ = false;
    for (const Sweep* sweep : plan_.simulated.Sweeps()) {
      if (!result_.cache) result_.cache = runner.CacheUse(sweep->SetupsToRun());
    }
    growth_ *= kReplicateGrowth;
  }

 private:
  void ConsultSolver(const Runner& runner) {
    SolverResult& solver = *result_.solver;
    std::vector<const Sweep*> sweeps = std::as_const(plan_.solver->evidence).Sweeps();
    sweeps.insert(sweeps.begin(), &plan_.solver->solved);
    for (const Sweep* sweep : sweeps) {
      const std::string refusal = FirstRefusal(*sweep, runner);
      if (refusal.empty()) continue;
      solver = {.reason = refusal, .setting = solver.setting};
      return;
    }
    std::vector<Column> unshown;
    if (solver.checks.empty()) {
      solver.checks = JudgeEvidence(plan_.solver->evidence, plan_.replicates, runner, unshown);
      solver.approaches = TraceApproaches(plan_.solver->approach, runner);
    }
    solver.agreement = JudgeAgreement(plan_, AgreementSample(*plan_.solver, growth_), runner);
    const Verdict agreement = JointVerdict(solver.agreement);
    solver.counts = agreement == Verdict::kHolds;
    solver.reason = solver.counts
                        ? ""
                        : fmt::format("its agreement with simulation is {}", ToString(agreement));
  }

  Plan plan_;  // A copy, for what its searches find.
  ClaimResult result_;
  bool checking_;
  bool comparing_;
  std::size_t looks_ = 0;
  std::size_t growth_ = 1;
};

}  // namespace

std::vector<ClaimResult> CheckClaims(const std::vector<Plan>& plans, Runner& runner) {
  std::vector<ClaimInProgress> claims(plans.begin(), plans.end());
  for (int look = 1; std::ranges::any_of(claims, &ClaimInProgress::open); ++look) {
    const auto open = std::ranges::count_if(claims, &ClaimInProgress::open);
    const std::string label = fmt::format("look {}: {} claim{}", look, open, open == 1 ? "" : "s");
    std::vector<Sought> sought;
    for (ClaimInProgress& claim : claims) claim.AddSearches(sought);
    RunSearches(sought, runner, label);
    for (const ClaimInProgress& claim : claims) claim.Request(runner);
    runner.Run(label);
    for (ClaimInProgress& claim : claims) {
      if (claim.open()) claim.Look(runner);
    }
  }
  return Mapped(claims, &ClaimInProgress::result);
}

}  // namespace ratecheck::rates
