#include "ratecheck/sources/source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {

const Engine& Setup::engine() const { return *source->EngineFor(*this); }

std::vector<Parameter> Setup::Parameters(Role role) const {
  std::vector<Parameter> values;
  for (const Key& key : source->keys) {
    if (key.role != role) continue;
    values.push_back(parameters.at(key.name));
    if (key.domain.formula.empty()) continue;
    for (const auto& [name, value] : parameters) {
      if (name.starts_with(key.name + '.')) values.push_back(value);
    }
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

core::Constants Setup::ConstantsFor(const std::string& key) const {
  return [this, key](const std::string& name) -> std::optional<double> {
    auto found = parameters.find(key + '.' + name);
    if (found == parameters.end()) found = parameters.find(name);
    if (found == parameters.end() || !std::holds_alternative<double>(found->second))
      return std::nullopt;
    return std::get<double>(found->second);
  };
}

std::string Setup::UnmetNeed(const Key& key) const {
  if (!key.need || !parameters.contains(key.need->key)) return "";
  if (std::ranges::count(key.need->words, Word(key.need->key)) > 0) return "";
  return fmt::format("{}={}", key.need->key, fmt::join(key.need->words, " or "));
}

std::string ConditionWarning(const std::vector<const Setup*>& setups) {
  const Condition* broken = nullptr;
  double most = 1;
  for (const Setup* setup : setups) {
    const std::optional<Condition>& condition = setup->source->condition;
    if (!condition || condition->value(*setup) < most) continue;
    broken = &*condition;
    most = condition->value(*setup);
  }
  if (broken == nullptr) return "";
  return fmt::format("this setting breaks {}: {} reaches {:.3g}, and must stay below 1; {}",
                     broken->name, broken->column, most, broken->remedy);
}

void NoteCondition(const std::vector<const Setup*>& setups, std::vector<std::string>& notes) {
  const std::string warning = ConditionWarning(setups);
  if (!warning.empty()) notes.push_back("Warning: " + warning + '.');
}

const Key* Vocabulary::FindKey(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

void Source::Require(Method method, std::string_view where) const {
  if (method == Method::kSolve && solved_quantities() == 0)
    Reject(where, "{} has no solver; choose the method simulate", name);
}

std::size_t Vocabulary::QuantityIndex(std::string_view quantity, std::string_view where) const {
  const auto found = std::ranges::find(quantities, quantity, &Quantity::name);
  if (found == quantities.end())
    Reject(where, "{}", Unknown("quantity", quantity, Names(quantities)));
  return static_cast<std::size_t>(found - quantities.begin());
}

DistinctRuns::DistinctRuns(std::span<const Setup> setups) {
  std::map<std::pair<const Source*, std::vector<Parameter>>, std::size_t> seen;
  for (const Setup& setup : setups) {
    const auto [run, is_new] =
        seen.emplace(std::pair(setup.source, setup.Parameters(Role::kLearner)), seen.size());
    if (is_new) firsts.push_back(run_of.size());
    run_of.push_back(run->second);
  }
}

}  // namespace ratecheck::rates
