#include "ratecheck/formulas/formula.h"

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

// A NaN in any place stays.
template <typename Before>
double Extreme(const double* x, int count) {
  return std::accumulate(
      x, x + count, *x, [](double a, double b) { return Before()(b, a) || std::isnan(b) ? b : a; });
}

// Our own list, so that a claim file means the same with every version of muparser. There is no
// "log": readers disagree on its base.
void DefineFunctions(mu::Parser& parser) {
  const std::map<std::string, double (*)(double)> of_one_number = {
      {"abs", ::fabs},    {"sqrt", ::sqrt}, {"exp", ::exp},     {"ln", ::log},     {"log2", ::log2},
      {"log10", ::log10}, {"ceil", ::ceil}, {"floor", ::floor}, {"round", ::round}};
  parser.ClearFun();
  for (const auto& [name, function] : of_one_number) parser.DefineFun(name, function);
  parser.DefineFun("min", Extreme<std::less<>>);
  parser.DefineFun("max", Extreme<std::greater<>>);
  // Its optimizer would cut the operands of && and || to whole numbers.
  parser.EnableOptimizer(false);
}

// Making a parser costs far more than a formula does, so each thread has one. It is valid until the
// next call.
mu::Parser& ParserFor(const std::string& text) {
  thread_local mu::Parser parser;
  thread_local bool has_functions = false;
  if (!std::exchange(has_functions, true)) DefineFunctions(parser);
  parser.ClearConst();
  parser.DefineConst("pi", std::numbers::pi);
  parser.SetExpr(text);
  return parser;
}

void CheckSize(const Entry& formula) {
  constexpr std::size_t kLongest = 4000;
  constexpr int kDeepest = 64;
  if (formula.text.size() > kLongest)
    Reject(formula.where,
           "the formula is longer than the limit of {} bytes; name its parts in define", kLongest);
  int depth = 0;
  for (const char c : formula.text) {
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (depth > kDeepest)
      Reject(formula.where,
             "the formula is nested deeper than the limit of {} brackets; name its parts in define",
             kDeepest);
  }
}

// As "2^" and "1e" do.
bool AwaitsASign(std::string_view text) {
  if (text.empty() || std::string_view("+-*/^").find(text.back()) != kNone) return true;
  const std::string word(text.substr(text.find_last_of("+-*/^ ") + 1));
  return !ParseNumber(word) && ParseNumber(word + "+1");
}

std::vector<std::string_view> SplitAt(std::string_view text, std::string_view symbol) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  for (const std::size_t place : FindOutsideBrackets(text, symbol)) {
    const std::string_view part = Trim(text.substr(start, place - start));
    if (AwaitsASign(part)) continue;
    parts.push_back(part);
    start = place + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

}  // namespace

double Compute(const Entry& formula, const std::function<double(const std::string&)>& variable) {
  if (const std::optional<double> number = ParseNumber(formula.text)) return *number;
  CheckSize(formula);
  double value = 0;
  try {
    std::vector<std::pair<std::string, double>> named;
    for (const auto& used : ParserFor(formula.text).GetUsedVar()) named.emplace_back(used.first, 0);
    for (auto& [name, number] : named) number = variable(name);
    mu::Parser& parser = ParserFor(formula.text);
    // As constants, so that "a = 1" is an error and not an assignment.
    for (const auto& [name, number] : named) parser.DefineConst(name, number);
    value = parser.Eval();
    // muparser would read 0,5 as two results and return the 5.
    if (parser.GetNumResults() > 1) {
      Reject(formula.where, "'{}' has a comma; write decimals with a point", formula.text);
    }
  } catch (const mu::Parser::exception_type& error) {
    Reject(formula.where,
           "cannot read the formula '{}': {}. Write products with * and powers with ^; the "
           "functions are abs, sqrt, exp, ln, log2, log10, ceil, floor, round, min and max",
           formula.text, error.GetMsg());
  }
  return value;
}

double Evaluate(const Entry& formula, const std::function<double(const std::string&)>& variable) {
  const double value = Compute(formula, variable);
  if (!std::isfinite(value)) {
    Reject(formula.where, "'{}' is not a finite number with these values", formula.text);
  }
  return value;
}

std::vector<std::string> UsedNames(const Entry& formula) {
  std::vector<std::string> names;
  Compute(formula, [&](const std::string& name) {
    names.push_back(name);
    return 1.0;
  });
  return names;
}

std::vector<std::size_t> FindOutsideBrackets(std::string_view text, std::string_view symbols) {
  std::vector<std::size_t> places;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    if (depth == 0 && symbols.find(text[i]) != kNone) places.push_back(i);
  }
  return places;
}

std::vector<std::string> TermsOf(std::string_view formula) {
  formula = Trim(formula);
  if (!FindOutsideBrackets(formula, "<>=&|?").empty()) return {std::string(formula)};
  std::vector<std::string_view> parts = SplitAt(formula, "+");
  const std::size_t open = formula.find('(');
  const bool is_one_call =
      parts.size() == 1 && FindOutsideBrackets(formula, ")").size() == 1 && formula.ends_with(')');
  if (is_one_call && (open == 0 || Trim(formula.substr(0, open)) == "max")) {
    parts = SplitAt(formula.substr(open + 1, formula.size() - open - 2), ",");
  } else if (parts.size() == 1) {
    return {std::string(formula)};
  }
  std::vector<std::string> terms;
  for (const std::string_view part : parts)
    std::ranges::copy(TermsOf(part), std::back_inserter(terms));
  return terms;
}

}  // namespace ratecheck::rates
