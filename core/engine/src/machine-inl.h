// Runs a VectorProgram with one replicate in each lane.

// Highway includes this file once for each target, so the guard toggles.
#if defined(RATECHECK_MACHINE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RATECHECK_MACHINE_INL_H_
#undef RATECHECK_MACHINE_INL_H_
#else
#define RATECHECK_MACHINE_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "ratecheck/core/lanewise.h"
#include "ratecheck/core/rule_inputs.h"
#include "vector_program.h"

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename Real>
class Machine {
 public:
  Machine(const Script& script, std::size_t coordinates, std::uint64_t steps)
      : program_(script), coordinates_(coordinates) {
    for (const VectorProgram::Storage storage : program_.storage) {
      const std::size_t blocks =
          storage == VectorProgram::Storage::kArray ? (coordinates + kBlock - 1) / kBlock : 1;
      memory_.push_back(Allocate<Real>(blocks * kBlock * lanes_));
    }
    scalars_[kHorizon] = static_cast<double>(steps);
    FillConstants();
    for (const VectorProgram::Stage& stage : program_.stages)
      stages_.push_back({stage.reductions, Link(stage.once), Link(stage.each_block)});
  }

  // Of an input, a state or a draw, by coordinate and then by lane.
  [[nodiscard]] Real* Array(std::size_t node) { return memory_[node].get(); }
  [[nodiscard]] const Real* Result() const { return memory_[program_.script.result].get(); }

  void Run(std::uint64_t t, double step_size) {
    scalars_[kStepNumber] = static_cast<double>(t);
    scalars_[kStepSize] = step_size;
    for (const std::size_t k : by_step_) {
      Evaluate<double>(program_.script, k, scalars_);
      if (program_.storage[k] == VectorProgram::Storage::kNone) continue;
      FillBlock(k, hn::Set(D(), static_cast<Real>(scalars_[k])));
    }
    const V zero = hn::Zero(D());
    for (const Stage& stage : stages_) {
      for (const std::size_t k : stage.reductions) FillBlock(k, Reduce(k));
      Execute(stage.once, 1, zero, zero, zero, zero, zero, zero, zero, zero, zero, zero, zero,
              zero);
      Execute(stage.each_block, coordinates_, zero, zero, zero, zero, zero, zero, zero, zero, zero,
              zero, zero, zero);
    }
  }

 private:
  using D = hn::ScalableTag<Real>;
  using V = hn::Vec<D>;

  // Most of AVX2's registers, and enough for no operation to wait for the one before.
  static constexpr std::size_t kBlock = 12;

  // The operations that have vector instructions keep their numbers, and these follow them.
  enum Action : std::uint8_t {
    kSubtractFrom = static_cast<std::uint8_t>(Op::kChoose) + 1,
    kDivideInto,
    kAddProduct,
    kSubtractProduct
  };
  static constexpr std::uint8_t Of(Op op) { return static_cast<std::uint8_t>(op); }

  struct Operand {
    Real* base = nullptr;
    std::size_t mask = 0;  // All ones for an array. A block is the same memory for all coordinates.

    [[nodiscard]] Real* At(std::size_t offset) const { return base + (offset & mask); }
  };
  // An operation with the load before it and the store after it, since a branch costs less than a
  // jump through the table.
  struct Step {
    Operand load = {};
    std::uint8_t action = Of(Op::kCopy);
    bool is_shared = false;  // All coordinates have the same first operand.
    Operand first = {};
    Operand second = {};
    Operand store = {};
  };
  struct Stage {
    std::vector<std::size_t> reductions;
    std::vector<Step> once;
    std::vector<Step> each_block;
  };

  Operand OperandOf(std::size_t k) {
    return {Array(k), program_.storage[k] == VectorProgram::Storage::kArray ? ~std::size_t{0} : 0};
  }

  static std::uint8_t ActionOf(const Instruction& instruction) {
    using Code = Instruction::Code;
    if (instruction.code == Code::kApply) return Of(instruction.op);
    if (instruction.code == Code::kApplySwapped)
      return instruction.op == Op::kSubtract ? kSubtractFrom : kDivideInto;
    return instruction.code == Code::kAddProduct ? kAddProduct : kSubtractProduct;
  }

  std::vector<Step> Link(const std::vector<Instruction>& code) {
    const auto is_shared = [&](std::size_t k) {
      return (program_.script.nodes[k].varies & kByCoordinate) == 0;
    };
    std::vector<Step> steps;
    for (auto next = code.begin(); next != code.end();) {
      const auto is = [&](Instruction::Code kind) {
        return next != code.end() && next->code == kind;
      };
      Step& step = steps.emplace_back();
      if (is(Instruction::Code::kLoad)) step.load = OperandOf((next++)->first);
      if (next != code.end() && !is(Instruction::Code::kLoad) && !is(Instruction::Code::kStore)) {
        step.action = ActionOf(*next);
        const bool swaps = step.action >= kAddProduct && is_shared(next->second);
        step.is_shared = swaps || is_shared(next->first);
        step.first = OperandOf(swaps ? next->second : next->first);
        step.second = OperandOf(swaps ? next->first : next->second);
        ++next;
      }
      if (is(Instruction::Code::kStore)) step.store = OperandOf((next++)->first);
    }
    return steps;
  }

  void FillConstants() {
    const std::vector<Node>& nodes = program_.script.nodes;
    std::vector<std::size_t> tables;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      if (nodes[k].varies == kByStep) by_step_.push_back(k);
      if (program_.IsTable(k)) tables.push_back(k);
      if (nodes[k].varies != 0) continue;
      Evaluate<double>(program_.script, k, scalars_);
      FillBlock(k, hn::Set(D(), static_cast<Real>(scalars_[k])));
    }
    for (std::size_t i = 0; i < coordinates_; ++i) {
      scalars_[kCoordinate] = static_cast<double>(i + 1);
      for (const std::size_t k : tables) {
        Evaluate<double>(program_.script, k, scalars_);
        if (program_.storage[k] == VectorProgram::Storage::kNone) continue;
        std::fill_n(Array(k) + i * lanes_, lanes_, static_cast<Real>(scalars_[k]));
      }
    }
  }

  HWY_INLINE void FillBlock(std::size_t k, V value) {
    Real* block = Array(k);
    for (std::size_t i = 0; i < kBlock; ++i) hn::Store(value, D(), block + i * hn::Lanes(D()));
  }

  HWY_INLINE V Reduce(std::size_t k) {
    const Node& node = program_.script.nodes[k];
    const Operand terms = OperandOf(node.operands[0]);
    V total = hn::Load(D(), terms.At(0));
    for (std::size_t i = 1; i < coordinates_; ++i) {
      const V term = hn::Load(D(), terms.At(i * lanes_));
      total = node.op == Op::kSum ? hn::Add(total, term) : Greater(total, term);
    }
    return total;
  }

  // Highway's Min and Max drop a NaN, and not the same one on every processor.
  static HWY_INLINE V Lesser(V a, V b) {
    return hn::IfThenElse(hn::Or(hn::Lt(b, a), hn::IsNaN(b)), b, a);
  }
  static HWY_INLINE V Greater(V a, V b) {
    return hn::IfThenElse(hn::Or(hn::Gt(b, a), hn::IsNaN(b)), b, a);
  }

  // A shared value is loaded once, as the compiler sees that it stays.
  template <bool kShared = false>
  static HWY_INLINE V Next(Real*& place) {
    const V value = hn::Load(D(), place);
    if (!kShared) place += hn::Lanes(D());
    return value;
  }

  static HWY_INLINE void Put(V value, Real*& place) {
    hn::Store(value, D(), place);
    place += hn::Lanes(D());
  }

  static HWY_INLINE V Truth(hn::Mask<D> holds) {
    return hn::IfThenElseZero(holds, hn::Set(D(), 1));
  }

  // A NaN stays one, so that a run that has diverged shows it.
  static HWY_INLINE V Sign(V x) {
    return hn::IfThenElse(hn::Gt(hn::Abs(x), hn::Zero(D())), hn::CopySignToAbs(hn::Set(D(), 1), x),
                          x);
  }

  static HWY_INLINE V Choose(V condition, V yes, V no) {
    return hn::IfThenElse(hn::Eq(condition, hn::Zero(D())), no, yes);
  }

  HWY_NOINLINE void ApplyByLane(Op op, const Real* second, const Real* third, std::size_t count) {
    for (std::size_t i = 0; i < count * lanes_; ++i)
      scratch_[i] = Apply(op, scratch_[i], second[i], third[i]);
    // A shared value must fill its block.
    for (std::size_t i = count * lanes_; i < kBlock * lanes_; ++i)
      scratch_[i] = scratch_[i - lanes_];
  }

  template <bool kShared, typename... Each>
  HWY_INLINE void Act(const Step& step, std::size_t offset, std::size_t count, Each&... x) {
    Real* a = step.first.At(kShared ? 0 : offset);
    Real* b = step.second.At(offset);
    // clang-format off
    switch (step.action) {
      case kAddProduct: ((x = hn::MulAdd(Next<kShared>(a), Next(b), x)), ...); break;
      case kSubtractProduct: ((x = hn::NegMulAdd(Next<kShared>(a), Next(b), x)), ...); break;
      case kSubtractFrom: ((x = hn::Sub(Next<kShared>(a), x)), ...); break;
      case kDivideInto: ((x = hn::Div(Next<kShared>(a), x)), ...); break;
      case Of(Op::kCopy): break;
      case Of(Op::kAdd): ((x = hn::Add(x, Next<kShared>(a))), ...); break;
      case Of(Op::kSubtract): ((x = hn::Sub(x, Next<kShared>(a))), ...); break;
      case Of(Op::kMultiply): ((x = hn::Mul(x, Next<kShared>(a))), ...); break;
      case Of(Op::kDivide): ((x = hn::Div(x, Next<kShared>(a))), ...); break;
      case Of(Op::kMin): ((x = Lesser(x, Next<kShared>(a))), ...); break;
      case Of(Op::kMax): ((x = Greater(x, Next<kShared>(a))), ...); break;
      case Of(Op::kLess): ((x = Truth(hn::Lt(x, Next<kShared>(a)))), ...); break;
      case Of(Op::kAtMost): ((x = Truth(hn::Le(x, Next<kShared>(a)))), ...); break;
      case Of(Op::kChoose): ((x = Choose(x, Next<kShared>(a), Next(b))), ...); break;
      case Of(Op::kNegate): ((x = hn::Neg(x)), ...); break;
      case Of(Op::kAbs): ((x = hn::Abs(x)), ...); break;
      case Of(Op::kSign): ((x = Sign(x)), ...); break;
      case Of(Op::kSqrt): ((x = hn::Sqrt(x)), ...); break;
      // clang-format on
      default: {
        Real* place = scratch_.get();
        (Put(x, place), ...);
        ApplyByLane(static_cast<Op>(step.action), a, b, std::min(kBlock, count - offset / lanes_));
        place = scratch_.get();
        ((x = Next(place)), ...);
      }
    }
  }

  // The accumulator is a pack of arguments, since the vectors of some targets fit in no array.
  template <typename... Each>
  HWY_INLINE void Execute(std::span<const Step> code, std::size_t count, Each... x) {
    static_assert(sizeof...(x) == kBlock);
    const std::size_t lanes = hn::Lanes(D());
    for (std::size_t offset = 0; offset < count * lanes; offset += kBlock * lanes) {
      for (const Step& step : code) {
        if (step.load.base != nullptr) {
          Real* place = step.load.At(offset);
          ((x = Next(place)), ...);
        }
        if (step.is_shared) {
          Act<true>(step, offset, count, x...);
        } else {
          Act<false>(step, offset, count, x...);
        }
        if (step.store.base != nullptr) {
          Real* place = step.store.At(offset);
          (Put(x, place), ...);
        }
      }
    }
  }

  VectorProgram program_;
  std::size_t coordinates_;
  std::size_t lanes_ = hn::Lanes(D());
  std::vector<Lanewise<Real>> memory_;  // By node.
  std::vector<double> scalars_ = std::vector<double>(program_.script.nodes.size());
  std::vector<std::size_t> by_step_;
  std::vector<Stage> stages_;
  Lanewise<Real> scratch_ = Allocate<Real>(kBlock * lanes_);
};

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
