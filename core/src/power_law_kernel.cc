// With a replicate in each lane no step needs a sum across lanes, and any dimension fills the
// vectors. All arrays are laid out by coordinate, then by lane.
#include "power_law_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <utility>
#include <vector>

#include "flush_subnormals.h"
#include "lanewise.h"
#include "seeding.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "power_law_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "gaussian-inl.h"
#include "sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {
namespace {

// Step sizes are tabulated, and sums of iterates folded into double precision, this often.
constexpr std::size_t kChunkSteps = 256;

// The inputs of the last two examples, and the label of the newer one.
template <typename Real>
class Examples {
 public:
  Examples(const PowerLaw& law, std::uint64_t seed, std::uint64_t first_replicate)
      : columns_((law.dimension + 2) / 2 * 2), scales_(columns_), targets_(columns_) {
    for (std::size_t i = 0; i < law.dimension; ++i) {
      scales_[i] = static_cast<Real>(std::sqrt(law.Eigenvalue(static_cast<double>(i + 1))));
      targets_[i] = static_cast<Real>(law.Target(static_cast<double>(i + 1)));
    }
    // The noise is one more input, which the label has and the model lacks.
    scales_[law.dimension] = static_cast<Real>(std::sqrt(law.NoiseVariance()));
    targets_[law.dimension] = 1;
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      SeedLane(state_, lane, seed, first_replicate + lane, 0);
    }
  }

  // Returns the new labels.
  HWY_INLINE hn::Vec<hn::ScalableTag<Real>> Draw() {
    const hn::ScalableTag<Real> d;
    const hn::Rebind<float, decltype(d)> df;
    const std::size_t lanes = hn::Lanes(d);
    std::swap(older_, newer_);
    auto even = hn::Zero(d);
    auto odd = hn::Zero(d);
    for (std::size_t first = 0; first < columns_; first += kPiece) {
      const std::size_t count = std::min(kPiece, columns_ - first);
      DrawPairs(df, state_.data(), lanes, count / 2, draws_.get());
      const float* HWY_RESTRICT draws = draws_.get();
      Real* HWY_RESTRICT inputs = newer_.get() + first * lanes;
      const Real* HWY_RESTRICT scales = scales_.data() + first;
      const Real* HWY_RESTRICT targets = targets_.data() + first;
      for (std::size_t i = 0; i < count; i += 2) {
        even = AddInput(draws + i * lanes, scales[i], targets[i], inputs + i * lanes, even);
        odd = AddInput(draws + (i + 1) * lanes, scales[i + 1], targets[i + 1],
                       inputs + (i + 1) * lanes, odd);
      }
    }
    return hn::Add(even, odd);
  }

  [[nodiscard]] const Real* older() const { return older_.get(); }
  [[nodiscard]] const Real* newer() const { return newer_.get(); }

 private:
  static constexpr std::size_t kPiece = 64;  // Draws pass through the first-level cache.

  template <typename V>
  static HWY_INLINE V AddInput(const float* draw, Real scale, Real target, Real* input, V label) {
    const hn::ScalableTag<Real> d;
    auto x = hn::Set(d, scale);
    if constexpr (std::is_same_v<Real, float>) {
      x = hn::Mul(x, hn::Load(d, draw));
    } else {
      x = hn::Mul(x, hn::PromoteTo(d, hn::Load(hn::Rebind<float, decltype(d)>(), draw)));
    }
    hn::Store(x, d, input);
    return hn::MulAdd(x, hn::Set(d, target), label);
  }

  std::size_t lanes_ = hn::Lanes(hn::ScalableTag<Real>());
  std::size_t columns_;
  std::vector<Real> scales_;
  std::vector<Real> targets_;
  std::vector<std::uint32_t> state_ = std::vector<std::uint32_t>(4 * lanes_);
  Lanewise<float> draws_ = Allocate<float>(kPiece * lanes_);
  Lanewise<Real> older_ = Allocate<Real>(columns_ * lanes_);
  Lanewise<Real> newer_ = Allocate<Real>(columns_ * lanes_);
};

// The vector forms of LinearModel and QuadraticModel: a step on the older example, and a term of
// the prediction for the newer one.
template <Parameterization kModel, typename Real>
struct StepAndPredict {
  const Real* older;
  const Real* newer;
  Real* parameters;
  template <typename D, typename V>
  HWY_INLINE V operator()(D d, std::size_t coordinate, V scale, V prediction) const {
    constexpr bool kQuadratic = kModel == Parameterization::kQuadratic;
    const std::size_t i = coordinate * hn::Lanes(d);
    const V v = hn::Load(d, parameters + i);
    const V x = hn::Load(d, older + i);
    const V stepped =
        kQuadratic ? hn::NegMulAdd(hn::Mul(scale, x), v, v) : hn::NegMulAdd(scale, x, v);
    hn::Store(stepped, d, parameters + i);
    return hn::MulAdd(kQuadratic ? hn::Mul(stepped, stepped) : stepped, hn::Load(d, newer + i),
                      prediction);
  }
};

// One learner in every lane. Pass t turns iterate t - 1 into iterate t and predicts example t + 1;
// pass 0 has a residual of zero, so it only predicts.
template <typename Real>
class LearnerLanes {
 public:
  LearnerLanes(const Learner& learner, std::size_t dimension, std::uint64_t steps)
      : learner_(learner),
        dimension_(dimension),
        steps_(steps),
        parameters_(Allocate<Real>(dimension * lanes_, learner.start)),
        chunk_sum_(Allocate<Real>(averages() ? dimension * lanes_ : 1)),
        sum_(averages() ? dimension * lanes_ : 0) {}

  void BeginChunk(std::uint64_t first_pass) {
    const auto size_at = [&](std::uint64_t t) {
      return static_cast<Real>(learner_.schedule(std::max<std::uint64_t>(t, 1)));
    };
    // Schedules never rise, so equal ends mean a constant stretch.
    if (size_at(first_pass) == size_at(first_pass + kChunkSteps)) {
      step_sizes_.fill(size_at(first_pass));
    } else {
      for (std::size_t k = 0; k < kChunkSteps; ++k) step_sizes_[k] = size_at(first_pass + k);
    }
  }

  template <typename V>
  HWY_INLINE void Pass(std::uint64_t t, const Examples<Real>& examples, V labels) {
    const hn::ScalableTag<Real> d;
    const V scale = hn::Mul(hn::Load(d, residual_.get()), hn::Set(d, step_sizes_[t % kChunkSteps]));
    using Quadratic = StepAndPredict<Parameterization::kQuadratic, Real>;
    using Linear = StepAndPredict<Parameterization::kLinear, Real>;
    const V prediction =
        learner_.model == Parameterization::kQuadratic
            ? Sweep(d, dimension_, scale,
                    Quadratic{examples.older(), examples.newer(), parameters_.get()})
            : Sweep(d, dimension_, scale,
                    Linear{examples.older(), examples.newer(), parameters_.get()});
    hn::Store(hn::Sub(prediction, labels), d, residual_.get());
    if (t < first_averaged_ || t == steps_) return;
    const Real* HWY_RESTRICT parameters = parameters_.get();
    Real* HWY_RESTRICT sum = chunk_sum_.get();
    for (std::size_t i = 0, end = dimension_ * lanes_; i < end; i += hn::Lanes(d)) {
      hn::Store(hn::Add(hn::Load(d, sum + i), hn::Load(d, parameters + i)), d, sum + i);
    }
  }

  void EndChunk() {
    for (std::size_t i = 0; i < sum_.size(); ++i) sum_[i] += std::exchange(chunk_sum_[i], 0);
  }

  [[nodiscard]] std::vector<double> Result(std::size_t lane) const {
    const auto averaged = static_cast<double>(steps_ - first_averaged_);
    std::vector<double> result(dimension_);
    for (std::size_t i = 0; i < dimension_; ++i) {
      result[i] = averages() ? sum_[i * lanes_ + lane] / averaged : parameters_[i * lanes_ + lane];
    }
    return result;
  }

 private:
  [[nodiscard]] bool averages() const { return learner_.output != Output::kLast; }

  Learner learner_;
  std::size_t dimension_;
  std::uint64_t steps_;
  std::uint64_t first_averaged_ = FirstAveraged(learner_.output, steps_);
  std::size_t lanes_ = hn::Lanes(hn::ScalableTag<Real>());
  Lanewise<Real> parameters_;
  Lanewise<Real> chunk_sum_;
  std::vector<double> sum_;
  Lanewise<Real> residual_ = Allocate<Real>(lanes_);
  std::array<Real, kChunkSteps> step_sizes_ = {};
};

template <typename Real>
void RunInLanes(const PowerLaw& law, std::uint64_t steps, std::span<const Learner> learners,
                const Batch& batch, const ParameterSink& sink) {
  const FlushSubnormals flush;
  const std::size_t lanes = hn::Lanes(hn::ScalableTag<Real>());
  for (std::size_t done = 0; done < batch.count; done += lanes) {
    const std::size_t used = std::min(lanes, batch.count - done);
    const double share_per_pass = static_cast<double>(used) / static_cast<double>(batch.count) /
                                  static_cast<double>(steps + 1);
    Examples<Real> examples(law, batch.seed, batch.first + done);
    std::vector<LearnerLanes<Real>> runs;
    runs.reserve(learners.size());
    for (const Learner& learner : learners) runs.emplace_back(learner, law.dimension, steps);

    for (std::uint64_t first = 0; first <= steps; first += kChunkSteps) {
      const std::uint64_t end = std::min(first + kChunkSteps, steps + 1);
      for (LearnerLanes<Real>& run : runs) run.BeginChunk(first);
      for (std::uint64_t t = first; t < end; ++t) {
        const auto labels = examples.Draw();
        for (LearnerLanes<Real>& run : runs) run.Pass(t, examples, labels);
      }
      for (LearnerLanes<Real>& run : runs) run.EndChunk();
      batch.advance(share_per_pass * static_cast<double>(end - first));
    }
    for (std::size_t learner = 0; learner < runs.size(); ++learner) {
      for (std::size_t lane = 0; lane < used; ++lane) {
        std::vector<double> parameters = runs[learner].Result(lane);
        sink(learner, done + lane, parameters);
      }
    }
  }
}

}  // namespace

void RunKernel(const PowerLaw& law, std::uint64_t steps, std::span<const Learner> learners,
               const Batch& batch, const ParameterSink& sink) {
  if (batch.precision == Precision::kSingle) {
    RunInLanes<float>(law, steps, learners, batch, sink);
  } else {
    RunInLanes<double>(law, steps, learners, batch, sink);
  }
}

std::size_t SingleLanes() { return hn::Lanes(hn::ScalableTag<float>()); }

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ratecheck::core {

HWY_EXPORT(RunKernel);
HWY_EXPORT(SingleLanes);

void RunPowerLawKernel(const PowerLaw& law, std::uint64_t steps, std::span<const Learner> learners,
                       const Batch& batch, const ParameterSink& sink) {
  HWY_DYNAMIC_DISPATCH(RunKernel)(law, steps, learners, batch, sink);
}

std::size_t ReplicatesPerVector(Precision precision) {
  const std::size_t lanes = HWY_DYNAMIC_DISPATCH(SingleLanes)();
  return precision == Precision::kSingle ? lanes : (lanes + 1) / 2;
}

}  // namespace ratecheck::core
#endif
