#include <cmath>
#include <stdexcept>

#include "ratecheck/input/text.h"
#include "ratecheck/predictions/check.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

class CheckReader {
 public:
  CheckReader(const PredictionSpec& spec, Meanings& meanings, Meanings& of_other)
      : spec_(spec), given_(spec.entries), meanings_(meanings), of_other_(of_other) {}

  Check Read(const ClaimKey* kind) && {
    check_.is_claim = kind != nullptr;
    if (given_.Has("tolerance_reason")) check_.tolerance_reason = At("tolerance_reason").text;
    switch (kind == nullptr ? unsigned{ClaimKey::kNone} : kind->kinds) {
      case ClaimKey::kNone:
        check_.prediction = Rate{.declared = Declared()};
        break;
      case ClaimKey::kComparison:
        check_.prediction = ReadComparison();
        break;
      case ClaimKey::kShape:
        check_.prediction = ReadShape();
        break;
      case ClaimKey::kValue:
        check_.prediction = ReadValue(kind->name);
        break;
      case ClaimKey::kIteration:
        check_.prediction =
            IterationOrder{*Number(kind->name),
                           Tolerance(internal::DefaultIterationTolerance(*Number(kind->name)))};
        break;
      default: {
        const auto of_method = kind->name == "order" ? OrderOfMethod : MinOrderOfMethod;
        Rate rate = kind->kinds == ClaimKey::kOrder
                        ? of_method(*Number(kind->name), {.declared = Declared()})
                        : ReadRate();
        rate.tolerance = Tolerance(internal::UsualTolerance(rate));
        check_.prediction = rate;
      }
    }
    return std::move(check_);
  }

 private:
  [[nodiscard]] const Entry& At(std::string_view key) const { return *given_.Find(key); }

  [[nodiscard]] std::optional<double> Number(std::string_view key) const {
    if (!given_.Has(key)) return std::nullopt;
    const Entry& entry = At(key);
    std::optional<double> number = PlainNumber(entry.text);
    if (!number && !entry.function) number = meanings_.Constant(ExpressionOf(entry), entry.where);
    if (number) return number;
    Reject(entry.where, "{} must be one number for all sizes, and '{}' is not", key, entry.text);
  }

  [[nodiscard]] OfSize BySize(const Entry& entry) const {
    return entry.function ? entry.function : meanings_.BySize(ExpressionOf(entry), entry.where);
  }

  template <typename Choice>
  [[nodiscard]] Choice Word(std::string_view key, const std::vector<std::string>& words) const {
    return Choose<Choice>(key, At(key).text, words, At(key).where);
  }

  // Nothing if the prediction keeps the default.
  std::optional<double> Tolerance(double usual) {
    const std::optional<double> tolerance = Number("tolerance");
    if (tolerance > usual) check_.exceeded_tolerance = usual;
    return tolerance;
  }

  void NumberOrFit(std::string_view key, double& number, bool& unknown) const {
    unknown = given_.Has(key) && At(key).text == "fit";
    if (!unknown) number = Number(key).value_or(0);
  }

  [[nodiscard]] Declarations Declared(const char* clock_key = "clock") const {
    Declarations declared{
        .quantile = Number("quantile"), .levels = Number("levels"), .dim = Number("dim")};
    NumberOrFit("log_power", declared.log_power, declared.unknown_log_power);
    NumberOrFit("floor", declared.floor, declared.unknown_floor);
    if (given_.Has("limit")) {
      const std::optional<double> end = PlainNumber(At("limit").text);
      if (end != 0.0 && end != HUGE_VAL)
        Reject(At("limit").where, "limit is '{}', but must be 0 or infinity", At("limit").text);
      declared.limit = end == 0.0 ? Limit::kZero : Limit::kInfinity;
    }
    if (const Entry* clock = given_.Find(given_.Has(clock_key) ? clock_key : "clock")) {
      declared.clock = BySize(*clock);
      if (!clock->function) declared.clock_name = clock->text;
    }
    return declared;
  }

  Rate ReadRate() {
    Rate rate{.order = Word<Order>("rate", {"Theta", "O", "Omega"}), .declared = Declared()};
    std::vector<const char*> forms(kFormsOfRate.begin(), kFormsOfRate.end());
    std::erase_if(forms, [&](const char* key) { return !given_.Has(key); });
    if (forms.empty())
      Reject(spec_.where, "the rate lacks the key 'exponent', 'factor' or 'of'; add one");
    if (forms.size() > 1)
      Reject(At(forms[1]).where, "{} does not go with {}; remove one of them", forms[0], forms[1]);
    const Entry& form = At(forms[0]);
    if (given_.Has("of")) {
      if (rate.declared.refines())
        Reject(form.where, "levels and dim do not go with of; remove one of them");
      if (rate.declared.unknown_floor)
        Reject(form.where, "of needs a known floor; give its value, or add a constant term");
      check_.of = {{{form.text, form.where, BySize(form)}}};
      if (!form.function) AddTerms(ExpressionOf(form), form.where);
      return rate;
    }
    rate.declared.geometric = spec_.IsGeometric();
    rate.unknown_factor = given_.Has("factor") && form.text == "fit";
    if (rate.unknown_factor) return rate;
    rate.exponent = *Number(forms[0]);
    if (given_.Has("factor")) rate.exponent = std::log(rate.exponent);
    if (rate.declared.geometric && (!std::isfinite(rate.exponent) || rate.exponent == 0))
      Reject(form.where, "the factor must be positive and not 1; mend '{}'", form.text);
    return rate;
  }

  // With those of any definition that is itself a sum.
  void AddTerms(const core::Expression& sum, const std::string& where) {
    for (const core::Expression& term : sum.Terms()) {
      const Entry* defined = meanings_.Definition(term.text());
      if (defined != nullptr && ExpressionOf(*defined).Terms().size() > 1) {
        AddTerms(ExpressionOf(*defined), where);
      } else {
        check_.of[0].push_back({term.text(), where, meanings_.BySize(term, where)});
      }
    }
  }

  Shape ReadShape() {
    Shape shape{Word<Form>("shape",
                           {"non-increasing", "non-decreasing", "bounded", "plateau", "unimodal"})};
    shape.margin = Tolerance(shape.margin).value_or(shape.margin);
    shape.from = Number("from").value_or(shape.from);
    shape.to = Number("to").value_or(shape.to);
    return shape;
  }

  Value ReadValue(const std::string& key) {
    const auto relation = Choose<Relation>("", key, {"equals", "at_most", "at_least"}, "");
    return {relation, Target(BySize(At(key)), At(key).function ? "its target" : At(key).text),
            Tolerance(relation == Relation::kEqual ? kDefaultRelativeTolerance : 0),
            Number("absolute_tolerance").value_or(0), Number("probability")};
  }

  Comparison ReadComparison() {
    return {Word<Pace>("compare", {"faster", "same-rate"}), Tolerance(2 * DefaultTolerance(0)),
            Declared(), CheckReader(spec_, of_other_, of_other_).Declared("other_clock")};
  }

  const PredictionSpec& spec_;
  const Entries& given_;
  Meanings& meanings_;
  Meanings& of_other_;
  Check check_ = {spec_.quantity};
};

}  // namespace

OfSize Meanings::BySize(const core::Expression& formula, const std::string& where) {
  if (const std::vector<std::string> names = formula.Names(); names.size() > 1)
    Reject(where, "one name stands for the size, and '{}' has both {} and {}", formula.text(),
           names[0], names[1]);
  return [=](double size) {
    return Evaluate(formula, where, [=](const std::string&) { return size; });
  };
}

std::optional<double> Meanings::Constant(const core::Expression& formula,
                                         const std::string& where) {
  return formula.Names().empty() ? std::optional(Evaluate(formula, where, {})) : std::nullopt;
}

Check ReadCheck(const PredictionSpec& prediction, Meanings& meanings, Meanings& of_other) {
  const ClaimKey* kind = prediction.Kind();
  for (const ClaimKey& key : ClaimKeys()) {
    const Entry* entry = prediction.entries.Find(key.name);
    if (entry == nullptr || &key == kind) continue;
    if (kind == nullptr && (key.kinds & ClaimKey::kNone) == 0)
      Reject(entry->where, "{} needs a claim that it goes with; add one", key.name);
    if (kind != nullptr && (key.chooses_kind || (key.kinds & kind->kinds) == 0))
      Reject(entry->where, "{} does not go with {}; remove one of them", key.name,
             kind->name == "rate" ? "a rate" : kind->name);
  }
  try {
    Check check = CheckReader(prediction, meanings, of_other).Read(kind);
    // Judging no data at all shows the faults of the claim itself.
    JudgeCheck(check, {.curves = {Curve()}}, {}, {}, Door::kFlags);
    return check;
  } catch (const std::invalid_argument& error) {
    Reject(prediction.where, "{}", error.what());
  }
}

}  // namespace ratecheck::rates
