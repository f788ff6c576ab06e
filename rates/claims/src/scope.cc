#include "ratecheck/claims/scope.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

// Each level takes room on the stack.
constexpr std::size_t kLongestChain = 100;

Entry DefaultOf(const Key& key, const Entries& entries) {
  for (const auto& [other_key, word, value] : key.other_defaults) {
    const Entry* other = entries.Find(other_key);
    if (other != nullptr && other->text == word) return {.text = value, .is_default = true};
  }
  return {.text = key.default_value, .is_default = true};
}

// Such as "adamw" or "tail_geometric", which are likelier slips than formulas.
bool LooksLikeWord(const std::string& text) {
  return std::ranges::all_of(
      text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; });
}

}  // namespace

void Entries::Set(const std::string& name, Entry entry) {
  const auto item = std::ranges::find(items_, name, &Item::first);
  if (item == items_.end()) {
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
  for (const auto& [name, entry] : others.items_) Set(name, entry);
}

const Entry* Entries::Find(std::string_view name) const {
  const auto item = std::ranges::find(items_, name, &Item::first);
  return item == items_.end() ? nullptr : &item->second;
}

Scope::Scope(const Source& source, Entries entries, Method method, std::string where)
    : source_(source), entries_(std::move(entries)), method_(method), where_(std::move(where)) {
  for (const Key& key : source.keys) {
    if (entries_.Find(key.name) == nullptr) entries_.Set(key.name, DefaultOf(key, entries_));
  }
}

Setup Scope::MakeSetup() {
  Setup setup{&source_, {}, method_};
  for (const Key& key : source_.keys) setup.parameters[key.name] = ValueOfKey(key);
  try {
    source_.Validate(setup);
  } catch (const MissingData&) {
    throw;
  } catch (const BadData&) {
    throw;
  } catch (const InputError& error) {
    Reject(where_, "{}", error.what());
  }
  return setup;
}

double Scope::Number(const Entry& formula) {
  return Evaluate(formula, [&](const std::string& name) { return Variable(name, formula); });
}

std::vector<std::string> Scope::KnownNames() const {
  std::vector<std::string> known = Names(source_.derived);
  for (const auto& item : entries_.items()) known.push_back(item.first);
  return known;
}

const Entry* Scope::Definition(std::string_view name) const {
  const Entry* entry = entries_.Find(name);
  return entry != nullptr && entry->own && !ParseNumber(entry->text) ? entry : nullptr;
}

Parameter Scope::Value(const std::string& name) {
  if (const auto known = values_.find(name); known != values_.end()) return known->second;
  const Entry& entry = *entries_.Find(name);
  if (const auto start = std::ranges::find(resolving_, name); start != resolving_.end()) {
    Reject(entry.where, "{} depends on itself: {} -> {}", name,
           fmt::join(start, resolving_.end(), " -> "), name);
  }
  if (resolving_.size() == kLongestChain) {
    Reject(entry.where, "formulas refer to each other more than {} deep", kLongestChain);
  }
  resolving_.push_back(name);
  const Parameter value = Resolve(name, entry);
  resolving_.pop_back();
  return values_[name] = value;
}

Parameter Scope::ValueOfKey(const Key& key) {
  return entries_.Find(key.name)->own ? Resolve(key.name, DefaultOf(key, entries_))
                                      : Value(key.name);
}

Parameter Scope::Resolve(const std::string& name, const Entry& entry) {
  const Key* key = source_.FindKey(name);
  if (key == nullptr || entry.own) return Number(entry);
  const Domain domain = key->domain.For(method_);
  if (domain.any_text) return entry.text;
  if (std::ranges::count(domain.words, entry.text) > 0) return entry.text;
  if (!domain.formula.empty()) return Bind(*key, entry);
  if (!domain.TakesNumbers()) Reject(entry.where, "{}", Unknown(name, entry.text, domain.words));
  if (entry.text == "inf" && entries_.Find("inf") == nullptr)
    Reject(entry.where, "{} is inf, but must be {}", name, domain.Describe());
  const double number = Number(entry);
  if (domain.Contains(number)) return number + 0.0;  // Turns -0 into 0.
  const bool needs_rounding = domain.Contains(std::ceil(number)) && !ParseNumber(entry.text);
  Reject(entry.where, "{} is {}, but must be {}{}", name, number, domain.Describe(),
         needs_rounding ? "; use ceil, floor or round" : "");
}

std::string Scope::Bind(const Key& key, const Entry& entry) {
  // What the source derives needs the whole setup, and so this text.
  std::vector<std::string> known;
  for (const auto& item : entries_.items()) known.push_back(item.first);
  const std::string text = JoinStatements(entry.text);
  std::string bindings;
  const auto [problem, unknown_name, clashes] =
      key.domain.find_fault(text, [&](const std::string& name) -> std::optional<double> {
        if (std::ranges::count(known, name) == 0) return std::nullopt;
        const double value = Variable(name, entry);
        bindings += fmt::format("{} = {}; ", name, value);
        return value;
      });
  for (const FormulaFault::Clash& clash : clashes) {
    const Entry* hidden = entries_.Find(clash.name);
    if (hidden == nullptr || entry.is_default) continue;
    const Key* of_source = hidden->own ? nullptr : source_.FindKey(clash.name);
    if (of_source == nullptr || (clash.with_keys_too && of_source->domain.TakesNumbers()))
      Reject(entry.where, "in {}, {}", key.name, clash.problem);
  }
  if (problem.empty()) return bindings + text;
  if (!key.domain.words.empty() && LooksLikeWord(entry.text)) {
    Reject(entry.where, "{}, or {}", Unknown(key.name, entry.text, key.domain.words),
           key.domain.formula);
  }
  // A short name is near to every other short name.
  const std::string hint = unknown_name.size() > 3 ? Unknown("name", unknown_name, known) : "";
  const std::size_t guess = hint.find("; did you mean");
  Reject(entry.where, "in {}, {}{}", key.name, problem,
         guess == std::string::npos ? "" : hint.substr(guess, hint.find('?') + 1 - guess));
}

double Scope::Variable(const std::string& name, const Entry& user) {
  if (entries_.Find(name) != nullptr) {
    // A default means the key, even where the claim has taken that name for itself.
    const Key* key = user.is_default ? source_.FindKey(name) : nullptr;
    const Parameter value = key != nullptr ? ValueOfKey(*key) : Value(name);
    if (const double* number = std::get_if<double>(&value)) return *number;
    Reject(user.where, "{} is a word, so '{}' cannot use it", name, user.text);
  }
  const auto derived = std::ranges::find(source_.derived, name, &Derived::name);
  if (derived == source_.derived.end()) {
    Reject(user.where, "'{}' has the {}", user.text, Unknown("name", name, KnownNames()));
  }
  const double value = derived->value(MakeSetup());
  if (!std::isfinite(value)) {
    Reject(user.where, "{} ({}) does not exist with these parameters", name, derived->meaning);
  }
  return value;
}

}  // namespace ratecheck::rates
