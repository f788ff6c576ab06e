// An experiment turns named parameters and a seed into named quantities.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "ratecheck/core/simulation.h"

namespace ratecheck::rates {

// The values that a key takes: words if any are listed, and otherwise numbers.
struct Domain {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool least_excluded = false;
  bool whole = false;
  std::vector<std::string> words = {};

  static Domain Above(double bound) { return {.least = bound, .least_excluded = true}; }
  static Domain AtLeast(double bound) { return {.least = bound}; }
  static Domain Whole(double least, double most) { return {least, most, false, true}; }
  static Domain OneOf(std::vector<std::string> words) { return {.words = std::move(words)}; }

  [[nodiscard]] bool Contains(double number) const;
  [[nodiscard]] std::string Describe() const;  // Completes "must be".
};

// Runs that differ only in keys of the learner see the same draws, and are simulated together.
enum class Role { kData, kLearner };

struct Key {
  std::string name;
  std::string fallback;
  Domain domain;
  Role role;
  std::string meaning;
};

using Parameter = std::variant<double, std::string>;
std::string ToText(const Parameter& parameter);

struct Experiment;

// An experiment with a valid value for each of its keys.
struct Setup {
  const Experiment* experiment = nullptr;
  std::map<std::string, Parameter, std::less<>> parameters = {};

  [[nodiscard]] double Number(const std::string& key) const;
  [[nodiscard]] std::uint64_t Whole(const std::string& key) const;
  [[nodiscard]] const std::string& Word(const std::string& key) const;

  auto operator<=>(const Setup&) const = default;
};

struct Quantity {
  std::string name;
  std::string meaning;
};

// A number that follows from the parameters alone, for use in predictions.
struct Derived {
  std::string name;
  std::string meaning;
  std::function<double(const Setup&)> value;
};

// Rough, for scheduling, for the first estimate of the time left and for refusing the impossible.
struct Cost {
  double seconds = 0;            // For one replicate of all the setups, on one core.
  double bytes = 0;              // For one job.
  std::size_t side_by_side = 1;  // So many replicates run as fast as one.
};

// One value for each quantity, or empty if the run diverged.
using Outcome = std::vector<double>;

// Setups can be simulated together if they agree on the engine, the precision and all keys of the
// data.
struct Engine {
  std::function<core::Precision(const Setup&)> precision;
  std::function<Cost(std::span<const Setup>, core::Precision)> cost;
  // By setup and then by replicate.
  std::function<std::vector<std::vector<Outcome>>(std::span<const Setup>, const core::Batch&)>
      simulate;
};

struct Experiment {
  std::string name;
  std::string summary;
  std::vector<Key> keys;
  std::vector<Quantity> quantities;
  std::vector<Derived> derived;
  const Engine* engine;

  [[nodiscard]] const Key* FindKey(std::string_view key) const;
  // Throws InputError, with the nearest name.
  std::size_t QuantityIndex(std::string_view quantity, std::string_view where) const;
};

const std::vector<Experiment>& Experiments();
// Throws InputError, with the nearest name.
const Experiment& FindExperiment(std::string_view name, std::string_view where);

template <typename Named>
std::vector<std::string> Names(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

}  // namespace ratecheck::rates
