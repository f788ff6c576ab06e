#include "sgd_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "built_in.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

const std::vector<std::string> kScheduleVariables = {"t", "T"};
const std::vector<std::string> kClosedSchedules = {"constant", "polynomial", "tail-geometric"};

// Each is 1 at the first step, and would be 0 at step T + 1. The sine keeps the digits of the last
// steps, which 1 + cos loses.
const std::map<std::string, std::string> kShapedSchedules = {
    {"cosine", "sin(pi/2 * (T + 1 - t)/T)^2"},
    {"linear", "(T + 1 - t)/T"},
    {"wsd", "min(1, (T + 1 - t)/(cooldown*T))"}};

core::Constants NumbersOf(const Setup& setup) {
  return [&setup](const std::string& name) -> std::optional<double> {
    const auto found = setup.parameters.find(name);
    if (found == setup.parameters.end() || !std::holds_alternative<double>(found->second))
      return std::nullopt;
    return setup.Number(name);
  };
}

Domain Share() { return {.least = 0, .most = 1}; }

Domain WholeOrInfinite(double most) {
  Domain domain = Domain::Whole(1, most);
  domain.words = {"inf"};
  domain.also_numbers = true;
  return domain;
}

Key RuleConstantKey(const std::string& name, const Domain& domain, const std::string& meaning) {
  const auto find = [&](const std::vector<core::NamedRule::Default>& defaults) {
    return std::ranges::find(defaults, name, &core::NamedRule::Default::name);
  };
  Key key{name,    fmt::to_string(find(core::RuleDefaults())->value),
          domain,  Role::kLearner,
          meaning, kFormat3};
  Key::Need need{"optimizer", {}};
  for (const core::NamedRule& rule : core::NamedRules()) {
    if (rule.text.find(name) != std::string_view::npos) need.words.emplace_back(rule.name);
    const auto own = find(rule.defaults);
    if (own == rule.defaults.end()) continue;
    key.other_defaults.push_back({"optimizer", std::string(rule.name), fmt::to_string(own->value)});
    key.meaning += fmt::format("; {} for {}", own->value, rule.name);
  }
  if (!need.words.empty()) key.need = need;
  return key;
}

}  // namespace

Domain FormulaDomain(std::vector<std::string> words, std::string description, ParseText parse) {
  Domain domain = Domain::OneOf(std::move(words));
  domain.formula = std::move(description);
  domain.find_fault = [parse = std::move(parse)](const std::string& text,
                                                 const NumberOfName& value) {
    FormulaFault fault;
    try {
      for (const core::OwnName& own : parse(text, value))
        fault.clashes.push_back({own.name, own.Clash(), own.is_state && !own.MayHideKey()});
    } catch (const core::FormulaError& error) {
      return FormulaFault{error.what(), error.unknown_name()};
    }
    return fault;
  };
  return domain;
}

std::vector<Key> Joined(const std::vector<std::vector<Key>>& lists) {
  std::vector<Key> keys;
  for (const std::vector<Key>& list : lists) keys.insert(keys.end(), list.begin(), list.end());
  return keys;
}

std::vector<Key> StepKeys() {
  return {{"eta", "0.05", Domain::AtLeast(0), Role::kLearner, "the step size, before the schedule"},
          {"decay", "0.5", Domain::AtLeast(0), Role::kLearner,
           "with schedule=polynomial, steps fall as t^-decay", kFormat1,
           Key::Need{"schedule", {"polynomial"}}}};
}

std::vector<Key> ScheduleKeys(const std::string& default_value) {
  std::vector<std::string> names = kClosedSchedules;
  for (const auto& shaped : kShapedSchedules) names.push_back(shaped.first);
  const auto parse = [](const std::string& text, const core::Constants& constants) {
    return core::OwnNamesOf(core::Formula(text, kScheduleVariables, constants).script());
  };
  Domain cooldown = Share();
  cooldown.least_excluded = true;
  return {{"schedule", default_value, FormulaDomain(names, "a formula in t and T", parse),
           Role::kLearner, "what multiplies the step size"},
          {"warmup", "0", Domain::AtLeast(0), Role::kLearner,
           "steps over which it is also multiplied by t / warmup", kFormat3},
          {"cooldown", "0.2", cooldown, Role::kLearner,
           "with schedule=wsd, the last share of the run, in which it falls to 0", kFormat3,
           Key::Need{"schedule", {"wsd"}}}};
}

std::vector<Key> OutputKeys(const std::string& default_value, int format) {
  return {{"output", default_value, Domain::OneOf({"last", "average", "tail-average", "ema"}),
           Role::kLearner, "which iterate is returned", format},
          {"ema_decay", fmt::to_string(core::kDefaultEmaDecay), Share(), Role::kLearner,
           "with output=ema, the share of the average that a step keeps", kFormat3,
           Key::Need{"output", {"ema"}}}};
}

Key PrecisionKey() {
  return {"precision", "auto", Domain::OneOf({"auto", "single", "double"}), Role::kLearner,
          "auto is single only where that is known to be accurate"};
}

std::vector<Key> RuleKeys() {
  std::vector<std::string> names;
  for (const core::NamedRule& rule : core::NamedRules()) names.emplace_back(rule.name);
  return {{"optimizer", "sgd",
           FormulaDomain(names, "assignments such as w = w - eta*g", core::Rule::CheckText),
           Role::kLearner, "the update rule", kFormat3, Key::Need{"learner", {"sgd"}}},
          RuleConstantKey("momentum", Share(), "of momentum and nesterov"),
          RuleConstantKey("beta1", Share(), "the decay of the mean gradient in adam and its kin"),
          RuleConstantKey("beta2", Share(), "the decay of their other state"),
          RuleConstantKey("epsilon", Domain::AtLeast(0), "added to the root that they divide by"),
          RuleConstantKey("weight_decay", Domain::AtLeast(0),
                          "each step first shrinks w by this times the step size")};
}

Key BatchKey(bool may_be_infinite) {
  return {"batch",
          "1",
          may_be_infinite ? WholeOrInfinite(kMostSteps) : Domain::Whole(1, kMostUnits),
          Role::kData,
          "examples whose mean gradient makes a step",
          kFormat3};
}

std::vector<Key> SamplingKeys() {
  return {BatchKey(true),
          {"examples", "inf", WholeOrInfinite(kMostUnits), Role::kData,
           "in a fixed training set; with inf each is fresh", kFormat3},
          {"order", "with-replacement",
           Domain::OneOf({"with-replacement", "shuffled-once", "reshuffled"}), Role::kData,
           "in which a fixed set is visited", kFormat3}};
}

std::string WordOr(const Setup& setup, const std::string& key, const std::string& default_value) {
  return setup.parameters.contains(key) ? setup.Word(key) : default_value;
}

double NumberOr(const Setup& setup, const std::string& key, double default_value) {
  const auto found = setup.parameters.find(key);
  if (found == setup.parameters.end()) return default_value;
  const double* number = std::get_if<double>(&found->second);
  return number == nullptr ? default_value : *number;
}

core::LongSchedule LongScheduleOf(const Setup& setup, const StepNames& names) {
  const std::string& word = setup.Word("schedule");
  core::LongSchedule schedule{.steps = setup.Number(names.steps),
                              .first_step = setup.Number(names.first_step),
                              .decay = word == "polynomial" ? setup.Number(names.decay) : 0,
                              .halves = word == "tail-geometric",
                              .warmup = setup.Number("warmup")};
  if (std::ranges::count(kClosedSchedules, word) > 0) return schedule;
  schedule.formula.emplace(kShapedSchedules.contains(word) ? kShapedSchedules.at(word) : word,
                           kScheduleVariables, NumbersOf(setup));
  return schedule;
}

core::Schedule ScheduleOf(const Setup& setup, const StepNames& names) {
  return LongScheduleOf(setup, names).ToSchedule();
}

double FullStepsOf(const Setup& setup, const StepNames& names) {
  const core::LongSchedule schedule = LongScheduleOf(setup, names);
  if (setup.method == Method::kSolve || schedule.formula || schedule.warmup > 0)
    return schedule.FullSteps();
  return schedule.ToSchedule().FullSteps(setup.Whole(names.steps));
}

void ValidateFormula(const std::optional<core::Formula>& formula,
                     const core::Requirement& requirement, double last, double second) {
  try {
    if (formula) formula->Check(requirement, last, second);
  } catch (const core::BadValue& fault) {
    throw InputError(fault.what());
  }
}

void ValidateSchedule(const Setup& setup, const StepNames& names) {
  const core::LongSchedule schedule = LongScheduleOf(setup, names);
  ValidateFormula(schedule.formula, core::kOfSchedule, schedule.steps, schedule.steps);
}

double BytesOfLearner(const Setup& setup) {
  // Beside the rule's: the weights, and two each for an average and for the extremes.
  const std::size_t arrays = core::ArraysOf(RuleOf(setup).script()) + 1 +
                             (setup.Word("output") == "last" ? 0 : 2) +
                             (NumberOr(setup, "since", 0) == 0 ? 0 : 2);
  const double parameters = WordOr(setup, "form", "") == "signed" ? 2 : 1;
  return parameters * static_cast<double>(arrays * sizeof(double));
}

core::Output OutputOf(const Setup& setup) { return Choice<core::Output>(setup, "output"); }

core::Rule RuleOf(const Setup& setup) {
  const std::string text = WordOr(setup, "optimizer", "sgd");
  // Most setups ask for this one, and many times each.
  if (text == "sgd" && NumberOr(setup, "weight_decay", 0) == 0) return {};
  return core::Rule(text, NumbersOf(setup));
}

core::Sampling SamplingOf(const Setup& setup) {
  return {NumberOr(setup, "batch", core::kExactGradient),
          static_cast<std::size_t>(NumberOr(setup, "examples", 0)),
          Choice<core::Order>(setup, "order")};
}

core::Precision PrecisionOf(const Setup& setup, core::Precision safe) {
  const std::string& precision = setup.Word("precision");
  if (precision == "auto") return safe;
  return precision == "single" ? core::Precision::kSingle : core::Precision::kDouble;
}

}  // namespace ratecheck::rates
