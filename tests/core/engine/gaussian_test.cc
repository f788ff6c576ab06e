// Bounds are 4.5 standard errors unless stated, which a sound generator breaks once in 150,000
// comparisons.
#include "ratecheck/core/gaussian.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/each_target.h"
#include "ratecheck/core/seeding.h"

namespace ratecheck::core {
namespace {

constexpr double kBound = 4.5;
constexpr std::size_t kLanes = GaussianStream::kGenerators;

std::vector<float> Draw(GaussianStream stream, std::size_t count) {
  std::vector<float> draws(count);
  stream.Fill(draws);
  return draws;
}

// The reference generator, as its authors publish it.
std::uint32_t Xoshiro128Plus(std::array<std::uint32_t, 4>& s) {
  const std::uint32_t result = s[0] + s[3];
  const std::uint32_t shifted = s[1] << 9;
  s[2] ^= s[0];
  s[3] ^= s[1];
  s[1] ^= s[2];
  s[0] ^= s[3];
  s[2] ^= shifted;
  s[3] = std::rotl(s[3], 11);
  return result;
}

using GaussianKernel = test::EachTarget;

TEST_P(GaussianKernel, IsBoxMullerOnXoshiro) {
  constexpr std::size_t kPairs = 20'000;
  const std::vector<float> draws = Draw({3, 4}, 2 * kPairs * kLanes);
  double worst = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    std::array<std::uint32_t, 4> state = {};
    SeedLane(state, 0, 3, 4, lane);
    for (std::size_t pair = 0; pair < kPairs; ++pair) {
      const double uniform = static_cast<float>((Xoshiro128Plus(state) >> 1) | 1) * 0x1p-31;
      const std::uint32_t bits = Xoshiro128Plus(state);
      const double radius = (bits >> 31 == 0 ? 1 : -1) * std::sqrt(-2 * std::log(uniform));
      const double angle = static_cast<std::int32_t>(bits << 1) * 0x1p-32 * std::numbers::pi;
      worst =
          std::max({worst, std::abs(draws[2 * pair * kLanes + lane] - radius * std::cos(angle)),
                    std::abs(draws[(2 * pair + 1) * kLanes + lane] - radius * std::sin(angle))});
    }
  }
  EXPECT_LT(worst, 2e-6);  // Four units in the last place of the largest draws.
}

TEST_P(GaussianKernel, DoesNotDependOnHowItIsAskedFor) {
  const std::vector<float> whole = Draw({1, 2}, 5000);
  GaussianStream stream(1, 2);
  std::vector<double> pieces(whole.size());
  for (std::size_t done = 0, length = 0; done < pieces.size(); done += length) {
    length = std::min(2 * length + 1, pieces.size() - done);
    stream.Fill(std::span(pieces).subspan(done, length));
  }
  EXPECT_TRUE(std::ranges::equal(whole, pieces));
}

INSTANTIATE_TEST_SUITE_P(Targets, GaussianKernel, test::Targets(), test::TargetName);

// 1e8 draws, as moments and as counts in bins of 1/64 from -8 to 8.
struct Census {
  static constexpr double kDraws = 1e8;
  static constexpr int kBinsPerUnit = 64;
  static constexpr int kMiddle = 8 * kBinsPerUnit;
  std::array<double, 6> moments = {};
  std::array<double, 2 * kMiddle> counts = {};

  Census() {
    GaussianStream stream(1, 0);
    std::vector<double> draws(100'000);
    for (int round = 0; round < 1000; ++round) {
      stream.Fill(draws);
      for (const double x : draws) {
        double power = 1 / kDraws;
        for (double& moment : moments) moment += power *= x;
        ++counts.at(static_cast<std::size_t>(x * kBinsPerUnit + kMiddle));
      }
    }
  }
  static double ShareBelow(int bin) {
    return std::erfc((kMiddle - bin) / (kBinsPerUnit * std::numbers::sqrt2)) / 2;
  }
};

TEST(Gaussian, HasTheNormalMomentsTailsAndDistributionOver1e8Draws) {
  const Census census;
  constexpr std::array<double, 12> kMoments = {0, 1, 0, 3, 0, 15, 0, 105, 0, 945, 0, 10395};
  for (std::size_t k = 0; k < census.moments.size(); ++k) {
    const double variance = kMoments.at(2 * k + 1) - std::pow(kMoments.at(k), 2);
    EXPECT_NEAR(census.moments.at(k), kMoments.at(k), kBound * std::sqrt(variance / Census::kDraws))
        << k + 1;
  }

  // Beyond 5 sigma 57 draws are expected, so a missing tail lies 7.6 standard errors off.
  for (int sigma = 1; sigma <= 5; ++sigma) {
    const int edge = Census::kMiddle - sigma * Census::kBinsPerUnit;
    double beyond = 0;
    for (int bin = 0; bin < edge; ++bin)
      beyond += census.counts.at(bin) + census.counts.at(2 * Census::kMiddle - 1 - bin);
    const double expected = 2 * Census::kDraws * Census::ShareBelow(edge);
    EXPECT_NEAR(beyond, expected, kBound * std::sqrt(expected)) << sigma;
  }

  double chi_square = 0;
  double bins = 0;
  double below = 0;
  double largest_gap = 0;
  for (int bin = 0; bin < 2 * Census::kMiddle; ++bin) {
    below += census.counts.at(bin) / Census::kDraws;
    largest_gap = std::max(largest_gap, std::abs(below - Census::ShareBelow(bin + 1)));
    const double expected =
        Census::kDraws * (Census::ShareBelow(bin + 1) - Census::ShareBelow(bin));
    if (expected < 20) continue;
    chi_square += std::pow(census.counts.at(bin) - expected, 2) / expected;
    ++bins;
  }
  EXPECT_NEAR(chi_square, bins, kBound * std::sqrt(2 * bins));
  EXPECT_LT(largest_gap * std::sqrt(Census::kDraws), 2.5);  // Kolmogorov's bound at the same level.
}

// Correlates the draws, and their squares, which a shared Box-Muller radius would tie together.
void ExpectIndependent(std::span<const float> a, std::span<const float> b) {
  const std::size_t count = std::min(a.size(), b.size());
  double products = 0;
  double square_products = 0;
  for (std::size_t i = 0; i < count; ++i) {
    products += a[i] * b[i];
    square_products += (a[i] * a[i] - 1) * (b[i] * b[i] - 1) / 2;
  }
  EXPECT_LT(std::abs(products), kBound * std::sqrt(count));
  EXPECT_LT(std::abs(square_products), kBound * std::sqrt(count));
}

TEST(Gaussian, LanesAndSuccessiveDrawsAreIndependent) {
  // Lags up to 15 pair different lanes; 16, 32, 48 and 64 pair a lane with its own next draws.
  const std::vector<float> draws = Draw({1, 0}, 2'000'000);
  for (std::size_t lag = 1; lag <= 4 * kLanes; ++lag) {
    SCOPED_TRACE(lag);
    ExpectIndependent(draws, std::span(draws).subspan(lag));
  }
}

TEST(Gaussian, NeighbouringSeedsReplicatesAndPurposesAreIndependent) {
  std::vector<std::vector<float>> streams;
  streams.reserve(18);
  for (std::uint64_t i = 0; i < 18; ++i)
    streams.push_back(Draw({i % 3, i / 3 % 3, i / 9}, 200'000));
  for (std::size_t i = 0; i < streams.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) ExpectIndependent(streams[i], streams[j]);
  }
}

TEST(Gaussian, FirstDrawsOfNeighbouringStreamsAreIndependent) {
  // Poor seeding shows at the very start, before the generator has mixed its state.
  std::vector<float> by_seed;
  std::vector<float> by_replicate;
  for (std::uint64_t i = 0; i < 100'000; ++i) {
    by_seed.push_back(Draw({i, 0}, 1)[0]);
    by_replicate.push_back(Draw({0, i}, 1)[0]);
  }
  ExpectIndependent(by_seed, std::span(by_seed).subspan(1));
  ExpectIndependent(by_replicate, std::span(by_replicate).subspan(1));
  ExpectIndependent(by_seed, by_replicate);
}

}  // namespace
}  // namespace ratecheck::core
