// The names that a claim gives to things of its own. They win over the names of its source.
#include <algorithm>
#include <cctype>

#include "ratecheck/core/script_parser.h"
#include "ratecheck/input/errors.h"
#include "spec_reader.h"

namespace ratecheck::rates {
namespace {

// Every definition and every other formula of a claim.
class FormulaList {
 public:
  void Add(const ClaimSpec& spec) {
    source_ = spec.source;
    std::vector<Layer> layers = {spec.base, spec.control_changes};
    for (const auto& budget : spec.budgets) layers.push_back(budget.second.changes);
    if (spec.solver) layers.push_back(spec.solver->changes);
    for (const Layer& layer : layers) {
      Add(layer.values);
      for (const PredictionSpec& prediction : layer.predictions) Add(prediction.entries);
    }
    for (const Entry& assumption : spec.assumptions) Add("", assumption);
    for (const Entries& entries :
         {spec.ceilings, spec.observed, spec.other.value_or(OtherCurve()).parameters})
      Add(entries);
    Add(spec.search);
    if (!spec.figure) return;
    Add(spec.figure->phases);
    Add("", spec.figure->predicted.value_or(Entry()));
    for (const CurveSpec& curve : spec.figure->curves) {
      Add("", curve.y);
      Add(curve.changes.parameters);
      Add(curve.search);
    }
  }

  [[nodiscard]] const std::vector<Entries::Item>& items() const { return items_; }

 private:
  void Add(const std::string& name, const Entry& entry) {
    // As in optimizer = "momentum".
    const Key* key = entry.own ? nullptr : source_->FindKey(name);
    const bool is_word = key != nullptr && Contains(key->domain.words, entry.text);
    if (!is_word && name != "tolerance_reason") items_.emplace_back(name, entry);
  }

  void Add(const Entries& entries) {
    for (const auto& [name, entry] : entries.items()) Add(name, entry);
  }

  void Add(const std::optional<SearchSpec>& search) {
    if (!search) return;
    Add("", search->goal);
    for (const SearchedKey& key : search->keys) {
      for (const Entry& entry : {key.from, key.to, key.count}) Add("", entry);
      for (const Entry& entry : key.listed) Add(key.name, entry);
    }
  }

  const Source* source_ = nullptr;
  std::vector<Entries::Item> items_;
};

}  // namespace

bool Mentions(const Entry& text, const std::string& name) {
  try {
    return core::FindName(text.text, name).has_value();
  } catch (const core::FormulaError&) {
    return false;  // It is a path or a sentence, or its fault shows once it is evaluated.
  }
}

void CheckOwnName(const std::string& name, const std::string& where) {
  const auto letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, letter) || (name[0] >= '0' && name[0] <= '9'))
    Reject(where, "'{}' is no name for a formula to use; take letters, digits and _", name);
  if (name == "pi") Reject(where, "pi already has a meaning in formulas; choose another name");
}

void CheckDefinitionsAreUsed(const ClaimSpec& spec, const std::vector<ClaimSpec>& controls) {
  FormulaList formulas;
  formulas.Add(spec);
  for (const ClaimSpec& control : controls) formulas.Add(control);
  for (const auto& [name, entry] : formulas.items()) {
    const auto uses_it = [&name = name](const Entries::Item& item) {
      return Mentions(item.second, name);
    };
    if (entry.own && spec.source->FindKey(name) != nullptr &&
        std::ranges::none_of(formulas.items(), uses_it)) {
      Reject(entry.where,
             "no formula uses this {0}, and the key {0} would keep its default; move it to the "
             "parameters",
             name);
    }
  }
}

}  // namespace ratecheck::rates
