#include "ratecheck/core/simulation.h"

#include <hwy/targets.h>

namespace ratecheck::core {

double RiskOrDiverged(double risk, double scale) {
  constexpr double kMostGrowth = 1e6;
  if (risk <= kMostGrowth * scale) return risk;
  return kDiverged;
}

std::string VectorTarget() {
  // Better targets have lower bits, and the list is in that order.
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

}  // namespace ratecheck::core
