#include "feature_kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "ratecheck/core/lanewise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random_features/feature_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// After highway.h, which it relies on.
#include <hwy/contrib/math/math-inl.h>

#include "ratecheck/core/sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {
namespace {

template <typename Real>
using Tag = hn::CappedTag<Real, kRunMultiple>;

// out[i] = formula(a[i], b[i]) for i < count. `out` may be `a`.
template <typename Real, typename Formula>
HWY_INLINE void Transform(const Real* a, const Real* b, std::size_t count, Real* out,
                          const Formula& formula) {
  const Tag<Real> d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    hn::StoreU(formula(d, hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, out + i);
  }
  if (i == count) return;
  std::array<Real, kRunMultiple> last_a = {};
  std::array<Real, kRunMultiple> last_b = {};
  std::copy(a + i, a + count, last_a.begin());
  std::copy(b + i, b + count, last_b.begin());
  hn::StoreU(formula(d, hn::LoadU(d, last_a.data()), hn::LoadU(d, last_b.data())), d,
             last_a.data());
  std::copy_n(last_a.begin(), count - i, out + i);
}

// Formulas are structs because a lambda would not inherit the instruction set of its target.
template <typename Real>
struct Relu {
  Real scale;
  template <typename D, typename V>
  HWY_INLINE V operator()(D d, V z, V /*unused*/) const {
    return hn::Mul(hn::Max(z, hn::Zero(d)), hn::Set(d, scale));
  }
};

template <typename Real, bool kSine>
struct Wave {
  Real scale;
  template <typename D, typename V>
  HWY_INLINE V operator()(D d, V z, V /*unused*/) const {
    return hn::Mul(kSine ? hn::Sin(d, z) : hn::Cos(d, z), hn::Set(d, scale));
  }
};

// E relu(a) relu(b) = |a| |b| (sin t + (pi - t) cos t) / 2 pi for Gaussians at an angle t, the
// arc-cosine kernel of Cho and Saul.
template <typename Real>
struct ArcCosine {
  Real column_norm;
  Real scale;
  template <typename D, typename V>
  HWY_INLINE V operator()(D d, V gram, V row_norm) const {
    const V one = hn::Set(d, 1);
    const V norms = hn::Mul(row_norm, hn::Set(d, column_norm));
    const V cosine = hn::Min(hn::Max(hn::Div(gram, norms), hn::Neg(one)), one);
    const V sine = hn::Sqrt(hn::Mul(hn::Sub(one, cosine), hn::Add(one, cosine)));
    const V sum = hn::MulAdd(hn::Acos(d, hn::Neg(cosine)), cosine, sine);
    return hn::Mul(hn::Mul(sum, norms), hn::Set(d, scale / (2 * std::numbers::pi_v<Real>)));
  }
};

// E cos(a) cos(b) and E sin(a) sin(b) are exp(-(G_aa + G_bb) / 2) times cosh and sinh of G_ab. Each
// exponent is summed first, which keeps it from being positive.
template <typename Real>
struct WaveProduct {
  Real column_variance;
  Real scale;
  Real sign;  // +1 for cosines, -1 for sines.
  template <typename D, typename V>
  HWY_INLINE V operator()(D d, V gram, V row_variance) const {
    const V centre = hn::Mul(hn::Add(row_variance, hn::Set(d, column_variance)), hn::Set(d, -0.5));
    const V sum = hn::MulAdd(hn::Exp(d, hn::Sub(centre, gram)), hn::Set(d, sign),
                             hn::Exp(d, hn::Add(centre, gram)));
    return hn::Mul(sum, hn::Set(d, scale / 2));
  }
};

template <typename Real>
void ActivateColumns(const FeatureSpace& space, std::span<Real> columns) {
  const std::size_t m = space.units;
  const auto scale = static_cast<Real>(1 / std::sqrt(static_cast<double>(m)));
  if (space.activation == Activation::kRelu) {
    Transform(columns.data(), columns.data(), columns.size(), columns.data(), Relu<Real>{scale});
    return;
  }
  if (space.activation != Activation::kFourier) {
    for (Real& z : columns) z = scale * static_cast<Real>(Activate(space.activation, z));
    return;
  }
  for (std::size_t first = 0; first < columns.size(); first += 2 * m) {
    Real* z = columns.data() + first;
    Transform(z, z, m, z + m, Wave<Real, true>{scale});
    Transform(z, z, m, z, Wave<Real, false>{scale});
  }
}

template <typename Real>
void GramToCovariance(const FeatureSpace& space, Real* matrix) {
  const std::size_t m = space.units;
  const std::size_t p = space.features();
  const bool relu = space.activation == Activation::kRelu;
  const Real scale = 1 / static_cast<Real>(m);
  std::vector<Real> diagonal(m);
  for (std::size_t j = 0; j < m; ++j) {
    diagonal[j] = relu ? std::sqrt(matrix[j * (p + 1)]) : matrix[j * (p + 1)];
  }
  for (std::size_t j = 0; j < m; ++j) {
    Real* column = matrix + j * (p + 1);
    const Real* rows = diagonal.data() + j;
    if (relu) {
      Transform(column, rows, m - j, column, ArcCosine<Real>{diagonal[j], scale});
    } else {
      Transform(column, rows, m - j, column + m * (p + 1),
                WaveProduct<Real>{diagonal[j], scale, -1});
      Transform(column, rows, m - j, column, WaveProduct<Real>{diagonal[j], scale, 1});
    }
  }
}

// One parameter of a run in each lane.
template <typename Real>
struct StepAndPredict {
  const Real* older;
  const Real* newer;
  Real* parameters;
  template <typename D, typename V>
  HWY_INLINE V operator()(D d, std::size_t j, V update, V prediction) const {
    Real* parameter = parameters + j * hn::Lanes(d);
    const V stepped = hn::MulAdd(hn::Set(d, older[j]), update, hn::Load(d, parameter));
    hn::Store(stepped, d, parameter);
    return hn::MulAdd(hn::Set(d, newer[j]), stepped, prediction);
  }
};

template <typename Real>
void Step(const FeatureSteps<Real>& block) {
  const Tag<Real> d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t p = block.features;
  // One vector of runs at a time, packed so that it stays in the first-level cache.
  const Lanewise<Real> packed = Allocate<Real>(p * lanes);
  for (std::size_t run = 0; run < block.runs; run += lanes) {
    for (std::size_t j = 0; j < p; ++j) {
      hn::Store(hn::LoadU(d, block.iterates + j * block.runs + run), d, packed.get() + j * lanes);
    }
    // Pass t takes step t - 1 and predicts sample t, so the first only predicts.
    auto update = hn::Zero(d);
    const Real* older = block.inputs;
    for (std::size_t t = 0; t < block.steps; ++t) {
      const Real* newer = block.inputs + t * p;
      const auto prediction = Sweep(d, p, update, StepAndPredict<Real>{older, newer, packed.get()});
      const std::size_t i = t * block.runs + run;
      update =
          hn::Mul(hn::Sub(hn::LoadU(d, block.labels + i), prediction), hn::Set(d, block.sizes[t]));
      hn::StoreU(hn::Mul(update, hn::Set(d, block.shares[t])), d, block.kept + i);
      older = newer;
    }
    for (std::size_t j = 0; j < p; ++j) {
      hn::StoreU(hn::MulAdd(hn::Set(d, older[j]), update, hn::Load(d, packed.get() + j * lanes)), d,
                 block.iterates + j * block.runs + run);
    }
  }
}

template <typename Real>
constexpr FeatureKernels<Real> kKernels = {ActivateColumns<Real>, GramToCovariance<Real>,
                                           Step<Real>};

}  // namespace

// HWY_EXPORT takes no templates.
FeatureKernels<float> SingleKernels() { return kKernels<float>; }
FeatureKernels<double> DoubleKernels() { return kKernels<double>; }

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ratecheck::core {

HWY_EXPORT(SingleKernels);
HWY_EXPORT(DoubleKernels);

template <>
FeatureKernels<float> ChooseFeatureKernels() {
  return HWY_DYNAMIC_DISPATCH(SingleKernels)();
}

template <>
FeatureKernels<double> ChooseFeatureKernels() {
  return HWY_DYNAMIC_DISPATCH(DoubleKernels)();
}

}  // namespace ratecheck::core
#endif
