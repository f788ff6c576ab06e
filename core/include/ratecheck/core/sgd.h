// One pass of SGD on the squared loss, for any model and any data: a plain loop in double
// precision. The vector kernels are tested against it.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "ratecheck/core/output.h"
#include "ratecheck/core/schedule.h"

namespace ratecheck::core {

struct Example {
  std::vector<double> input = {};
  double label = 0;
};

// Direction writes the gradient of Predict in the parameters.
template <typename T>
concept Model = requires(const T model, std::span<const double> parameters,
                         std::span<const double> input, std::span<double> direction) {
  { model.Predict(parameters, input) } -> std::convertible_to<double>;
  model.Direction(parameters, input, direction);
};

struct SgdOptions {
  std::uint64_t steps = 1000;  // At least 1.
  Schedule schedule = Schedule::Constant(0.01);
  Output output = Output::kLast;
};

struct SgdResult {
  std::vector<double> parameters = {};
  bool diverged = false;  // Some parameter is no longer finite.
};

// parameters <- parameters - step(t) (Predict - label) Direction, for t = 1 to `steps`.
// `draw` fills in a fresh example for each step.
template <Model M, std::invocable<Example&> Data>
[[nodiscard]] SgdResult RunSgd(const M& model, Data draw, std::vector<double> parameters,
                               const SgdOptions& options) {
  if (options.steps == 0) throw std::invalid_argument("RunSgd: steps is 0, but must be positive");
  const std::uint64_t first_averaged = FirstAveraged(options.output, options.steps);
  const auto averaged = static_cast<double>(options.steps - first_averaged);
  std::vector<double> mean(parameters.size());
  std::vector<double> direction(parameters.size());
  Example example;
  for (std::uint64_t t = 1; t <= options.steps; ++t) {
    if (t > first_averaged) {
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += parameters[i] / averaged;
    }
    draw(example);
    const double residual = model.Predict(parameters, example.input) - example.label;
    const double scale = options.schedule(t) * residual;
    model.Direction(parameters, example.input, direction);
    for (std::size_t i = 0; i < parameters.size(); ++i) parameters[i] -= scale * direction[i];
  }
  SgdResult result{options.output == Output::kLast ? std::move(parameters) : std::move(mean)};
  result.diverged =
      !std::ranges::all_of(result.parameters, [](double value) { return std::isfinite(value); });
  return result;
}

}  // namespace ratecheck::core
