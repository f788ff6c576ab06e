#include "vector_program.h"

#include "ratecheck/core/rule.h"

#include <algorithm>
#include <set>
#include <utility>

namespace ratecheck::core {
namespace {

class VectorCompiler {
 public:
  explicit VectorCompiler(VectorProgram& program) : program_(program) {}

  void Compile() {
    SeparateOutputs();
    Survey();
    program_.stages.resize(std::ranges::max(level_) + 1);
    for (std::size_t level = 0; level < program_.stages.size(); ++level) EmitStage(level);
    for (const Script::State& state : script_.states) WriteBack(state);
    AssignStorage();
  }

 private:
  using Code = Instruction::Code;

  [[nodiscard]] bool IsComputed(std::size_t k) const {
    return nodes_[k].op >= Op::kCopy && !program_.IsTable(k) && !nodes_[k].IsScalar();
  }
  [[nodiscard]] bool IsByCoordinate(std::size_t k) const {
    return (nodes_[k].varies & kByCoordinate) != 0;
  }

  // Gives each output a node of its own that is computed for every coordinate.
  void SeparateOutputs() {
    const auto separate = [&](std::size_t& k) {
      if (!IsComputed(k) || !IsByCoordinate(k) || outputs_.contains(k)) {
        nodes_.push_back({.op = Op::kCopy, .operands = {k}, .varies = kByAll});
        k = nodes_.size() - 1;
      }
      outputs_.insert(k);
    };
    if (script_.states.empty()) separate(script_.result);
    for (Script::State& state : script_.states) separate(state.after);
  }

  void Survey() {
    needed_ = script_.Needed();
    level_.resize(nodes_.size());
    uses_.resize(nodes_.size());
    lasts_.resize(nodes_.size());
    ready_.resize(nodes_.size());
    for (const std::size_t k : outputs_) lasts_[k] = true;
    for (std::size_t k = 0; k < nodes_.size(); ++k) {
      ready_[k] = !IsComputed(k);
      if (!needed_[k]) continue;
      for (const std::size_t operand : nodes_[k].used())
        level_[k] = std::max(level_[k], level_[operand] + (IsReduction(nodes_[k].op) ? 1 : 0));
      for (const std::size_t operand : nodes_[k].used()) {
        ++uses_[operand];
        if (level_[operand] != level_[k] || IsByCoordinate(operand) != IsByCoordinate(k))
          lasts_[operand] = true;
      }
    }
  }

  void EmitStage(std::size_t level) {
    VectorProgram::Stage& stage = program_.stages[level];
    for (std::size_t k = 0; k < nodes_.size(); ++k) {
      if (!needed_[k] || level_[k] != level) continue;
      if (IsReduction(nodes_[k].op)) stage.reductions.push_back(k);
      code_ = IsByCoordinate(k) ? &stage.each_block : &stage.once;
      if (uses_[k] > 1 || lasts_[k]) MakeReady(k);
    }
  }

  void MakeReady(std::size_t k) {
    if (ready_[k]) return;
    Accumulate(k);
    code_->push_back({.code = Code::kStore, .first = k});
    ready_[k] = true;
  }

  [[nodiscard]] bool IsHeld(std::size_t k) const {
    return !code_->empty() && code_->back().code == Code::kStore && code_->back().first == k;
  }

  [[nodiscard]] bool IsProductOfReady(std::size_t k) const {
    const Node& node = nodes_[k];
    return !ready_[k] && node.op == Op::kMultiply && ready_[node.operands[0]] &&
           ready_[node.operands[1]];
  }

  // Leaves the node's value in the accumulator.
  void Accumulate(std::size_t k) {
    if (ready_[k]) {
      if (!IsHeld(k)) code_->push_back({.code = Code::kLoad, .first = k});
      return;
    }
    const Op op = nodes_[k].op;
    auto [a, b, c] = nodes_[k].operands;
    const bool commutes = op == Op::kAdd || op == Op::kMultiply;
    if (op == Op::kAdd && IsProductOfReady(a)) std::swap(a, b);
    if ((op == Op::kAdd || op == Op::kSubtract) && IsProductOfReady(b)) {
      Accumulate(a);
      code_->push_back({op == Op::kAdd ? Code::kAddProduct : Code::kSubtractProduct, op,
                        nodes_[b].operands[0], nodes_[b].operands[1], 2});
      return;
    }
    // What all coordinates share is cheaper as an operand than as the accumulator.
    const bool prefers_second = !ready_[b] || IsHeld(b) || (!IsByCoordinate(a) && !IsHeld(a));
    const bool swaps =
        (commutes || op == Op::kSubtract || op == Op::kDivide) && ready_[a] && prefers_second;
    if (swaps) std::swap(a, b);
    if (Arity(op) > 1) MakeReady(b);
    if (Arity(op) > 2) MakeReady(c);
    Accumulate(a);
    code_->push_back(
        {swaps && !commutes ? Code::kApplySwapped : Code::kApply, op, b, c, Arity(op) - 1});
  }

  // Calls `visit` on each place where a node is named, in the order of execution.
  template <typename Visit>
  void EachMention(Visit visit) {
    for (VectorProgram::Stage& stage : program_.stages) {
      for (const std::size_t sum : stage.reductions) visit(nodes_[sum].operands[0]);
      for (auto* code : {&stage.once, &stage.each_block}) {
        for (Instruction& instruction : *code) {
          if (instruction.operands > 0) visit(instruction.first);
          if (instruction.operands > 1) visit(instruction.second);
        }
      }
    }
  }

  // A new value goes straight to its state's array, unless the old one is read after that.
  void WriteBack(const Script::State& state) {
    bool stored = false;
    bool in_place = true;
    EachMention([&](std::size_t k) {
      stored = stored || k == state.after;
      in_place = in_place && (!stored || k != state.before);
    });
    if (in_place) {
      EachMention([&](std::size_t& k) { k = k == state.after ? state.before : k; });
    } else {
      program_.stages.back().each_block.push_back({.code = Code::kLoad, .first = state.after});
      program_.stages.back().each_block.push_back({.code = Code::kStore, .first = state.before});
    }
  }

  void AssignStorage() {
    using enum VectorProgram::Storage;
    program_.storage.resize(nodes_.size());
    const auto assign = [&](std::size_t k) {
      program_.storage[k] = IsByCoordinate(k) && (lasts_[k] || !IsComputed(k)) ? kArray : kBlock;
    };
    EachMention(assign);
    for (std::size_t k = 0; k < nodes_.size(); ++k) {
      // Whoever runs the program fills in its inputs and draws, whether it reads them or not.
      if (Arity(nodes_[k].op) == 0 && nodes_[k].varies == kByAll) assign(k);
    }
  }

  VectorProgram& program_;
  Script& script_ = program_.script;
  std::vector<Node>& nodes_ = script_.nodes;
  std::set<std::size_t> outputs_;
  std::vector<bool> needed_;
  std::vector<std::size_t> level_;  // How many reductions come before it.
  std::vector<std::size_t> uses_;
  std::vector<bool> lasts_;  // It is read outside the loop that computes it.
  std::vector<bool> ready_;  // It is in memory.
  std::vector<Instruction>* code_ = nullptr;
};

}  // namespace

std::size_t ArraysOf(const Script& script) {
  return static_cast<std::size_t>(
      std::ranges::count(VectorProgram(script).storage, VectorProgram::Storage::kArray));
}

VectorProgram::VectorProgram(Script source) : script(std::move(source)) {
  VectorCompiler(*this).Compile();
}

}  // namespace ratecheck::core
