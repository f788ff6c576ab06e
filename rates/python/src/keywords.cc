#include "keywords.h"

#include <fmt/ranges.h>
#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <set>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

namespace py = pybind11;

// Remembers which keywords were asked for, so that no other passes in silence.
class Keywords {
 public:
  explicit Keywords(const py::dict& given) : given_(given) {}

  [[nodiscard]] bool Has(const char* key) const {
    return given_.contains(key) && !given_[key].is_none();
  }

  template <typename Value>
  std::optional<Value> Get(const char* key, const char* kind = "a number") {
    asked_.insert(key);
    if (!Has(key)) return std::nullopt;
    try {
      return given_[key].cast<Value>();
    } catch (const py::cast_error&) {
      Reject("", "{} is {}, but must be {}", key, std::string(py::repr(given_[key])), kind);
    }
  }

  std::string Text(const char* key, const char* usual = "") {
    return Get<std::string>(key, "text").value_or(usual);
  }

  std::vector<std::string> Texts(const char* key) {
    if (Has(key) && py::isinstance<py::str>(given_[key])) return {Text(key)};
    return Get<std::vector<std::string>>(key, "text, or a list of texts")
        .value_or(std::vector<std::string>());
  }

  template <typename Choice>
  Choice Choose(const char* key, const std::vector<std::pair<std::string, Choice>>& choices) {
    asked_.insert(key);
    const std::string chosen = py::str(given_[key]);
    std::vector<std::string> words;
    for (const auto& [word, choice] : choices) {
      if (word == chosen) return choice;
      words.push_back(word);
    }
    Reject("", "{}", Unknown(key, chosen, words));
  }

  // A number, or "fit" for one that is unknown.
  void NumberOrFit(const char* key, double& number, bool& unknown) {
    asked_.insert(key);
    unknown = Has(key) && std::string(py::str(given_[key])) == "fit";
    if (!unknown) number = Get<double>(key, "a number, or \"fit\"").value_or(0);
  }

  Target TargetOf(const char* key) {
    if (py::isinstance<py::function>(given_[key]))
      return {*Get<std::function<double(double)>>(key)};
    return *Get<double>(key, "a number, or a function of the size");
  }

  void RejectOthers() const {
    for (const auto& [key, value] : given_) {
      if (value.is_none() || asked_.contains(py::str(key))) continue;
      Reject("", "for this kind of claim, {}",
             Unknown("keyword", std::string(py::str(key)), {asked_.begin(), asked_.end()}));
    }
  }

 private:
  const py::dict& given_;
  std::set<std::string> asked_;
};

Declarations DeclarationsOf(Keywords& keywords) {
  Declarations declared{
      .clock = keywords.Get<std::function<double(double)>>("clock", "a function of the size")
                   .value_or(nullptr),
      .quantile = keywords.Get<double>("quantile"),
      .levels = keywords.Get<double>("levels")};
  keywords.NumberOrFit("floor", declared.floor, declared.unknown_floor);
  keywords.NumberOrFit("log_power", declared.log_power, declared.unknown_log_power);
  if (keywords.Has("limit")) {
    declared.limit = keywords.Choose<Limit>("limit", {{"0", Limit::kZero},
                                                      {"0.0", Limit::kZero},
                                                      {"infinity", Limit::kInfinity},
                                                      {"inf", Limit::kInfinity}});
  }
  return declared;
}

Claim ShapeOf(Keywords& keywords) {
  Shape shape{keywords.Choose<Form>("shape", {{"non-increasing", Form::kNonIncreasing},
                                              {"non-decreasing", Form::kNonDecreasing},
                                              {"bounded", Form::kBounded},
                                              {"plateau", Form::kPlateau},
                                              {"unimodal", Form::kUnimodal}})};
  shape.margin = keywords.Get<double>("tolerance").value_or(shape.margin);
  shape.from = keywords.Get<double>("from_").value_or(shape.from);
  shape.to = keywords.Get<double>("to").value_or(shape.to);
  return shape;
}

Claim ValueOf(Keywords& keywords, const std::string& key) {
  Relation relation = key == "at_most" ? Relation::kAtMost : Relation::kAtLeast;
  if (key == "equals") relation = Relation::kEqual;
  return Value{relation, keywords.TargetOf(key.c_str()), keywords.Get<double>("tolerance"),
               keywords.Get<double>("absolute_tolerance").value_or(0),
               keywords.Get<double>("probability")};
}

CurveRequest RequestOf(Keywords& keywords) {
  CurveRequest request{.files = keywords.Texts("files"),
                       .x = keywords.Text("x"),
                       .y = keywords.Texts("y"),
                       .seed_column = keywords.Text("seed_column"),
                       .stderr_column = keywords.Text("stderr_column"),
                       .groups = keywords.Texts("group"),
                       .conditions = keywords.Texts("where"),
                       .repeats = ParseRepeats(keywords.Text("repeats", "auto"), "repeats"),
                       .wide = ParseWide(keywords.Text("wide", "auto"), "wide"),
                       .decimal = ParseDecimal(keywords.Text("decimal", "auto"), "decimal")};
  request.from = keywords.Get<double>("from_").value_or(request.from);
  request.to = keywords.Get<double>("to").value_or(request.to);
  return request;
}

}  // namespace

Asked ReadKeywords(const py::dict& keywords) {
  Keywords given(keywords);
  std::vector<std::string> kinds = {"expect",  "order",    "shape",  "equals",
                                    "at_most", "at_least", "compare"};
  std::erase_if(kinds, [&](const std::string& kind) { return !given.Has(kind.c_str()); });
  if (kinds.size() > 1) Reject("", "{} are separate claims; keep one", fmt::join(kinds, " and "));
  const std::string kind = kinds.empty() ? "expect" : kinds[0];

  Asked asked{{.request = RequestOf(given)}, {}};
  FitOptions& options = asked.options;
  options.allowed_divergence = given.Get<double>("allow_diverged").value_or(0);
  options.request.non_finite_diverged = options.allowed_divergence > 0;
  if (kind == "expect" || kind == "order") {
    options.expect = given.Get<std::string>("expect", "text such as \"Theta(n^-0.5)\"");
    options.order = given.Get<double>("order");
    options.tolerance = given.Get<double>("tolerance");
    options.declared = DeclarationsOf(given);
  } else if (kind == "compare") {
    asked.other_claim = Comparison{
        given.Choose<Pace>("compare", {{"faster", Pace::kFaster}, {"same-rate", Pace::kSameRate}}),
        given.Get<double>("tolerance"), DeclarationsOf(given)};
    options.request.values = ValuesFor(std::get<Comparison>(*asked.other_claim).declared);
  } else if (kind == "shape") {
    asked.other_claim = ShapeOf(given);
  } else {
    asked.other_claim = ValueOf(given, kind);
    options.request.values.of_one_sign = false;
  }
  given.RejectOthers();
  return asked;
}

}  // namespace ratecheck::rates
