#include "ratecheck/claims/prediction.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

class PredictionReader {
 public:
  PredictionReader(const PredictionSpec& prediction, Scopes& scopes, Scopes& other_scopes)
      : prediction_(prediction), scopes_(scopes), other_scopes_(other_scopes) {}

  // Reads the same formulas in the setting of the second curve.
  [[nodiscard]] PredictionReader ForOther() const {
    if (other_scopes_.empty()) {
      Reject(prediction_.where,
             "a comparison needs a second curve; add a table [claim.other] with its experiment or "
             "parameters");
    }
    return {prediction_, other_scopes_, scopes_};
  }

  [[nodiscard]] const Entry* Find(std::string_view key) const {
    return prediction_.entries.Find(key);
  }

  [[nodiscard]] const Entry& Required(std::string_view key) const {
    const Entry* entry = Find(key);
    if (entry == nullptr)
      Reject(prediction_.where, "this prediction lacks the key '{}'; add it", key);
    return *entry;
  }

  // Evaluated now, so that a fault shows before any simulation.
  [[nodiscard]] std::function<double(double)> BySize(const Entry& formula) const {
    std::map<double, double> values;
    for (auto& [size, scope] : scopes_) values[size] = scope.Number(formula);
    return [values](double size) { return values.at(size); };
  }

  [[nodiscard]] double Constant(std::string_view key) const {
    const Entry& formula = Required(key);
    const double value = scopes_.begin()->second.Number(formula);
    for (auto& sized : scopes_) {
      if (sized.second.Number(formula) != value) {
        Reject(formula.where, "{} must be the same at every size, and '{}' is not", key,
               formula.text);
      }
    }
    return value;
  }

  [[nodiscard]] std::optional<double> Optional(std::string_view key) const {
    if (Find(key) == nullptr) return std::nullopt;
    return Constant(key);
  }

  template <typename Choice>
  [[nodiscard]] Choice Choose(std::string_view key,
                              const std::vector<std::pair<std::string, Choice>>& choices) const {
    const Entry& entry = Required(key);
    std::vector<std::string> words;
    for (const auto& [word, choice] : choices) {
      if (word == entry.text) return choice;
      words.push_back(word);
    }
    Reject(entry.where, "{}", Unknown(key, entry.text, words));
  }

  // Nothing if the prediction keeps the default.
  [[nodiscard]] std::optional<double> Tolerance(double usual) const {
    const std::optional<double> tolerance = Optional("tolerance");
    if (tolerance > usual && Find("tolerance_reason") == nullptr) {
      Reject(Required("tolerance").where,
             "the tolerance {:g} is above the default {:g}; say why in tolerance_reason",
             *tolerance, usual);
    }
    return tolerance;
  }

 private:
  const PredictionSpec& prediction_;
  Scopes& scopes_;
  Scopes& other_scopes_;
};

Declarations ReadDeclarations(const PredictionReader& reader,
                              std::string_view clock_key = "clock") {
  Declarations declared{.quantile = reader.Optional("quantile"),
                        .levels = reader.Optional("levels")};
  if (const Entry* power = reader.Find("log_power")) {
    declared.unknown_log_power = power->text == "fit";
    if (!declared.unknown_log_power) declared.log_power = reader.Constant("log_power");
  }
  if (reader.Find("limit") != nullptr) {
    declared.limit =
        reader.Choose<Limit>("limit", {{"0", Limit::kZero}, {"infinity", Limit::kInfinity}});
  }
  if (const Entry* clock = reader.Find(clock_key)) {
    declared.clock = reader.BySize(*clock);
    declared.clock_name = clock->text;
  }
  if (const Entry* floor = reader.Find("floor")) {
    declared.unknown_floor = floor->text == "fit";
    if (!declared.unknown_floor) declared.floor = reader.Constant("floor");
  }
  return declared;
}

Claim ReadRate(const PredictionReader& reader) {
  if (const Entry& rate = reader.Required("rate"); rate.text.find('(') != std::string::npos) {
    Reject(rate.where,
           R"(give the order and the exponent apart, as in rate = "O" and exponent = -1)");
  }
  const auto order = reader.Choose<Order>(
      "rate", {{"Theta", Order::kTheta}, {"O", Order::kBigO}, {"Omega", Order::kOmega}});
  Rate rate{.order = order, .declared = ReadDeclarations(reader)};
  if (const Entry* of = reader.Find("of")) {
    for (const char* key : {"exponent", "factor", "levels"}) {
      if (reader.Find(key) != nullptr)
        Reject(of->where, "of says it all, and {} does not go with it; remove one of them", key);
    }
    if (rate.declared.unknown_floor)
      Reject(of->where, "of needs a known floor; give its value, or add a constant term");
  } else if (const Entry* entry = reader.Find("factor")) {
    if (reader.Find("exponent") != nullptr)
      Reject(entry->where, "a rate has an exponent or a factor; remove one of them");
    const double factor = reader.Constant("factor");
    if (factor <= 0 || factor == 1)
      Reject(entry->where, "factor is {:g}, but must be positive and not 1", factor);
    rate.exponent = std::log(factor);
    rate.declared.geometric = true;
  } else {
    rate.exponent = reader.Constant("exponent");
  }
  rate.tolerance = reader.Tolerance(internal::UsualTolerance(rate));
  return rate;
}

Claim ReadOrder(const PredictionReader& reader) {
  const double order = reader.Constant("order");
  if (order <= 0)
    Reject(reader.Required("order").where, "order is {:g}, but must be positive", order);
  Rate rate = OrderOfMethod(order, {.declared = ReadDeclarations(reader)});
  rate.tolerance = reader.Tolerance(internal::UsualTolerance(rate));
  return rate;
}

Claim ReadShape(const PredictionReader& reader) {
  Shape shape{reader.Choose<Form>("shape", {{"non-increasing", Form::kNonIncreasing},
                                            {"non-decreasing", Form::kNonDecreasing},
                                            {"bounded", Form::kBounded},
                                            {"plateau", Form::kPlateau},
                                            {"unimodal", Form::kUnimodal}})};
  shape.margin = reader.Tolerance(shape.margin).value_or(shape.margin);
  shape.from = reader.Optional("from").value_or(shape.from);
  shape.to = reader.Optional("to").value_or(shape.to);
  return shape;
}

Claim ReadValue(const PredictionReader& reader, const char* key, Relation relation) {
  return Value{relation, Target(reader.BySize(reader.Required(key)), reader.Required(key).text),
               reader.Tolerance(relation == Relation::kEqual ? kDefaultRelativeTolerance : 0),
               reader.Optional("absolute_tolerance").value_or(0), reader.Optional("probability")};
}

Comparison ReadComparison(const PredictionReader& reader) {
  const auto pace =
      reader.Choose<Pace>("compare", {{"faster", Pace::kFaster}, {"same-rate", Pace::kSameRate}});
  const char* other_clock = reader.Find("other_clock") != nullptr ? "other_clock" : "clock";
  return {pace, reader.Tolerance(2 * DefaultTolerance(0)), ReadDeclarations(reader),
          ReadDeclarations(reader.ForOther(), other_clock)};
}

struct Kind {
  std::string name;  // The key that makes a prediction one of this kind.
  std::vector<std::string> other_keys;
  std::function<Prediction(const PredictionReader&)> read;
};

Kind ValueKind(const char* key, Relation relation) {
  return {key, {"absolute_tolerance", "probability"}, [=](const PredictionReader& reader) {
            return ReadValue(reader, key, relation);
          }};
}

const std::vector<Kind>& Kinds() {
  static const std::vector<Kind> kinds = {
      {"rate",
       {"exponent", "factor", "of", "clock", "log_power", "floor", "limit", "levels", "quantile"},
       ReadRate},
      {"order", {"log_power", "floor", "limit", "levels", "quantile"}, ReadOrder},
      {"compare",
       {"clock", "other_clock", "log_power", "floor", "limit", "levels", "quantile"},
       ReadComparison},
      {"shape", {"from", "to"}, ReadShape},
      ValueKind("equals", Relation::kEqual),
      ValueKind("at_most", Relation::kAtMost),
      ValueKind("at_least", Relation::kAtLeast)};
  return kinds;
}

const Kind* KindOf(const PredictionSpec& prediction) {
  const auto kind = std::ranges::find_if(
      Kinds(), [&](const Kind& k) { return prediction.entries.Find(k.name) != nullptr; });
  return kind == Kinds().end() ? nullptr : &*kind;
}

// With those of any definition that is itself a sum.
std::vector<std::string> AllTermsOf(const std::string& formula, const Scope& scope) {
  std::vector<std::string> all;
  for (const std::string& term : TermsOf(formula)) {
    const Entry* defined = scope.Definition(term);
    const auto parts = defined != nullptr ? AllTermsOf(defined->text, scope) : std::vector{term};
    std::ranges::copy(parts.size() > 1 ? parts : std::vector{term}, std::back_inserter(all));
  }
  return all;
}

SumOfTerms ReadSum(const Entry& formula, Scopes& scopes) {
  SumOfTerms sum{formula.text};
  for (auto& sized : scopes) sum.values.push_back(sized.second.Number(formula));
  for (const std::string& text : AllTermsOf(formula.text, scopes.begin()->second)) {
    Term& term = sum.terms.emplace_back(Term{text});
    for (auto& [size, scope] : scopes) {
      term.values.push_back(scope.Number({text, formula.where}));
      if (term.values.back() > 0) continue;
      Reject(formula.where, "each term must be positive, and {} is {:g} at the size {:g}", text,
             term.values.back(), size);
    }
  }
  return sum;
}

std::vector<std::string> KeysOf(const Kind& kind) {
  std::vector<std::string> keys = kind.other_keys;
  keys.insert(keys.end(), {kind.name, "tolerance", "tolerance_reason"});
  return keys;
}

}  // namespace

const std::vector<std::string>& PredictionKeys() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> keys;
    for (const Kind& kind : Kinds()) {
      for (const std::string& key : KeysOf(kind)) {
        if (std::ranges::count(keys, key) == 0) keys.push_back(key);
      }
    }
    return keys;
  }();
  return all;
}

void ApplyChanges(const std::vector<PredictionSpec>& changes,
                  std::vector<PredictionSpec>& predictions) {
  for (const PredictionSpec& change : changes) {
    const auto prediction =
        std::ranges::find(predictions, change.quantity, &PredictionSpec::quantity);
    if (prediction == predictions.end()) {
      predictions.push_back(change);
    } else if (KindOf(change) != nullptr && KindOf(change) != KindOf(*prediction)) {
      *prediction = change;
    } else {
      const std::vector<std::string> forms = {"exponent", "factor", "of"};
      const auto is_given = [&](const auto& form) { return change.entries.Find(form) != nullptr; };
      for (const std::string& form : forms) {
        if (std::ranges::any_of(forms, is_given) && !is_given(form))
          prediction->entries.Remove(form);
      }
      prediction->entries.Override(change.entries);
    }
  }
}

PredictionSpec ForSolver(const PredictionSpec& prediction, bool exact) {
  PredictionSpec solved{prediction.quantity, prediction.where};
  const Kind* kind = KindOf(prediction);
  // A curve with noise cannot tell a logarithm from a power, nor meet the solver's tolerance.
  const bool has_slope = exact && kind != nullptr &&
                         (kind->name == "rate" || kind->name == "compare") &&
                         prediction.entries.Find("factor") == nullptr;
  for (const auto& [key, entry] : prediction.entries.items()) {
    const bool of_runs = key == "quantile" || key == "probability";
    const bool for_short_range = key.ends_with("clock") || key.starts_with("tolerance");
    if (!of_runs && !(has_slope && for_short_range)) solved.entries.Set(key, entry);
  }
  if (has_slope) {
    solved.entries.Set("log_power", {"fit", prediction.where});
    const int curves = kind->name == "compare" ? 2 : 1;
    solved.entries.Set("tolerance", {fmt::to_string(curves * kSolverTolerance), prediction.where});
  }
  return solved;
}

bool Check::about_single_runs() const {
  if (const auto* value = As<Value>()) return value->probability.has_value();
  if (const auto* rate = As<Rate>()) return rate->declared.quantile.has_value();
  const auto* comparison = std::get_if<Comparison>(&prediction);
  return comparison != nullptr && comparison->declared.quantile.has_value();
}

Judgement JudgePrediction(const Prediction& prediction, const Curve& curve, const Curve& other,
                          const JudgeOptions& options) {
  if (const auto* claim = std::get_if<Claim>(&prediction)) return Judge(curve, *claim, options);
  return Judge(curve, other, std::get<Comparison>(prediction), options);
}

Check MakeCheck(const PredictionSpec& prediction, Scopes& scopes, Scopes& other_scopes) {
  const Kind* kind = KindOf(prediction);
  if (kind == nullptr) {
    Reject(prediction.where, "a prediction needs one of the keys {}",
           fmt::join(Names(Kinds()), ", "));
  }
  for (const auto& [key, entry] : prediction.entries.items()) {
    if (std::ranges::count(KeysOf(*kind), key) > 0) continue;
    Reject(entry.where, "{} does not go with {}; remove one of them", key, kind->name);
  }
  const PredictionReader reader(prediction, scopes, other_scopes);
  const Entry* reason = reader.Find("tolerance_reason");
  Check check{prediction.quantity, kind->read(reader), reason == nullptr ? "" : reason->text};
  if (const Entry* of = reader.Find("of")) check.of = ReadSum(*of, scopes);
  try {
    // Judging no data at all shows the faults of the claim itself.
    std::ignore = JudgePrediction(check.prediction, {}, {}, {});
  } catch (const std::invalid_argument& error) {
    Reject(prediction.where, "{}", error.what());
  }
  return check;
}

void CheckSizesSuit(const Check& check, const Scopes& scopes, const std::string& where) {
  if (check.As<Rate>() == nullptr) return;
  Rate rate = *check.As<Rate>();
  std::vector<double> sizes;
  std::vector<double> values;
  for (const auto& sized : scopes) {
    sizes.push_back(sized.first);
    values.push_back(static_cast<double>(sizes.size()));
  }
  rate = internal::InTermsOfSize(Curve::Exact(sizes, values), rate);
  if (rate.declared.limit != Limit::kZero || rate.declared.levels) std::ranges::reverse(values);
  rate.declared.quantile.reset();
  rate.declared.floor = 0;
  const Judgement judgement = Judge(Curve::Exact(sizes, values), rate);
  if (!judgement.rate && sizes.size() >= kFewestSizes)
    Reject(where, "{}. {}", judgement.finding, judgement.advice.text);
}

}  // namespace ratecheck::rates
