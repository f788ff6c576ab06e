// What was measured: values by size, with their noise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace ratecheck {

// One run of a random computation. Runs that share a seed may be correlated across sizes.
struct Replicate {
  double size = 0;
  std::uint64_t seed = 0;
  double value = 0;
  bool diverged = false;  // Counted and reported; `value` is then ignored.
};

struct Estimate {
  double mean = 0;
  double standard_error = 0;  // 0 for an exact value, NaN if one run is all there is.
};

// The mean of independent values and its standard error.
[[nodiscard]] Estimate Summarize(std::span<const double> values);

struct Point {
  double size = 0;
  Estimate estimate = {};  // Over `runs`, so a mean over survivors if any run diverged.
  std::vector<Replicate> runs =
      {};  // Those that did not diverge, by seed. Empty for a table of means.
  std::size_t diverged = 0;

  [[nodiscard]] std::size_t replicates() const { return runs.size() + diverged; }
};

// A curve accepts any numbers. Judging one that holds NaN, infinity or a repeated size gives an
// inconclusive verdict that says so.
class Curve {
 public:
  // A deterministic computation, one value a size.
  [[nodiscard]] static Curve Exact(const std::vector<double>& sizes,
                                   const std::vector<double>& values);
  // Means that are independent of each other.
  [[nodiscard]] static Curve FromMeans(
      const std::vector<double>& sizes, const std::vector<double>& means,
      const std::vector<double>& standard_errors,
      double degrees_of_freedom = std::numeric_limits<double>::infinity());
  // Replicates, in any order. Prefer this for random data: it sees correlation between sizes.
  [[nodiscard]] static Curve FromRuns(std::vector<Replicate> runs);

  // The same curve, with the name that messages give its size.
  [[nodiscard]] Curve Named(std::string size_name) &&;

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }  // By rising size.
  [[nodiscard]] const std::string& size_name() const { return size_name_; }
  [[nodiscard]] bool has_runs() const { return has_runs_; }
  [[nodiscard]] double degrees_of_freedom() const { return degrees_of_freedom_; }

 private:
  std::vector<Point> points_;
  std::string size_name_ = "size";
  bool has_runs_ = false;
  double degrees_of_freedom_ = std::numeric_limits<double>::infinity();
};

}  // namespace ratecheck
