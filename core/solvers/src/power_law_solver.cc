#include "ratecheck/core/power_law_solver.h"

#include "quadratic_solver.h"
#include "ratecheck/core/linear_system.h"

namespace ratecheck::core {

PowerLaw LongRun::Law() const {
  return {.alpha = alpha, .beta = beta, .spectrum = spectrum, .signal = signal, .one_hot = one_hot};
}

double LongRun::Tail() const { return Law().TailBeyond(dimension); }

void CheckSolvable(const LongRun& run) {
  if (run.model == Parameterization::kLinear) {
    const LinearSystem checked(run);
  } else {
    CheckQuadratic(run);
  }
}

double SolveReducibleRisk(const LongRun& run) {
  if (run.model != Parameterization::kLinear) return SolveQuadratic(run);
  return SolveLinear(run);
}

}  // namespace ratecheck::core
