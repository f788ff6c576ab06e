#include "ratecheck/predictions/entry.h"

#include <cmath>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {

core::Expression ExpressionOf(const Entry& formula) {
  try {
    return core::Expression(formula.text);
  } catch (const core::FormulaError& error) {
    Reject(formula.where, "cannot read the formula '{:.80}': {}", formula.text, error.what());
  }
}

double Evaluate(const core::Expression& formula, const std::string& where,
                const std::function<double(const std::string&)>& value_of) {
  const double value = formula(value_of);
  if (std::isfinite(value)) return value;
  Reject(where, "'{}' is not a finite number with these values", formula.text());
}

void Entries::Set(const std::string& name, Entry entry) {
  auto* item = FindIn(items_, name, &Item::first);
  if (item == nullptr) {
    items_.emplace_back(name, std::move(entry));
  } else {
    entry.own = entry.own || item->second.own;
    item->second = std::move(entry);
  }
}

void Entries::Remove(const std::string& name) {
  std::erase_if(items_, [&](const Item& item) { return item.first == name; });
}

void Entries::Override(const Entries& others) {
  for (const auto& [name, entry] : others.items_) {
    if (const Entry* earlier = Find(name); earlier != nullptr && earlier->own != entry.own)
      Reject(entry.where, "{} is both a parameter and a definition; rename the definition", name);
    Set(name, entry);
  }
}

const Entry* Entries::Find(std::string_view name) const {
  const auto* item = FindIn(items_, name, &Item::first);
  return item == nullptr ? nullptr : &item->second;
}

}  // namespace ratecheck::rates
