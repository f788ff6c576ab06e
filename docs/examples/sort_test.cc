#include <ratecheck/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

// Counts the comparisons that `sort` makes on n random numbers.
template <typename Sort>
ratecheck::Measurement Comparisons(Sort sort) {
  return ratecheck::Measure(ratecheck::Geometric(64, 2, 8),
                            [sort](std::size_t n, std::uint64_t seed) {
                              std::vector<std::uint64_t> numbers(n);
                              std::ranges::generate(numbers, std::mt19937_64(seed));
                              double count = 0;
                              sort(numbers, [&count](auto a, auto b) { return ++count, a < b; });
                              return count;
                            });
}

TEST(Sort, MakesNLogNComparisons) {
  const auto quick = Comparisons(std::ranges::sort);
  const auto merge = Comparisons(std::ranges::stable_sort);
  const auto insertion = Comparisons([](auto& v, auto less) {
    for (std::size_t i = 1; i < v.size(); ++i) {
      for (std::size_t j = i; j > 0 && less(v[j], v[j - 1]); --j) std::swap(v[j], v[j - 1]);
    }
  });
  EXPECT_THAT(quick, ratecheck::HasRate("Theta(n log n)"));
  EXPECT_THAT(quick, ratecheck::HasSameRateAs(merge, {.declared = {.log_power = 1}}));
  EXPECT_THAT(quick, ratecheck::IsFasterThan(insertion));
}
