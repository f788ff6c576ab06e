// Draws data sets like the one that a law was fitted to.
#pragma once

#include <cstddef>
#include <random>
#include <vector>

#include "ratecheck/verify/law.h"

namespace ratecheck::internal {

class LawBootstrap {
 public:
  // A miss is a point's ln y less the law's, times its weight.
  LawBootstrap(const std::vector<LawPoint>& points, std::vector<double> misses, std::size_t terms);

  struct Drawn {
    std::size_t point;
    double miss;
  };
  [[nodiscard]] std::vector<Drawn> Draw(std::mt19937_64& bits) const;

  [[nodiscard]] bool shares_noise() const { return shares_noise_; }

 private:
  [[nodiscard]] double typical_miss() const;
  [[nodiscard]] std::vector<Drawn> DrawRuns(std::mt19937_64& bits) const;
  [[nodiscard]] bool RunsMissAlike() const;

  const std::vector<LawPoint>& points_;
  std::vector<double> misses_;
  std::size_t terms_;
  double squares_ = 0;
  std::vector<std::vector<std::size_t>> runs_;  // The points of each.
  bool shares_noise_ = false;
};

}  // namespace ratecheck::internal
