// A batch of B Gaussian examples for the price of one. With e the error in the weights, each input
// is x = H e r / s^2 + (a part independent of its residual r), where s^2 = e'He + noise. The mean
// of r x over the batch is therefore distributed as
//
//   [chi^2 H e + s chi (x - H e r / s^2)] / B
//
// for one example (x, r) and an independent chi^2 with B degrees of freedom.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "ratecheck/core/distribution.h"
#include "ratecheck/core/gaussian.h"
#include "ratecheck/core/regression.h"

namespace ratecheck::core {

class BatchShortcut {
 public:
  // The gradient is exact * H e + input * x.
  struct Mixture {
    double exact;
    double input;
  };

  // `batch` is finite and at least 2.
  BatchShortcut(double batch, std::uint64_t seed, std::uint64_t replicate)
      : batch_(batch), stream_(seed, replicate, kBatchStream) {}

  // Half of a chi^2 with two degrees of freedom is an exponential draw.
  void NextBatch() {
    const double d = batch_ / 2 - 1.0 / 3;
    while (true) {
      if (next_ == draws_.size()) {
        stream_.Fill(draws_);
        next_ = 0;
      }
      const double s = draws_[next_] / std::sqrt(9 * d);
      const double exponential =
          (draws_[next_ + 1] * draws_[next_ + 1] + draws_[next_ + 2] * draws_[next_ + 2]) / 2;
      next_ += 3;
      if (AcceptsGammaDraw(d, s, exponential)) {
        chi_ = (1 + s) * std::sqrt(2 * d * (1 + s));
        return;
      }
    }
  }

  [[nodiscard]] Mixture Mix(double residual, double variance) const {
    const double deviation = std::sqrt(variance);
    const double share = chi_ / batch_;
    return {share * (chi_ - (deviation > 0 ? residual / deviation : 0)), share * deviation};
  }

 private:
  double batch_;
  GaussianStream stream_;
  std::array<float, 192> draws_ = {};
  std::size_t next_ = draws_.size();
  double chi_ = 0;
};

}  // namespace ratecheck::core
