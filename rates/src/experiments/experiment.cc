#include "experiments/experiment.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/built_in.h"
#include "input.h"

namespace ratecheck::rates {

bool Domain::Contains(double number) const {
  return (least_excluded ? number > least : number >= least) && number <= most &&
         (!whole || number == std::floor(number));
}

std::string Domain::Describe() const {
  if (!words.empty()) return fmt::format("one of {}", fmt::join(words, ", "));
  if (whole) return fmt::format("a whole number from {:g} to {:g}", least, most);
  return fmt::format("{} {:g}", least_excluded ? "above" : "at least", least);
}

std::string ToText(const Parameter& parameter) {
  return std::visit([](const auto& value) { return fmt::to_string(value); }, parameter);
}

double Setup::Number(const std::string& key) const { return std::get<double>(parameters.at(key)); }

std::uint64_t Setup::Whole(const std::string& key) const {
  return static_cast<std::uint64_t>(Number(key));
}

const std::string& Setup::Word(const std::string& key) const {
  return std::get<std::string>(parameters.at(key));
}

const Key* Experiment::FindKey(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

std::size_t Experiment::QuantityIndex(std::string_view quantity, std::string_view where) const {
  const auto found = std::ranges::find(quantities, quantity, &Quantity::name);
  if (found == quantities.end())
    Reject(where, "{}", Unknown("quantity", quantity, Names(quantities)));
  return static_cast<std::size_t>(found - quantities.begin());
}

const std::vector<Experiment>& Experiments() {
  static const std::vector<Experiment> experiments = {
      QuadraticExperiment(), LinearExperiment(), RandomFeaturesExperiment(), SpectrumExperiment()};
  return experiments;
}

const Experiment& FindExperiment(std::string_view name, std::string_view where) {
  const auto found = std::ranges::find(Experiments(), name, &Experiment::name);
  if (found == Experiments().end())
    Reject(where, "{}", Unknown("experiment", name, Names(Experiments())));
  return *found;
}

}  // namespace ratecheck::rates
