// A formula or a rule as a graph of operations. The plain interpreter, the vector machine and the
// solver all read this one form.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ratecheck/core/formula.h"

namespace ratecheck::core {

// In order of the number of operands.
enum class Op : std::uint8_t {
  kNumber,
  kInput,
  kNormal,
  kUniform,
  kSum,
  kLargest,
  kCopy,
  kNegate,
  kAbs,
  kSign,
  kSqrt,
  kExp,
  kLn,
  kLog2,
  kLog10,
  kCeil,
  kFloor,
  kRound,
  kSin,
  kCos,
  kTanh,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPower,
  kMin,
  kMax,
  kLess,
  kAtMost,
  kEqual,
  kUnequal,
  kAnd,
  kOr,
  kChoose,
};

constexpr std::size_t Arity(Op op) {
  if (op < Op::kSum) return 0;
  if (op < Op::kAdd) return 1;
  return op < Op::kChoose ? 2 : 3;
}

// Over the coordinates.
constexpr bool IsReduction(Op op) { return op == Op::kSum || op == Op::kLargest; }

// What a value changes with, as bits.
inline constexpr unsigned kByStep = 1;
inline constexpr unsigned kByCoordinate = 2;
inline constexpr unsigned kByReplicate = 4;
inline constexpr unsigned kByAll = kByStep | kByCoordinate | kByReplicate;

struct Node {
  Op op = Op::kNumber;
  std::array<std::size_t, 3> operands = {};  // Earlier nodes.
  double number = 0;
  unsigned varies = 0;
  // In the text: the operator or function, and all of the part that the node stands for.
  std::size_t offset = 0;
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool IsScalar() const { return (varies & ~kByStep) == 0; }
  [[nodiscard]] std::span<const std::size_t> used() const { return {operands.data(), Arity(op)}; }
};

// Which nodes are needed for those that are `wanted`.
std::vector<bool> NeededFor(const std::vector<Node>& nodes, const std::vector<std::size_t>& wanted);

// As "column 5", or "column 5 of line 2".
std::string PlaceIn(std::string_view text, std::size_t offset);

struct Script {
  // A value that lasts from one step to the next.
  struct State {
    std::size_t before;
    std::size_t after;
  };

  std::string text = {};
  std::vector<Node> nodes = {};    // The grammar's inputs come first, in its order.
  std::vector<State> states = {};  // Those of a rule, with w first.
  std::size_t result = 0;          // Of a formula.
  std::vector<OwnName> own_names = {};
  std::map<std::string, std::size_t> open_names = {};  // See Grammar::is_open.

  // Which nodes the states or the result need.
  [[nodiscard]] std::vector<bool> Needed() const;
};

// Adds nodes. Unless they are to stay `as_written`, it folds constants, and gives an operation that
// it has seen the same node again.
class ScriptBuilder {
 public:
  ScriptBuilder(Script& script, bool as_written) : nodes_(script.nodes), as_written_(as_written) {}

  std::size_t Number(double value);
  std::size_t Leaf(Op op, unsigned varies);
  std::size_t Add(Op op, std::array<std::size_t, 3> operands, std::size_t offset = 0);

 private:
  [[nodiscard]] bool IsScalar(std::size_t k) const { return nodes_[k].IsScalar(); }
  // A scalar factor and the rest.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> AsScaled(std::size_t k) const;
  std::size_t Power(std::size_t base, std::size_t exponent, std::size_t offset);
  std::size_t Intern(Op op, std::array<std::size_t, 3> operands, std::size_t offset);

  std::vector<Node>& nodes_;
  bool as_written_;
  std::map<std::pair<Op, std::array<std::size_t, 3>>, std::size_t> known_;
};

// Every operation but the leaves and the reductions. min and max keep a NaN on either side.
template <typename Real>
Real Apply(Op op, Real a, Real b, Real c) {
  const auto truth = [](bool holds) { return static_cast<Real>(holds); };
  // clang-format off
  switch (op) {
    case Op::kNegate: return -a;
    case Op::kAbs: return std::abs(a);
    case Op::kSign: return a == 0 || std::isnan(a) ? a : std::copysign(Real{1}, a);
    case Op::kSqrt: return std::sqrt(a);
    case Op::kExp: return std::exp(a);
    case Op::kLn: return std::log(a);
    case Op::kLog2: return std::log2(a);
    case Op::kLog10: return std::log10(a);
    case Op::kCeil: return std::ceil(a);
    case Op::kFloor: return std::floor(a);
    case Op::kRound: return std::round(a);
    case Op::kSin: return std::sin(a);
    case Op::kCos: return std::cos(a);
    case Op::kTanh: return std::tanh(a);
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    case Op::kPower: return std::pow(a, b);
    case Op::kMin: return b < a || std::isnan(b) ? b : a;
    case Op::kMax: return b > a || std::isnan(b) ? b : a;
    case Op::kLess: return truth(a < b);
    case Op::kAtMost: return truth(a <= b);
    case Op::kEqual: return truth(a == b);
    case Op::kUnequal: return truth(a != b);
    case Op::kAnd: return truth(a != 0 && b != 0);
    case Op::kOr: return truth(a != 0 || b != 0);
    case Op::kChoose: return a != 0 ? b : c;
    default: return a;
  }
  // clang-format on
}

// Gives one node its value from those of earlier ones. An input keeps the value that it has.
template <typename Real>
void Evaluate(const Script& script, std::size_t index, std::span<Real> values) {
  const Node& node = script.nodes[index];
  if (node.op == Op::kNumber) values[index] = node.number;
  if (Arity(node.op) == 0) return;
  const auto [a, b, c] = node.operands;
  values[index] = Apply(node.op, values[a], values[b], values[c]);
}

// All nodes, reductions too. `values` go by coordinate and then by node.
void EvaluateAtEachCoordinate(const Script& script, std::span<std::vector<double>> values);

// A number that changes where the node has a jump or a corner.
template <typename Real>
double BranchOf(const Node& node, std::span<const Real> values) {
  const Real a = values[node.operands[0]];
  if (node.op == Op::kAbs || node.op == Op::kSign) return a > 0 ? 1 : 0;
  if (node.op >= Op::kCeil && node.op <= Op::kRound)
    return static_cast<double>(Apply<Real>(node.op, a, 0, 0));
  if (node.op < Op::kMin || node.op > Op::kUnequal) return 0;
  return static_cast<double>(Apply<Real>(Op::kSign, a - values[node.operands[1]], 0, 0));
}

}  // namespace ratecheck::core
