#include "built_in.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "ratecheck/core/read_text.h"
#include "ratecheck/core/sgd_loop.h"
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
  Key key{name, fmt::format("{}", find(core::RuleDefaults())->value), domain, Role::kLearner,
          meaning};
  Key::Need need{"optimizer", {}};
  for (const core::NamedRule& rule : core::NamedRules()) {
    if (rule.text.find(name) != std::string_view::npos) need.words.emplace_back(rule.name);
    const auto own = find(rule.defaults);
    if (own == rule.defaults.end()) continue;
    key.other_defaults.push_back(
        {"optimizer", std::string(rule.name), fmt::format("{}", own->value)});
    key.meaning += fmt::format("; {} for {}", own->value, rule.name);
  }
  if (!need.words.empty()) key.need = need;
  return key;
}

}  // namespace

Domain FormulaDomain(std::vector<std::string> words, const std::vector<std::string>& variables) {
  return {.words = std::move(words),
          .formula = fmt::format("a formula in {}", Join(variables, " and ")),
          .parse = [variables](const std::string& text, const core::Constants& constants) {
            const core::Formula checked(text, variables, constants);
            return core::CheckNames({text, constants}, variables);
          }};
}

std::vector<Key> Joined(const std::vector<std::vector<Key>>& lists) {
  std::vector<Key> keys;
  for (const std::vector<Key>& list : lists) Append(keys, list);
  return keys;
}

std::vector<Key> StepKeys() {
  return {
      {"eta", "0.05", Domain::AtLeast(0), Role::kLearner, "the step size, before the schedule"},
      {"decay", "0.5", Domain::AtLeast(0), Role::kLearner,
       "with schedule=polynomial, steps fall as t^-decay", Key::Need{"schedule", {"polynomial"}}}};
}

std::vector<Key> ScheduleKeys(const std::string& default_value) {
  std::vector<std::string> names = kClosedSchedules;
  for (const auto& shaped : kShapedSchedules) names.push_back(shaped.first);
  Domain cooldown = Share();
  cooldown.least_excluded = true;
  return {{"schedule", default_value, FormulaDomain(names, kScheduleVariables), Role::kLearner,
           "what multiplies the step size"},
          {"warmup", "0", Domain::AtLeast(0), Role::kLearner,
           "steps over which it is also multiplied by t / warmup"},
          {"cooldown", "0.2", cooldown, Role::kLearner,
           "with schedule=wsd, the last share of the run, in which it falls to 0",
           Key::Need{"schedule", {"wsd"}}}};
}

std::vector<Key> OutputKeys(const std::string& default_value) {
  return {{"output", default_value, Domain::OneOf({"last", "average", "tail-average", "ema"}),
           Role::kLearner, "which iterate is returned"},
          {"ema_decay", fmt::format("{}", core::kDefaultEmaDecay), Share(), Role::kLearner,
           "with output=ema, the share of the average that a step keeps",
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
           Domain{.words = names,
                  .formula = "assignments such as w = w - eta*g",
                  .parse = core::Rule::CheckText},
           Role::kLearner, "the update rule", Key::Need{"learner", {"sgd"}}},
          RuleConstantKey("momentum", Share(), "of momentum, nesterov and muon"),
          RuleConstantKey("beta1", Share(), "the decay of the mean gradient in adam and its kin"),
          RuleConstantKey("beta2", Share(), "the decay of their other state"),
          RuleConstantKey("epsilon", Domain::AtLeast(0), "added to the root that they divide by"),
          RuleConstantKey("weight_decay", Domain::AtLeast(0),
                          "each step first shrinks w by this times the step size")};
}

Key BatchKey(bool may_be_infinite) {
  return {"batch", "1",
          may_be_infinite ? WholeOrInfinite(kMostSteps) : Domain::Whole(1, kMostUnits), Role::kData,
          "examples whose mean gradient makes a step"};
}

std::vector<Key> SamplingKeys() {
  return {BatchKey(true),
          {"examples", "inf", WholeOrInfinite(kMostUnits), Role::kData,
           "in a fixed training set; with inf each is fresh"},
          {"order", "with-replacement",
           Domain::OneOf({"with-replacement", "shuffled-once", "reshuffled"}), Role::kData,
           "in which a fixed set is visited"}};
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

double LastStep(const Setup& setup) { return NumberOr(setup, "at", setup.Number("T")); }

void ValidateLastStep(const Setup& setup) {
  if (LastStep(setup) > setup.Number("T"))
    Reject("", "at is {}, but must be at most T, which is {}", LastStep(setup), setup.Number("T"));
}

core::Schedule ScheduleOf(const Setup& setup, const StepNames& names) {
  using core::Schedule;
  const std::string& word = setup.Word("schedule");
  const double step = setup.Number(names.first_step);
  const double steps = setup.Number(names.steps);
  Schedule schedule =
      Schedule::Polynomial(step, word == "polynomial" ? setup.Number(names.decay) : 0);
  if (word == "tail-geometric") schedule = Schedule::TailGeometric(step, steps);
  if (!Contains(kClosedSchedules, word)) {
    const std::string& text = kShapedSchedules.contains(word) ? kShapedSchedules.at(word) : word;
    schedule =
        Schedule::Shaped(step, {text, kScheduleVariables, setup.ConstantsFor("schedule")}, steps);
  }
  return schedule.WithWarmup(setup.Number("warmup"));
}

double FullStepsOf(const Setup& setup, const StepNames& names) {
  return ScheduleOf(setup, names).FullSteps(setup.Number(names.steps));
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
  const double steps = setup.Number(names.steps);
  ValidateFormula(ScheduleOf(setup, names).shape(), core::kOfSchedule, steps, steps);
}

double BytesOfLearner(const Setup& setup, double dimension) {
  const bool is_signed = WordOr(setup, "form", "") == "signed";
  const core::Learner learner{
      .model = is_signed ? core::Parameterization::kSigned : core::Parameterization::kLinear,
      .rule = RuleOf(setup)};
  // Beside the rule's: the weights, and two each for an average and for the extremes.
  const double arrays =
      1 + (setup.Word("output") == "last" ? 0 : 2) + (NumberOr(setup, "since", 0) == 0 ? 0 : 2);
  return sizeof(double) * ((is_signed ? 2 : 1) * arrays +
                           core::ArraysForRule(learner, static_cast<std::size_t>(dimension)));
}

core::Output OutputOf(const Setup& setup) { return Choice<core::Output>(setup, "output"); }

core::Rule RuleOf(const Setup& setup) {
  const std::string text = WordOr(setup, "optimizer", "sgd");
  // Most setups ask for this one, and many times each.
  if (text == "sgd" && NumberOr(setup, "weight_decay", 0) == 0) return {};
  return core::Rule(text, setup.ConstantsFor("optimizer"));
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
