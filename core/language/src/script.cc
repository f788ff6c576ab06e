#include "ratecheck/core/script.h"

#include <bit>

namespace ratecheck::core {

std::vector<bool> Script::Needed() const {
  std::vector<std::size_t> wanted(states.empty() ? 1 : 0, result);
  std::ranges::transform(states, std::back_inserter(wanted), &State::after);
  return NeededFor(nodes, wanted);
}

std::vector<bool> NeededFor(const std::vector<Node>& nodes,
                            const std::vector<std::size_t>& wanted) {
  std::vector<bool> needed(nodes.size());
  for (const std::size_t k : wanted) needed[k] = true;
  for (std::size_t k = nodes.size(); k-- > 0;) {
    if (!needed[k]) continue;
    for (const std::size_t operand : nodes[k].used()) needed[operand] = true;
  }
  return needed;
}

void EvaluateAtEachCoordinate(const Script& script, std::span<std::vector<double>> values) {
  for (std::size_t k = 0; k < script.nodes.size(); ++k) {
    for (std::vector<double>& coordinate : values) Evaluate<double>(script, k, coordinate);
    if (!IsReduction(script.nodes[k].op) || values.empty()) continue;
    const Op join = script.nodes[k].op == Op::kSum ? Op::kAdd : Op::kMax;
    double total = values[0][k];
    for (const std::vector<double>& coordinate : values.subspan(1))
      total = Apply(join, total, coordinate[k], 0.0);
    for (std::vector<double>& coordinate : values) coordinate[k] = total;
  }
}

std::size_t ScriptBuilder::Number(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto [known, is_new] =
      known_.try_emplace({Op::kNumber, {bits >> 32, bits & 0xffffffff}}, nodes_.size());
  if (!is_new && !as_written_) return known->second;
  nodes_.push_back({.number = value});
  return nodes_.size() - 1;
}

std::size_t ScriptBuilder::Leaf(Op op, unsigned varies) {
  nodes_.push_back({.op = op, .varies = varies});
  return nodes_.size() - 1;
}

std::size_t ScriptBuilder::Add(Op op, std::array<std::size_t, 3> operands, std::size_t offset) {
  if (as_written_) {
    nodes_.push_back({.op = op, .operands = operands, .offset = offset});
    return nodes_.size() - 1;
  }
  const auto [a, b, c] = operands;
  const auto is_number = [&](std::size_t k) { return nodes_[k].op == Op::kNumber; };
  if (!IsReduction(op) && std::ranges::all_of(std::span(operands).first(Arity(op)), is_number))
    return Number(Apply(op, nodes_[a].number, nodes_[b].number, nodes_[c].number));
  if (op == Op::kChoose && is_number(a)) return nodes_[a].number != 0 ? b : c;

  if (op == Op::kPower && is_number(b)) return Power(a, b, offset);
  // A quotient is slow.
  if (op == Op::kDivide && (nodes_[a].varies & kByReplicate) != 0 &&
      (nodes_[b].varies & kByCoordinate) == 0) {
    return Add(Op::kMultiply, {a, Add(Op::kDivide, {Number(1), b}, offset)}, offset);
  }
  // Factors that all coordinates and replicates share go outside, and are multiplied once a step.
  if (const auto scaled = AsScaled(op == Op::kMultiply && IsScalar(a) ? b : a)) {
    const auto [factor, rest] = *scaled;
    if (op == Op::kDivide)
      return Intern(Op::kMultiply, {factor, Intern(op, {rest, b}, offset)}, offset);
    if (op == Op::kMultiply && (IsScalar(a) || IsScalar(b)))
      return Intern(op, {Add(op, {factor, IsScalar(a) ? a : b}, offset), rest}, offset);
  }
  return Intern(op, operands, offset);
}

// Vectors have no instruction for a power.
std::size_t ScriptBuilder::Power(std::size_t base, std::size_t exponent, std::size_t offset) {
  const double power = nodes_[exponent].number;
  if (power == 0.5) return Intern(Op::kSqrt, {base}, offset);
  if (power < 1 || power > 8 || power != std::floor(power))
    return Intern(Op::kPower, {base, exponent}, offset);
  std::size_t product = base;
  for (int k = 1; k < power; ++k) product = Intern(Op::kMultiply, {product, base}, offset);
  return product;
}

std::optional<std::pair<std::size_t, std::size_t>> ScriptBuilder::AsScaled(std::size_t k) const {
  const auto [a, b, unused] = nodes_[k].operands;
  if (nodes_[k].op != Op::kMultiply || (nodes_[k].varies & kByReplicate) == 0) return std::nullopt;
  if (IsScalar(a)) return std::pair(a, b);
  if (IsScalar(b)) return std::pair(b, a);
  return std::nullopt;
}

std::size_t ScriptBuilder::Intern(Op op, std::array<std::size_t, 3> operands, std::size_t offset) {
  if ((op == Op::kAdd || op == Op::kMultiply) && operands[0] > operands[1])
    std::swap(operands[0], operands[1]);
  const auto [known, is_new] = known_.try_emplace({op, operands}, nodes_.size());
  if (!is_new) return known->second;
  Node node{.op = op, .operands = operands, .offset = offset};
  for (const std::size_t operand : node.used()) node.varies |= nodes_[operand].varies;
  if (IsReduction(op)) node.varies = kByStep | kByReplicate;
  nodes_.push_back(node);
  return known->second;
}

}  // namespace ratecheck::core
