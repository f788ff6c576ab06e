#include <ratecheck/gtest.h>

#include <cmath>
#include <random>

// The error of the mean of n uniform draws.
double Error(int n, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += std::uniform_real_distribution(0.0, 1.0)(bits);
  return std::abs(sum / n - 0.5);
}

TEST(MonteCarlo, ConvergesAsOneOverRootN) {
  const auto errors = ratecheck::Measure({4, 16, 64, 256, 1024, 4096}, Error);
  EXPECT_THAT(errors, ratecheck::HasRate("Theta(n^-0.5)"));
  EXPECT_THAT(errors, ratecheck::Refutes("O(1/n)"));

  const auto hoeffding = [](double n) { return std::sqrt(std::log(2 / 0.05) / (2 * n)); };
  EXPECT_THAT(errors, ratecheck::IsAtMost(hoeffding, {.probability = 0.95}));
}
