// rate     := order '(' product ')' [ ['as' | ','] variable '->' ('0' | 'inf') ]
// product  := factor { ['*' | '/'] factor }
// factor   := atom [ '^' exponent ]
// atom     := '1' | variable | 'log' ['^' exponent] atom | 'sqrt' atom | '(' product ')'
// exponent := number | '(' number ['/' number] ')' | '{' number ['/' number] '}'
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ratecheck/verify/claim.h"

namespace ratecheck {
namespace {

// Far more than any rate needs, and far less than the stack holds.
constexpr int kDeepestNesting = 32;

// x^power log(x)^log_power.
struct Monomial {
  double power = 0;
  double log_power = 0;

  [[nodiscard]] Monomial Raised(double exponent) const {
    return {power * exponent, log_power * exponent};
  }
};

bool IsLetter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }

class RateParser {
 public:
  explicit RateParser(std::string_view text) : text_(text), rest_(text) {}

  Rate Parse(const RateOptions& options) {
    Rate rate{.order = ReadOrder(), .tolerance = options.tolerance, .declared = options.declared};
    Expect("(");
    const Monomial law = ReadProduct();
    Expect(")");
    if (!AtEnd()) ReadLimit(rate.declared);
    if (!AtEnd()) Fail("expected the end");
    if (!std::isfinite(law.power + law.log_power)) Fail("the exponent is not finite");
    if (law.log_power != 0) {
      if (rate.declared.log_power != 0) Fail("the logarithm is declared in the options too");
      rate.declared.log_power = law.log_power;
    }
    rate.exponent = law.power + 0.0;  // Turns -0 into 0.
    rate.variable = variable_;
    return rate;
  }

 private:
  [[noreturn]] void Fail(std::string_view problem) const {
    throw std::invalid_argument(fmt::format(
        R"(cannot read the rate "{}" at character {}: {}. Rates look like Theta(n^-0.5), )"
        "O(1/sqrt(n)), Omega(n log n) or Theta(h^4) as h -> 0",
        text_, text_.size() - rest_.size() + 1, problem));
  }

  bool AtEnd() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
      rest_.remove_prefix(1);
    }
    return rest_.empty();
  }

  bool Accept(std::initializer_list<std::string_view> spellings) {
    if (AtEnd()) return false;
    const auto* found = std::ranges::find_if(
        spellings, [&](std::string_view spelling) { return rest_.starts_with(spelling); });
    if (found == spellings.end()) return false;
    rest_.remove_prefix(found->size());
    return true;
  }

  void Expect(std::string_view token) {
    if (!Accept({token})) Fail(fmt::format("expected '{}'", token));
  }

  Order ReadOrder() {
    if (Accept({"Theta", "theta", "Θ"})) return Order::kTheta;
    if (Accept({"Omega", "omega", "Ω"})) return Order::kOmega;
    if (Accept({"O"})) return Order::kBigO;
    Fail("expected Theta, O or Omega");
  }

  void ReadLimit(Declarations& declared) {
    Accept({","});
    Accept({"as "});
    UseVariable(ReadName());
    if (!Accept({"->", "→"})) Fail("expected '->'");
    if (Accept({"0"})) {
      declared.limit = Limit::kZero;
    } else if (!Accept({"infinity", "inf", "∞"})) {
      Fail("expected 0 or inf");
    } else if (declared.limit == Limit::kZero) {
      Fail("the options declare the limit 0");
    } else {
      declared.limit = Limit::kInfinity;
    }
  }

  std::string_view ReadName() {
    if (AtEnd() || !IsLetter(rest_.front())) Fail("expected a variable, such as n");
    std::size_t length = 1;
    while (length < rest_.size() && IsLetter(rest_[length])) ++length;
    const std::string_view name = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return name;
  }

  void UseVariable(std::string_view name) {
    // Otherwise "nlogn" would be read, in silence, as a variable to the first power.
    if (name.find("log") != std::string_view::npos || name.find("sqrt") != std::string_view::npos ||
        name == "exp" || name == "nlgn" || name == "nlnn") {
      Fail(fmt::format("'{}' is no variable; separate the factors, as in n log n", name));
    }
    if (!variable_.empty() && variable_ != name) {
      Fail(fmt::format("a rate has one variable, and this has both {} and {}", variable_, name));
    }
    variable_ = name;
  }

  double ReadNumber() {
    const bool negative = Accept({"-", "−"});
    if (!negative) Accept({"+"});
    double number = 0;
    if (AtEnd() || (!IsDigit(rest_.front()) && rest_.front() != '.')) Fail("expected a number");
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) Fail("expected a finite number");
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return negative ? -number : number;
  }

  // 1 if there is none.
  double ReadExponent() {
    if (!Accept({"^", "**"})) return 1;
    const double sign = Accept({"-", "−"}) ? -1 : 1;
    const bool round = Accept({"("});
    if (!round && !Accept({"{"})) return sign * ReadNumber();
    double exponent = sign * ReadNumber();
    if (Accept({"/"})) exponent /= ReadNumber();
    Expect(round ? ")" : "}");
    return exponent;
  }

  Monomial ReadAtom() {
    if (++depth_ > kDeepestNesting) Fail("it is nested too deeply");
    const Monomial atom = ReadNestedAtom();
    --depth_;
    return atom;
  }

  Monomial ReadNestedAtom() {
    if (Accept({"("})) {
      const Monomial product = ReadProduct();
      Expect(")");
      return product;
    }
    if (!AtEnd() && IsDigit(rest_.front())) {
      if (ReadNumber() == 1) return {};
      Fail(
          "a rate has only powers and logarithms of its variable, without constants; write a "
          "fraction in an exponent as n^(-1/2)");
    }
    const std::string_view name = ReadName();
    if (name == "sqrt") return ReadAtom().Raised(0.5);
    if (name == "log" || name == "ln" || name == "lg") {
      const double exponent = ReadExponent();
      const bool bracketed = !AtEnd() && rest_.front() == '(';
      const Monomial argument = ReadAtom();
      if (argument.power == 0 || argument.log_power != 0) {
        Fail("only the logarithm of a power can be declared");
      }
      if (!bracketed && !AtEnd() && rest_.front() == '^') Fail("write log(n)^2 or log^2 n");
      return {.log_power = exponent};
    }
    UseVariable(name);
    return {.power = 1};
  }

  Monomial ReadProduct() {
    Monomial product;
    for (double sign = 1;;) {
      const Monomial atom = ReadAtom();
      const Monomial factor = atom.Raised(sign * ReadExponent());
      product = {product.power + factor.power, product.log_power + factor.log_power};
      if (AtEnd() || rest_.front() == ')') return product;
      if (Accept({"+", "-"})) Fail("a rate is a single term; keep the one that dominates");
      if (Accept({"/"})) {
        sign = -1;
      } else if (Accept({"*", "·"}) || sign > 0) {
        sign = 1;
      } else {
        Fail("it is unclear whether this factor divides too; add brackets");
      }
    }
  }

  std::string_view text_;
  std::string_view rest_;
  std::string variable_;
  int depth_ = 0;
};

}  // namespace

Rate ParseRate(std::string_view text, const RateOptions& options) {
  return RateParser(text).Parse(options);
}

}  // namespace ratecheck
