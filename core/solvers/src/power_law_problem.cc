#include "ratecheck/core/power_law_problem.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ratecheck/core/pieces.h"
#include "ratecheck/core/regression.h"

namespace ratecheck::core {

double PowerLaw::Eigenvalue(double i) const {
  return spectrum ? kOfSpectrum.Check(i, (*spectrum)(i)) : std::pow(i, -alpha);
}

double PowerLaw::Signal(double i) const {
  return signal ? kOfSignal.Check(i, (*signal)(i)) : std::pow(i, -beta);
}

double PowerLaw::Target(double i) const {
  return spectrum || signal ? std::sqrt(Signal(i) / Eigenvalue(i))
                            : std::pow(i, (alpha - beta) / 2);
}

std::vector<double> PowerLaw::Branches(double i) const {
  std::vector<double> branches = spectrum ? spectrum->Branches(i) : std::vector<double>();
  if (signal) std::ranges::copy(signal->Branches(i), std::back_inserter(branches));
  return branches;
}

double PowerLaw::TailBeyond(double last) const {
  return signal || one_hot ? 0 : PowerSum(beta, last + 1, std::numeric_limits<double>::infinity());
}

bool PowerLaw::DrawsInLanes() const {
  return Regression{.sigma = sigma, .noise = noise, .one_hot = one_hot}.DrawsInLanes(sampling);
}

}  // namespace ratecheck::core
