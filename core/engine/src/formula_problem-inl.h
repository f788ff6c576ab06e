// The problem whose stochastic gradient is a formula.
// Only sgd_loop.cc includes it, once for each target.

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "gaussian-inl.h"
#include "machine-inl.h"
#include "ratecheck/core/seeding.h"
#include "ratecheck/core/sgd_loop.h"

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

class FormulaProblem {
 public:
  FormulaProblem(const Script& gradient, std::uint64_t batch, const LoopPlan& plan)
      : gradient_(gradient),
        learners_(plan.learners),
        batch_(batch),
        machine_(gradient, plan.dimension, plan.recording.steps),
        pairs_((plan.dimension + 1) / 2),
        values_(plan.dimension * lanes_) {
    for (std::size_t lane = 0; lane < lanes_; ++lane)
      SeedLane(state_, lane, plan.range.seed, plan.range.first + lane, 0);
  }

  void Gradients(std::uint64_t t, std::span<const GradientRequest<double>> requests) {
    const hn::ScalableTag<double> d;
    const auto share = hn::Set(d, 1 / static_cast<double>(batch_));
    for (std::uint64_t example = 0; example < batch_; ++example) {
      for (std::size_t k = 0; k < gradient_.nodes.size(); ++k) {
        if (gradient_.nodes[k].op == Op::kNormal) DrawNormal(machine_.Array(k));
        if (gradient_.nodes[k].op == Op::kUniform) DrawUniform(machine_.Array(k));
      }
      for (std::size_t learner = 0; learner < requests.size(); ++learner) {
        const auto [weights, gradient] = requests[learner];
        std::copy_n(weights, values_, machine_.Array(kParameter));
        machine_.Run(t, reads_step_size_ ? learners_[learner].schedule(t) : 0);
        for (std::size_t i = 0; i < values_; i += hn::Lanes(d)) {
          const auto sum = example == 0 ? hn::Zero(d) : hn::Load(d, gradient + i);
          hn::Store(hn::MulAdd(share, hn::Load(d, machine_.Result() + i), sum), d, gradient + i);
        }
      }
    }
  }

 private:
  using Singles = hn::Rebind<float, hn::ScalableTag<double>>;

  void DrawNormal(double* array) {
    DrawPairs(Singles(), state_.data(), lanes_, pairs_, draws_.data());
    std::copy_n(draws_.begin(), values_, array);
  }

  // The middles of 2^32 equal parts of (0, 1).
  void DrawUniform(double* array) {
    FillWithBits(Singles(), state_.data(), lanes_, pairs_, draws_.data());
    for (std::size_t i = 0; i < values_; ++i)
      array[i] = (std::bit_cast<std::uint32_t>(draws_[i]) + 0.5) * 0x1p-32;
  }

  const Script& gradient_;
  bool reads_step_size_ = gradient_.Needed()[kStepSize];
  std::span<const Learner> learners_;
  std::uint64_t batch_;
  std::size_t lanes_ = hn::Lanes(hn::ScalableTag<double>());
  Machine<double> machine_;
  std::size_t pairs_;
  std::size_t values_;
  std::vector<std::uint32_t> state_ = std::vector<std::uint32_t>(4 * lanes_);
  std::vector<float> draws_ = std::vector<float>(2 * pairs_ * lanes_);
};

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
