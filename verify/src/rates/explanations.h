// The rule for rates. Every combination of causes explains the local slopes more or less well, and
// gives a Gaussian for the limiting exponent. Their weighted mixture is all that is known about it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "ratecheck/verify/judgement.h"
#include "rates/causes.h"
#include "rates/local_slopes.h"

namespace ratecheck::internal {

// Over less than a factor of three, a power law cannot be told from any other smooth curve. The
// slack lets sizes such as 10, 20, 30 pass whichever way their logarithms round.
inline constexpr double kLeastRange = 3;
bool SpansEnough(double length_in_t);

// No exponent is known better than to this standard deviation.
inline constexpr double kLeastSpread = 0.001;

struct Explanation {
  double weight;       // Those of a mixture add up to 1.
  double limit;        // The mean of the limiting exponent, along t.
  double spread;       // Its standard deviation.
  double end_slope;    // At the last step, without noise, scatter or offset.
  double drift;        // The change of that slope for each unit of t.
  double end_scatter;  // The standard deviation that scatter gives the last slope.
  std::size_t steps;   // The last so many are explained. Those before are a rough start.
  Kind trend;
  Kind scatter;
  Kind offset;
  double rate;       // Of the trend.
  bool finest_grid;  // The values are read as errors against a finest grid.
};

class Mixture {
 public:
  explicit Mixture(const LocalSlopes& slopes);
  // For slopes that, but for their causes, are a multiple of `regressor`, whose first entry is 1.
  // The limit is then that multiple.
  Mixture(const LocalSlopes& slopes, const Vector& regressor);

  // The exponent below which this share of the weight lies.
  [[nodiscard]] double Quantile(double share) const;
  // With this share of it beyond each end.
  [[nodiscard]] Interval Central(double beyond) const {
    return {Quantile(beyond), Quantile(1 - beyond)};
  }
  // The middle 99%. But a few slopes of one random run can agree by luck, close to the truth, so it
  // goes on towards the middle 99.8% by a little.
  [[nodiscard]] Interval Wide() const;
  [[nodiscard]] const Explanation& Heaviest() const;

  // The weighted mean of a number, or the weight of a property.
  template <typename Function>
  [[nodiscard]] double Mean(Function of) const {
    double sum = 0;
    for (const Explanation& explanation : explanations_) {
      sum += explanation.weight * static_cast<double>(std::invoke(of, explanation));
    }
    return sum;
  }

 private:
  struct Gaussian {
    double weight;
    double limit;
    double spread;
  };

  void MergeAlike();

  std::vector<Explanation> explanations_;
  std::vector<Gaussian> gaussians_;
};

// The two intervals of an exponent: the mixture's, with allowances for what no cause describes.

// Along t.
struct Intervals {
  Interval interval;
  Interval wide;
};

Intervals IntervalsOf(const Mixture& mixture, const LogCurve& curve, const LocalSlopes& slopes,
                      bool geometric);

// If only the last slope plunges, to `end`: the steepest that those before it may have been.
std::optional<double> SlopeBeforeAPlunge(const LocalSlopes& slopes, double end);

}  // namespace ratecheck::internal
