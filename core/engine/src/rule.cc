#include "ratecheck/core/rule.h"

#include <utility>

#include "ratecheck/core/rule_inputs.h"
#include "ratecheck/core/script_parser.h"

namespace ratecheck::core {
namespace {

Script ParseAssignments(std::string_view text, const Constants& constants,
                        std::string_view preamble = "") {
  const Grammar grammar = {.inputs = {{"w", kByAll},
                                      {"g", kByAll},
                                      {"eta", kByStep},
                                      {"t", kByStep},
                                      {"T", kByStep},
                                      {"i", kByCoordinate}},
                           .is_rule = true,
                           .has_sums = true,
                           .preamble = preamble};
  return ParseScript(text, grammar, constants);
}

Script ParseRule(std::string_view rule, const Constants& given) {
  const auto named = std::ranges::find(NamedRules(), rule, &NamedRule::name);
  std::vector<NamedRule::Default> defaults = RuleDefaults();
  if (named != NamedRules().end()) {
    rule = named->text;
    defaults.insert(defaults.begin(), named->defaults.begin(), named->defaults.end());
  }
  const Constants constants = [&](const std::string& name) -> std::optional<double> {
    if (const std::optional<double> value = given ? given(name) : std::nullopt) return value;
    const auto found = std::ranges::find(defaults, name, &NamedRule::Default::name);
    if (found == defaults.end()) return std::nullopt;
    return found->value;
  };
  Script script = ParseAssignments(rule, constants);
  for (const OwnName& own : script.own_names) {
    if (own.is_state && !own.MayHideKey() && constants(own.name))
      throw FormulaError(rule, *FindName(rule, own.name), own.Clash());
  }
  if (FindName(rule, "weight_decay") || constants("weight_decay") == 0) return script;
  return ParseAssignments(rule, constants, "w = w - eta*weight_decay*w;");
}

}  // namespace

// As torch.optim has them but for weight decay, and Lion as Chen et al. (2023) do.
const std::vector<NamedRule>& NamedRules() {
  static const std::vector<NamedRule> rules = {
      {"sgd", "w = w - eta*g"},
      {"momentum", "m = momentum*m + g; w = w - eta*m"},
      {"nesterov", "m = momentum*m + g; w = w - eta*(g + momentum*m)"},
      {"sign", "w = w - eta*sign(g)"},
      {"adam",
       "m = beta1*m + (1 - beta1)*g; s = beta2*s + (1 - beta2)*g^2; "
       "w = w - eta*m/(1 - beta1^t) / (sqrt(s/(1 - beta2^t)) + epsilon)"},
      {"amsgrad",
       "m = beta1*m + (1 - beta1)*g; s = beta2*s + (1 - beta2)*g^2; top = max(top, s); "
       "w = w - eta*m/(1 - beta1^t) / (sqrt(top/(1 - beta2^t)) + epsilon)"},
      {"rmsprop",
       "s = beta2*s + (1 - beta2)*g^2; w = w - eta*g/(sqrt(s) + epsilon)",
       {{"beta2", 0.99}}},
      {"adagrad", "s = s + g^2; w = w - eta*g/(sqrt(s) + epsilon)", {{"epsilon", 1e-10}}},
      {"lion",
       "w = w - eta*sign(beta1*m + (1 - beta1)*g); m = beta2*m + (1 - beta2)*g",
       {{"beta2", 0.99}}}};
  return rules;
}

const std::vector<NamedRule::Default>& RuleDefaults() {
  static const std::vector<NamedRule::Default> defaults = {
      {"momentum", 0.9}, {"beta1", 0.9}, {"beta2", 0.999}, {"epsilon", 1e-8}, {"weight_decay", 0}};
  return defaults;
}

Rule::Rule() {
  static const auto plain = std::make_shared<const Script>(ParseRule("sgd", {}));
  script_ = plain;
}

Rule::Rule(std::string_view rule, const Constants& constants)
    : script_(std::make_shared<const Script>(ParseRule(rule, constants))) {}

std::vector<OwnName> Rule::CheckText(std::string_view text, const Constants& constants) {
  return ParseAssignments(text, constants).own_names;
}

bool Rule::IsPlain() const {
  const Node& stepped = script_->nodes[script_->states[0].after];
  const Node& update = script_->nodes[stepped.operands[1]];
  return stepped.op == Op::kSubtract && stepped.operands[0] == kParameter &&
         update.op == Op::kMultiply && update.operands[0] == kGradient &&
         update.operands[1] == kStepSize;
}

Optimizer::Optimizer(Rule rule, std::size_t dimension, std::uint64_t steps)
    : rule_(std::move(rule)), values_(dimension, std::vector<double>(rule_.script().nodes.size())) {
  for (std::size_t i = 0; i < dimension; ++i) {
    values_[i][kHorizon] = static_cast<double>(steps);
    values_[i][kCoordinate] = static_cast<double>(i + 1);
  }
}

void Optimizer::Step(double step_size, std::span<const double> gradient,
                     std::span<double> parameters) {
  if (gradient.size() != values_.size() || parameters.size() != values_.size())
    throw std::invalid_argument("Optimizer: the gradient or the parameters have another dimension");
  const Script& script = rule_.script();
  for (std::size_t i = 0; i < values_.size(); ++i) {
    values_[i][kParameter] = parameters[i];
    values_[i][kGradient] = gradient[i];
    values_[i][kStepSize] = step_size;
    values_[i][kStepNumber] += 1;
  }
  EvaluateAtEachCoordinate(script, values_);
  std::vector<double> next(script.states.size());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    for (std::size_t k = 0; k < next.size(); ++k) next[k] = values_[i][script.states[k].after];
    for (std::size_t k = 0; k < next.size(); ++k) values_[i][script.states[k].before] = next[k];
    parameters[i] = next[0];
  }
}

}  // namespace ratecheck::core
