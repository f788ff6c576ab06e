// Turns the keys of a prediction into a claim that verify can judge, and has it judged. Everything
// here throws InputError.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ratecheck/input/errors.h"
#include "ratecheck/predictions/keys.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/surface.h"

namespace ratecheck::rates {

// What the names in a prediction's formulas mean. By default a single name stands for the size.
class Meanings {
 public:
  virtual ~Meanings() = default;

  virtual OfSize BySize(const core::Expression& formula, const std::string& where);
  // Nothing if it changes with the size.
  virtual std::optional<double> Constant(const core::Expression& formula, const std::string& where);
  // Null unless the name stands for a formula.
  [[nodiscard]] virtual const Entry* Definition(const std::string& /*name*/) const {
    return nullptr;
  }
};

using Prediction = std::variant<Claim, Comparison>;

struct Check {
  struct Part {
    std::string text;
    std::string where;
    OfSize at;
  };

  std::string quantity = {};
  Prediction prediction = {};
  bool is_claim = true;  // Otherwise it is a rate with declarations only.
  // The default, if the stated tolerance is above it.
  std::optional<double> exceeded_tolerance = {};
  std::string tolerance_reason = {};
  // If there are any, the prediction is a rate with the exponent 0, of the quantity over a formula.
  // These are that formula and then its terms, for each row of a grid.
  std::vector<std::vector<Part>> of = {};

  [[nodiscard]] bool about_single_runs() const;
  [[nodiscard]] bool compares() const { return std::holds_alternative<Comparison>(prediction); }
  [[nodiscard]] SumOfTerms FormulaAt(const std::vector<double>& sizes) const;

  // Null unless the prediction is a claim of this kind about one curve.
  template <typename Kind>
  [[nodiscard]] const Kind* As() const {
    return std::get_if<Kind>(std::get_if<Claim>(&prediction));
  }
};

// `of_other` is for the second curve of a comparison.
Check ReadCheck(const PredictionSpec& prediction, Meanings& meanings, Meanings& of_other);

// `measured` has one curve, unless it is a grid. Only a comparison looks at `other`.
CheckResult JudgeCheck(const Check& check, const Surface& measured, const Curve& other,
                       const JudgeOptions& options, Door door);

}  // namespace ratecheck::rates
