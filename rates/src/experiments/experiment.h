// An experiment turns named parameters and a seed into named quantities.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "ratecheck/core/simulation.h"

namespace ratecheck::rates {

enum class Method { kSimulate, kSolve };
// Throws InputError.
Method ParseMethod(std::string_view name, std::string_view where);

// The values that a key takes: any text, words if any are listed, and otherwise numbers.
struct Domain {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool least_excluded = false;
  bool whole = false;
  std::vector<std::string> words = {};
  bool real_when_solved = false;
  bool any_text = false;
  bool path = false;  // Text that a claim file gives relative to its own folder.

  static Domain Above(double bound) { return {.least = bound, .least_excluded = true}; }
  static Domain AtLeast(double bound) { return {.least = bound}; }
  static Domain Whole(double least, double most) { return {least, most, false, true}; }
  static Domain OneOf(std::vector<std::string> words) { return {.words = std::move(words)}; }
  static Domain Text() { return {.any_text = true}; }
  static Domain Path() { return {.any_text = true, .path = true}; }

  [[nodiscard]] Domain For(Method method) const;
  [[nodiscard]] bool Contains(double number) const;
  [[nodiscard]] std::string Describe() const;  // Completes "must be".
};

// Runs that differ only in keys of the learner see the same draws, and are simulated together.
// Those that differ only in what is read off them are one run.
enum class Role { kData, kLearner, kReading };

// Optional keys, derived names and quantities are shown only where they are asked for. Claim files
// of format 1 do not know them, and may use their names for definitions of their own.
enum class Standing { kBasic, kOptional };

struct Key {
  std::string name;
  std::string fallback;
  Domain domain;
  Role role;
  std::string meaning;
  Standing standing = Standing::kBasic;
};

using Parameter = std::variant<double, std::string>;
std::string ToText(const Parameter& parameter);

struct Engine;
struct Experiment;

// An experiment with a valid value for each of its keys.
struct Setup {
  const Experiment* experiment = nullptr;
  std::map<std::string, Parameter, std::less<>> parameters = {};
  Method method = Method::kSimulate;

  [[nodiscard]] const Engine& engine() const;
  [[nodiscard]] std::vector<Parameter> Parameters(Role role) const;

  [[nodiscard]] double Number(const std::string& key) const;
  [[nodiscard]] std::uint64_t Whole(const std::string& key) const;
  [[nodiscard]] const std::string& Word(const std::string& key) const;

  auto operator<=>(const Setup&) const = default;
};

struct Quantity {
  std::string name;
  std::string meaning;
  Standing standing = Standing::kBasic;
};

// A number that follows from the parameters, and that a paper's theorems need below 1. Runs go
// ahead beyond that, with a warning.
struct Condition {
  std::string column;
  std::string name;
  std::string remedy;
  std::function<double(const Setup&)> value;
};
// Empty if each setup meets its experiment's condition.
std::string ConditionWarning(const std::vector<const Setup*>& setups);

// A number that follows from the parameters alone, for use in predictions.
struct Derived {
  std::string name;
  std::string meaning;
  std::function<double(const Setup&)> value;
  Standing standing = Standing::kBasic;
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
  bool exact = false;  // Nothing is random, so one replicate is all there is.
};

// Gives the means of the experiment's first `quantities` quantities without running it.
struct Solver {
  Engine engine;
  std::size_t quantities;
  // Why the solver cannot be trusted with a setup, or nothing.
  std::function<std::string(const Setup&)> objection;
};

struct Experiment {
  std::string name;
  std::string summary;
  std::vector<Key> keys;
  std::vector<Quantity> quantities;
  std::vector<Derived> derived;
  const Engine* engine;
  const Solver* solver = nullptr;
  std::optional<Condition> condition = {};
  // Throws InputError for parameters that do not go together, and sets those that the data decide.
  std::function<void(Setup&)> validate = [](Setup&) {};
  // Changes whenever something outside ratecheck does that a setup's outcomes depend on.
  std::function<std::string(const Setup&)> outside_inputs = [](const Setup&) { return ""; };
  std::string command = {};     // For a user's program, as the claim file has it.
  std::string recipe = name;    // What tells its outcomes from others', beside the parameters.
  std::string identity = name;  // Unique among all experiments, and the same in every process.

  [[nodiscard]] const Key* FindKey(std::string_view key) const;
  // Throws InputError if the experiment lacks the method.
  void Require(Method method, std::string_view where) const;
  // Throws InputError, with the nearest name.
  std::size_t QuantityIndex(std::string_view quantity, std::string_view where) const;
};

// Which setups are one and the same run, because they differ only in what is read off it.
struct DistinctRuns {
  explicit DistinctRuns(std::span<const Setup> setups);

  std::vector<std::size_t> firsts;  // For each run, the first setup that has it.
  std::vector<std::size_t> run_of;  // For each setup.
};

const std::vector<Experiment>& Experiments();
// Throws InputError, with the nearest name.
const Experiment& FindExperiment(std::string_view name, std::string_view where);

// Keeps an experiment that a claim file defines. Equal identities give the same one.
const Experiment& Register(const Experiment& experiment);
// Among the built-in and the registered ones. Null if there is none.
const Experiment* ExperimentWithIdentity(const std::string& identity);

template <typename Named>
std::vector<std::string> Names(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

}  // namespace ratecheck::rates
