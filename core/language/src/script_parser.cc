#include "ratecheck/core/script_parser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>
#include <set>

#include "script_tokens.h"

namespace ratecheck::core {
namespace {

constexpr int kDeepestNesting = 500;

struct Infix {
  std::string_view symbol;
  int precedence;
  Op op;
  bool swapped = false;
};

// A sign binds less than a power, and a power groups to the right.
constexpr int kPowerPrecedence = 6;
constexpr std::array<Infix, 13> kInfixes = {{{"||", 1, Op::kOr},
                                             {"&&", 2, Op::kAnd},
                                             {"<", 3, Op::kLess},
                                             {">", 3, Op::kLess, true},
                                             {"<=", 3, Op::kAtMost},
                                             {">=", 3, Op::kAtMost, true},
                                             {"==", 3, Op::kEqual},
                                             {"!=", 3, Op::kUnequal},
                                             {"+", 4, Op::kAdd},
                                             {"-", 4, Op::kSubtract},
                                             {"*", 5, Op::kMultiply},
                                             {"/", 5, Op::kDivide},
                                             {"^", kPowerPrecedence, Op::kPower}}};

const Infix* FindInfix(std::string_view symbol) {
  const auto* found = std::ranges::find(kInfixes, symbol, &Infix::symbol);
  return found == kInfixes.end() ? nullptr : found;
}

std::map<std::string_view, Op> FunctionsOf(const Grammar& grammar) {
  std::map<std::string_view, Op> functions = {
      {"abs", Op::kAbs},     {"sign", Op::kSign},   {"sqrt", Op::kSqrt},   {"exp", Op::kExp},
      {"ln", Op::kLn},       {"log2", Op::kLog2},   {"log10", Op::kLog10}, {"ceil", Op::kCeil},
      {"floor", Op::kFloor}, {"round", Op::kRound}, {"sin", Op::kSin},     {"cos", Op::kCos},
      {"tanh", Op::kTanh},   {"min", Op::kMin},     {"max", Op::kMax}};
  if (grammar.has_sums) functions["sum"] = Op::kSum;
  if (grammar.has_draws) functions.insert({{"normal", Op::kNormal}, {"uniform", Op::kUniform}});
  return functions;
}

class ScriptParser {
 public:
  ScriptParser(std::string_view text, const Grammar& grammar, const Constants& constants)
      : text_(text), grammar_(grammar), constants_(constants), tokens_(Tokenize(grammar.preamble)) {
    tokens_.pop_back();
    std::ranges::copy(Tokenize(text), std::back_inserter(tokens_));
    for (const Grammar::Input& input : grammar.inputs)
      values_[input.name] = builder_.Leaf(Op::kInput, input.varies);
    for (std::size_t k = 0; k < tokens_.size(); ++k) {
      if (IsAssignment(k)) assigned_.insert(tokens_[k].text);
    }
  }

  Script Parse() && {
    while (IsAssignment(next_)) {
      Assignment();
      if (!SkipSeparators() && !IsAssignment(next_) && !AtEnd()) Expected("an operator or ;");
    }
    if (grammar_.is_rule) {
      FinishRule();
    } else {
      if (AtEnd() && next_ > 0) Expected("a result after the assignments; to compare, write ==");
      script_.result = Expression();
      SkipSeparators();
      if (tokens_[next_].text == ",") Fail(tokens_[next_], "write decimals with a point");
      if (!AtEnd()) Expected("an operator");
    }
    return std::move(script_);
  }

 private:
  [[noreturn]] void Fail(const Token& token, const std::string& problem) const {
    throw FormulaError(text_, token.offset, problem);
  }

  [[noreturn]] void Expected(std::string_view what) const {
    Fail(tokens_[next_], fmt::format("expected {}", what));
  }

  [[nodiscard]] bool AtEnd() const { return tokens_[next_].kind == Token::Kind::kEnd; }

  [[nodiscard]] bool IsAssignment(std::size_t k) const {
    if (tokens_[k].kind != Token::Kind::kName) return false;
    return tokens_[k + 1].text.ends_with('=') && FindInfix(tokens_[k + 1].text) == nullptr;
  }

  bool Accept(std::string_view symbol) {
    if (tokens_[next_].text != symbol) return false;
    ++next_;
    return true;
  }

  bool SkipSeparators() {
    const std::size_t first = next_;
    while (tokens_[next_].text == ";") ++next_;
    return next_ > first;
  }

  void FinishRule() {
    const std::string& parameter = grammar_.inputs[0].name;
    if (!AtEnd()) Expected("an assignment, as in w = w - eta*g");
    if (!assigned_.contains(parameter)) Expected("an assignment to w, as in w = w - eta*g");
    script_.states.push_back({0, values_.at(parameter)});
    for (const auto& [name, before] : states_) {
      script_.states.push_back({before, values_.at(name)});
      script_.own_names.push_back({std::string(name), true, FollowsData(script_.states.back())});
    }
  }

  void Assignment() {
    const Token& name = tokens_[next_++];
    const Token& symbol = tokens_[next_++];
    if (grammar_.is_rule && (name.text == "t" || name.text == "T"))
      Fail(name, fmt::format("{} counts the steps and cannot be assigned", name.text));
    std::size_t value = Expression();
    if (symbol.text != "=") {
      value =
          builder_.Add(FindInfix(symbol.text.substr(0, 1))->op, {Name(name), value}, symbol.offset);
    }
    values_[name.text] = value;
  }

  // Gives a new node the text from the token `first` up to here.
  std::size_t Spanning(std::size_t first, std::size_t index) {
    if (Node& node = script_.nodes[index]; node.end == 0) {
      node.begin = tokens_[first].offset;
      node.end = tokens_[next_ - 1].offset + tokens_[next_ - 1].text.size();
    }
    return index;
  }

  std::size_t Expression() {
    const std::size_t first = next_;
    const std::size_t condition = Operation(1);
    const std::size_t offset = tokens_[next_].offset;
    if (!Accept("?")) return condition;
    ++depth_;
    const std::size_t yes = Expression();
    if (!Accept(":")) Expected("the : that goes with ?");
    const std::size_t no = Expression();
    --depth_;
    return Spanning(first, builder_.Add(Op::kChoose, {condition, yes, no}, offset));
  }

  std::size_t Operation(int least_precedence) {
    if (++depth_ > kDeepestNesting) Fail(tokens_[next_], "the text is nested too deeply");
    const std::size_t first = next_;
    std::size_t left = Spanning(first, Operand());
    for (const Infix* infix = FindInfix(tokens_[next_].text);
         infix != nullptr && infix->precedence >= least_precedence;
         infix = FindInfix(tokens_[next_].text)) {
      const std::size_t offset = tokens_[next_++].offset;
      std::size_t right = Operation(std::min(infix->precedence + 1, kPowerPrecedence));
      if (infix->swapped) std::swap(left, right);
      left = Spanning(first, builder_.Add(infix->op, {left, right}, offset));
    }
    --depth_;
    return left;
  }

  std::size_t Operand() {
    const Token& token = tokens_[next_];
    if (Accept("-")) return builder_.Add(Op::kNegate, {Operation(kPowerPrecedence)}, token.offset);
    if (Accept("+")) return Operation(kPowerPrecedence);
    if (Accept("(")) {
      const std::size_t inner = Expression();
      if (!Accept(")")) Expected("an operator or )");
      return inner;
    }
    if (token.kind != Token::Kind::kNumber && token.kind != Token::Kind::kName)
      Expected("a number, a name or (");
    ++next_;
    if (token.kind == Token::Kind::kNumber) return builder_.Number(token.number);
    if (Accept("(")) return Call(token);
    // Each use of a name has a place of its own.
    return grammar_.is_open ? builder_.Add(Op::kCopy, {Name(token)}) : Name(token);
  }

  std::size_t Call(const Token& name) {
    const std::map<std::string_view, Op> functions = FunctionsOf(grammar_);
    const auto function = functions.find(name.text);
    if (function == functions.end()) {
      std::vector<std::string_view> names;
      names.reserve(functions.size());
      for (const auto& known : functions) names.push_back(known.first);
      Fail(name, fmt::format("{} is no function here; use * for a product, or one of {}", name.text,
                             fmt::join(names, ", ")));
    }
    const Op op = function->second;
    if (Arity(op) == 0) {
      if (!Accept(")")) Expected(fmt::format("), since {}() takes no argument", name.text));
      return builder_.Leaf(op, kByAll);
    }
    std::size_t value = Expression();
    if (Arity(op) == 1) value = builder_.Add(op, {value}, name.offset);
    if (Arity(op) == 2 && tokens_[next_].text == ")") value = Extreme(name, op, value);
    while (Arity(op) == 2 && Accept(","))
      value = builder_.Add(op, {value, Expression()}, name.offset);
    if (!Accept(")")) Expected("an operator or )");
    return value;
  }

  // min or max of one argument goes over the coordinates, as sum does.
  std::size_t Extreme(const Token& name, Op op, std::size_t terms) {
    if (grammar_.is_open) return terms;
    if (!grammar_.has_sums)
      Fail(name, fmt::format("{} needs two or more arguments here", name.text));
    if (op == Op::kMax) return builder_.Add(Op::kLargest, {terms}, name.offset);
    const std::size_t negated = builder_.Add(Op::kNegate, {terms}, name.offset);
    return builder_.Add(Op::kNegate, {Extreme(name, Op::kMax, negated)}, name.offset);
  }

  [[nodiscard]] bool FollowsData(const Script::State& state) const {
    const std::vector<bool> needed = NeededFor(script_.nodes, {state.after});
    for (std::size_t k = 0; k < needed.size(); ++k) {
      const Node& node = script_.nodes[k];
      if (needed[k] && k != state.before && node.op == Op::kInput && node.varies == kByAll)
        return true;
    }
    return false;
  }

  std::size_t Name(const Token& name) {
    if (const auto known = values_.find(name.text); known != values_.end()) {
      const std::size_t node = known->second;
      if (node < grammar_.inputs.size() && grammar_.inputs[node].name == name.text)
        script_.own_names.push_back({std::string(name.text)});
      return node;
    }
    if (grammar_.is_rule && assigned_.contains(name.text)) {
      states_.emplace_back(name.text, builder_.Leaf(Op::kInput, kByAll));
      return values_[name.text] = states_.back().second;
    }
    const std::string word(name.text);
    std::optional<double> constant = constants_ ? constants_(word) : std::nullopt;
    if (!constant && word == "pi") constant = std::numbers::pi;
    if (!constant && grammar_.is_open)
      return values_[name.text] = script_.open_names[word] = builder_.Leaf(Op::kInput, 0);
    if (!constant) {
      std::set<std::string_view> own = assigned_;
      for (const Grammar::Input& input : grammar_.inputs) own.insert(input.name);
      own.erase("");
      throw FormulaError(
          text_, name.offset,
          fmt::format("unknown name '{}'; the text's own are {}", word, fmt::join(own, ", ")),
          word);
    }
    return values_[name.text] = builder_.Number(*constant);
  }

  std::string_view text_;
  const Grammar& grammar_;
  const Constants& constants_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  Script script_ = {std::string(text_)};
  ScriptBuilder builder_{script_, grammar_.is_open};
  std::set<std::string_view> assigned_;
  std::map<std::string_view, std::size_t> values_;
  std::vector<std::pair<std::string_view, std::size_t>> states_;
};

}  // namespace

Script ParseScript(std::string_view text, const Grammar& grammar, const Constants& constants) {
  return ScriptParser(text, grammar, constants).Parse();
}

std::optional<std::size_t> FindName(std::string_view text, std::string_view name) {
  const std::vector<Token> tokens = Tokenize(text);
  const auto found = std::ranges::find(tokens, name, &Token::text);
  return found == tokens.end() ? std::nullopt : std::optional(found->offset);
}

}  // namespace ratecheck::core
