#include "slowest_swing.h"

#include <lapacke.h>

#include <cmath>
#include <tuple>

namespace ratecheck::core {

Swing SlowestSwing(const SmallMatrix& d, std::size_t order) {
  LinearRule::Column real = {};
  LinearRule::Column imaginary = {};
  if (order == 2) {
    // Most rules have one state, and this is for each coordinate in each stride.
    const double mean = (d[0][0] + d[1][1]) / 2;
    const double determinant = d[0][0] * d[1][1] - d[0][1] * d[1][0];
    const double root = std::sqrt(std::abs(mean * mean - determinant));
    const double larger = mean + std::copysign(root, mean);
    if (mean * mean < determinant) {
      real = {mean, mean};
      imaginary = {root, -root};
    } else {
      real = {larger, larger == 0 ? 0 : determinant / larger};
    }
  } else {
    SmallMatrix work = d;
    std::array<double, 4 * LinearRule::kMostVariables> room = {};
    LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'N', static_cast<int>(order), work[0].data(),
                       work[0].size(), real.data(), imaginary.data(), nullptr, 1, nullptr, 1,
                       room.data(), room.size());
  }
  Swing slowest{false, -HUGE_VAL};
  for (std::size_t k = 0; k < order; ++k) {
    const Swing own{imaginary[k] != 0 || real[k] < -1,
                    std::log1p(real[k] * (2 + real[k]) + imaginary[k] * imaginary[k]) / 2};
    if (std::tie(own.oscillates, own.log_kept) > std::tie(slowest.oscillates, slowest.log_kept))
      slowest = own;
  }
  return slowest;
}

}  // namespace ratecheck::core
