#include "experiments/experiment.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/built_in.h"
#include "input.h"

namespace ratecheck::rates {

namespace {

std::map<std::string, const Experiment>& Registered() {
  static std::map<std::string, const Experiment> registered;
  return registered;
}

}  // namespace

Method ParseMethod(std::string_view name, std::string_view where) {
  if (name == "simulate") return Method::kSimulate;
  if (name == "solve") return Method::kSolve;
  Reject(where, "{}", Unknown("method", name, {"simulate", "solve"}));
}

Domain Domain::For(Method method) const {
  // Keeps every product of steps and eigenvalues within a double.
  constexpr double kLargestSolved = 1e60;
  return real_when_solved && method == Method::kSolve ? Domain{least, kLargestSolved} : *this;
}

bool Domain::Contains(double number) const {
  return (least_excluded ? number > least : number >= least) && number <= most &&
         (!whole || number == std::floor(number));
}

std::string Domain::Describe() const {
  if (any_text) return path ? "a path" : "text";
  if (!words.empty()) return fmt::format("one of {}", fmt::join(words, ", "));
  if (whole) {
    return fmt::format("a whole number from {:g} to {:g}{}", least, most,
                       real_when_solved ? ", or larger with --method solve" : "");
  }
  if (std::isfinite(most)) return fmt::format("from {:g} to {:g}", least, most);
  if (std::isinf(least)) return "a number";
  return fmt::format("{} {:g}", least_excluded ? "above" : "at least", least);
}

std::string ToText(const Parameter& parameter) {
  return std::visit([](const auto& value) { return fmt::to_string(value); }, parameter);
}

const Engine& Setup::engine() const {
  return method == Method::kSolve ? experiment->solver->engine : *experiment->engine;
}

std::vector<Parameter> Setup::Parameters(Role role) const {
  std::vector<Parameter> values;
  for (const Key& key : experiment->keys) {
    if (key.role == role) values.push_back(parameters.at(key.name));
  }
  return values;
}

double Setup::Number(const std::string& key) const { return std::get<double>(parameters.at(key)); }

std::uint64_t Setup::Whole(const std::string& key) const {
  return static_cast<std::uint64_t>(Number(key));
}

const std::string& Setup::Word(const std::string& key) const {
  return std::get<std::string>(parameters.at(key));
}

std::string ConditionWarning(const std::vector<const Setup*>& setups) {
  const Condition* broken = nullptr;
  double most = 1;
  for (const Setup* setup : setups) {
    const std::optional<Condition>& condition = setup->experiment->condition;
    if (!condition || condition->value(*setup) < most) continue;
    broken = &*condition;
    most = condition->value(*setup);
  }
  if (broken == nullptr) return "";
  return fmt::format("this setting breaks {}: {} reaches {:.3g}, and must stay below 1; {}",
                     broken->name, broken->column, most, broken->remedy);
}

const Key* Experiment::FindKey(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

void Experiment::Require(Method method, std::string_view where) const {
  if (method == Method::kSolve && solver == nullptr)
    Reject(where, "{} has no solver; use --method simulate", name);
}

std::size_t Experiment::QuantityIndex(std::string_view quantity, std::string_view where) const {
  const auto found = std::ranges::find(quantities, quantity, &Quantity::name);
  if (found == quantities.end())
    Reject(where, "{}", Unknown("quantity", quantity, Names(quantities)));
  return static_cast<std::size_t>(found - quantities.begin());
}

DistinctRuns::DistinctRuns(std::span<const Setup> setups) {
  std::map<std::pair<const Experiment*, std::vector<Parameter>>, std::size_t> seen;
  for (const Setup& setup : setups) {
    const auto [run, is_new] =
        seen.emplace(std::pair(setup.experiment, setup.Parameters(Role::kLearner)), seen.size());
    if (is_new) firsts.push_back(run_of.size());
    run_of.push_back(run->second);
  }
}

const std::vector<Experiment>& Experiments() {
  static const std::vector<Experiment> experiments = {
      QuadraticExperiment(),      LinearExperiment(),      SketchedExperiment(),
      StepSumExperiment(),        ContractionExperiment(), FourthMomentExperiment(),
      RandomFeaturesExperiment(), PartsExperiment(),       TestErrorExperiment(),
      SpectrumExperiment(),       NormsExperiment(),       MomentsExperiment()};
  return experiments;
}

const Experiment& FindExperiment(std::string_view name, std::string_view where) {
  const auto found = std::ranges::find(Experiments(), name, &Experiment::name);
  if (found == Experiments().end())
    Reject(where, "{}", Unknown("experiment", name, Names(Experiments())));
  return *found;
}

const Experiment& Register(const Experiment& experiment) {
  return Registered().try_emplace(experiment.identity, experiment).first->second;
}

const Experiment* ExperimentWithIdentity(const std::string& identity) {
  if (const auto own = Registered().find(identity); own != Registered().end()) return &own->second;
  const auto found = std::ranges::find(Experiments(), identity, &Experiment::identity);
  return found == Experiments().end() ? nullptr : &*found;
}

}  // namespace ratecheck::rates
