#include "ratecheck/core/power_law.h"

#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "regression_run.h"

namespace ratecheck::core {

void RecordPowerLaw(const PowerLaw& law, const Recording& recording,
                    std::span<const Learner> learners, const ReplicateRange& range,
                    const SnapshotSink& sink) {
  for (const Learner& learner : learners) {
    if (learner.watch_from && learner.model == Parameterization::kSigned) {
      throw std::invalid_argument("RecordPowerLaw: the signed form keeps no extremes");
    }
  }
  const auto regression = std::make_shared<Regression>(Regression{
      .tail = law.Tail(), .sigma = law.sigma, .noise = law.noise, .one_hot = law.one_hot});
  std::vector<double>& eigenvalues = regression->eigenvalues;
  for (std::size_t i = 1; i <= law.dimension; ++i) {
    eigenvalues.push_back(law.Eigenvalue(static_cast<double>(i)));
    regression->targets.push_back(law.Target(static_cast<double>(i)));
  }
  const double unit = law.one_hot ? std::reduce(eigenvalues.begin(), eigenvalues.end()) : 1;
  for (double& eigenvalue : eigenvalues) eigenvalue /= unit;
  RecordRegression([&](std::uint64_t /*all alike*/) { return std::shared_ptr(regression); },
                   law.sampling, recording, learners, range, sink);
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
