#include "ratecheck/core/power_law.h"

#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <limits>

#include "power_law_kernel.h"
#include "power_sum.h"

namespace ratecheck::core {
namespace {

double Weight(Parameterization model, double parameter) {
  return model == Parameterization::kQuadratic ? parameter * parameter : parameter;
}

}  // namespace

double PowerLaw::Eigenvalue(double i) const { return std::pow(i, -alpha); }

double PowerLaw::Target(double i) const { return std::pow(i, (alpha - beta) / 2); }

double PowerLaw::Tail() const {
  return PowerSum(beta, static_cast<double>(dimension) + 1,
                  std::numeric_limits<double>::infinity());
}

double PowerLaw::ExcessRisk(std::span<const double> weights) const {
  double risk = Tail();
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const auto i = static_cast<double>(index + 1);
    risk += Eigenvalue(i) * std::pow(weights[index] - Target(i), 2);
  }
  return risk;
}

std::vector<std::vector<double>> SimulatePowerLaw(const PowerLaw& law, std::uint64_t steps,
                                                  std::span<const Learner> learners,
                                                  const Batch& batch) {
  std::vector<double> scales;
  for (const Learner& learner : learners) {
    const std::vector<double> start(law.dimension, Weight(learner.model, learner.start));
    // The 1 is the first coordinate's signal, for a run that starts at its target.
    scales.push_back(1 + law.ExcessRisk(start) + law.NoiseVariance());
  }
  std::vector<std::vector<double>> risks(learners.size(), std::vector<double>(batch.count));
  RunPowerLawKernel(law, steps, learners, batch,
                    [&](std::size_t learner, std::size_t replicate, std::span<double> parameters) {
                      for (double& p : parameters) p = Weight(learners[learner].model, p);
                      risks[learner][replicate] =
                          RiskOrDiverged(law.ExcessRisk(parameters), scales[learner]);
                    });
  return risks;
}

double EscapeTime(const PowerLaw& law, double start, double sum_of_steps) {
  const auto needed = [&](double log_i) {
    return std::log1p(law.Target(std::exp(log_i)) / (start * start));
  };
  // Falls in ln i, since the rate lambda_i u*_i falls faster than any target does.
  const auto surplus = [&](double log_i) {
    return std::log(2 * sum_of_steps / needed(log_i)) - log_i * (law.alpha + law.beta) / 2;
  };
  // Wide enough for any horizon that a double can hold, without overflow in Target.
  const double widest = 700 / (law.alpha + law.beta);
  const bool bracketed = surplus(-widest) > 0 && surplus(widest) < 0;
  if (!bracketed) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const auto [low, high] = boost::math::tools::bisect(
      surplus, -widest, widest, [](double a, double b) { return b - a < 1e-12; });
  return needed((low + high) / 2);
}

}  // namespace ratecheck::core
