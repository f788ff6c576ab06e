// Boost's distributions, unlike the standard's, give the same draws everywhere.
#include "claims/law_bootstrap.h"

#include <algorithm>
#include <boost/random/chi_squared_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <map>
#include <utility>

namespace ratecheck::internal {
namespace {

// With fewer points than this for each parameter, resampled sets repeat so few that they fit
// anything.
constexpr std::size_t kPointsToResample = 10;

double PortableNormal(std::mt19937_64& bits) {
  return boost::random::normal_distribution<double>()(bits);
}

double ChiSquared(std::mt19937_64& bits, double freedom) {
  return boost::random::chi_squared_distribution(freedom)(bits);
}

}  // namespace

LawBootstrap::LawBootstrap(const std::vector<LawPoint>& points, std::vector<double> misses,
                           std::size_t terms)
    : points_(points), misses_(std::move(misses)), terms_(terms) {
  for (const double miss : misses_) squares_ += miss * miss;
  std::map<double, std::vector<std::size_t>> by_run;
  // The rows of one model size may be the checkpoints of a run. So may a whole curve in one
  // variable, which forgets its noise over about a factor of e, so each such stretch counts as one.
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double size = points[i].sizes[0];
    by_run[terms > 1 ? size : std::floor(std::abs(std::log(size / points[0].sizes[0])))].push_back(
        i);
  }
  for (auto& run : by_run) runs_.push_back(std::move(run.second));
  // The law can absorb nearly all the luck of so few model sizes, and then no test shows it.
  constexpr std::size_t kFewRuns = 4;
  shares_noise_ = runs_.size() > 1 && ((terms > 1 && runs_.size() <= kFewRuns) || RunsMissAlike());
}

double LawBootstrap::typical_miss() const {
  return std::sqrt(squares_ / static_cast<double>(points_.size()));
}

// Moran's test. The sum of w_ij r_i r_j over the pairs within a run, with w_ij the ratio of their
// last sizes, has the variance sigma^4 (sum of w_ij^2) if the misses r are independent. Too narrow
// an interval is the worse error, so one standard deviation counts.
bool LawBootstrap::RunsMissAlike() const {
  double products = 0;
  double weights = 0;
  for (const std::vector<std::size_t>& run : runs_) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double ratio = points_[run[i]].sizes[terms_ - 1] / points_[run[j]].sizes[terms_ - 1];
        const double weight = std::min(ratio, 1 / ratio);
        products += weight * misses_[run[i]] * misses_[run[j]];
        weights += weight * weight;
      }
    }
  }
  return products > std::pow(typical_miss(), 2) * std::sqrt(weights);
}

// The wild cluster bootstrap: each run keeps its misses, up to a sign. A coefficient, an exponent
// and the floor have taken three degrees of freedom from the runs, and the rest make the interval
// Student's. The smallest and the largest model would pull the law onto themselves and so show too
// small a miss. With two terms each run's mean miss is therefore drawn anew, with the spread of
// all.
std::vector<LawBootstrap::Drawn> LawBootstrap::DrawRuns(std::mt19937_64& bits) const {
  std::vector<double> means;
  double squares = 0;
  for (const std::vector<std::size_t>& run : runs_) {
    double sum = 0;
    for (const std::size_t i : run) sum += misses_[i];
    squares += std::pow(means.emplace_back(sum / static_cast<double>(run.size())), 2);
  }
  const auto count = static_cast<double>(runs_.size());
  // Few runs can absorb nearly all of their means, so these count as no less than half a miss.
  squares = std::max(squares, count * std::pow(typical_miss() / 2, 2));
  const double chi_squared = ChiSquared(bits, std::max(count - 3, 1.5));
  std::vector<Drawn> drawn;
  for (std::size_t k = 0; k < runs_.size(); ++k) {
    const double sign = std::copysign(1, PortableNormal(bits));
    const double mean = terms_ > 1 ? std::sqrt(squares / chi_squared) * PortableNormal(bits)
                                   : std::sqrt(count / chi_squared) * sign * means[k];
    for (const std::size_t i : runs_[k])
      drawn.push_back({i, mean + sign * (misses_[i] - means[k])});
  }
  return drawn;
}

std::vector<LawBootstrap::Drawn> LawBootstrap::Draw(std::mt19937_64& bits) const {
  if (shares_noise_) return DrawRuns(bits);
  const std::size_t parameters = 1 + 2 * terms_;
  std::vector<Drawn> drawn(points_.size());
  if (points_.size() >= kPointsToResample * parameters) {
    boost::random::uniform_int_distribution<std::size_t> any(0, points_.size() - 1);
    for (Drawn& one : drawn) {
      one.point = any(bits);
      one.miss = misses_[one.point];
    }
    return drawn;
  }
  // Drawing the size of the noise too makes the interval Student's for a linear law.
  const double scatter =
      std::sqrt(squares_ / ChiSquared(bits, static_cast<double>(points_.size() - parameters)));
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    drawn[i] = {
        i, std::max(scatter, points_[i].weight * points_[i].relative_error) * PortableNormal(bits)};
  }
  return drawn;
}

}  // namespace ratecheck::internal
