// An optimiser's update rule, as text: "m = 0.9*m + g; w = w - eta*m".
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "ratecheck/core/formula.h"

namespace ratecheck::core {

struct NamedRule {
  struct Default {
    std::string_view name;
    double value;
  };

  std::string_view name;
  std::string_view text;
  std::vector<Default> defaults = {};  // Where they differ from RuleDefaults().
};

[[nodiscard]] const std::vector<NamedRule>& NamedRules();
// The constants of the named rules: momentum, beta1, beta2, epsilon and weight_decay.
[[nodiscard]] const std::vector<NamedRule::Default>& RuleDefaults();

// The assignments run in order, once a step for each coordinate i. They read the parameter w, its
// gradient g, the step size eta, and t, which counts from 1 to T. Any other name that is assigned
// is state, and starts at 0. sum, and min and max of one argument, go over the coordinates.
class Rule {
 public:
  Rule();  // Plain SGD.
  // A name or a text. What `constants` lacks comes from the defaults. Unless the text uses
  // weight_decay itself, each step first shrinks w by eta * weight_decay. Throws FormulaError.
  explicit Rule(std::string_view rule, const Constants& constants = {});

  // Throws FormulaError for a faulty text. It asks only for the constants that the text names.
  static std::vector<OwnName> CheckText(std::string_view text, const Constants& constants);

  // Whether it is w = w - eta*g.
  [[nodiscard]] bool IsPlain() const;
  [[nodiscard]] const Script& script() const { return *script_; }

 private:
  std::shared_ptr<const Script> script_;
};

// How many values for each coordinate the vector machine holds while it runs the script.
[[nodiscard]] std::size_t ArraysOf(const Script& script);

// Runs a rule in plain loops and double precision.
class Optimizer {
 public:
  Optimizer(Rule rule, std::size_t dimension, std::uint64_t steps);

  // Takes the next step.
  void Step(double step_size, std::span<const double> gradient, std::span<double> parameters);

 private:
  Rule rule_;
  std::vector<std::vector<double>> values_;  // By coordinate, and then by node of the script.
};

}  // namespace ratecheck::core
