// Plain SGD on single Gaussian examples needs no gradient in memory. One sweep over the parameters
// takes a step on the older example and predicts the newer one.

// Highway includes this file once for each target, so the guard toggles.
#if defined(RATECHECK_PLAIN_STEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RATECHECK_PLAIN_STEP_INL_H_
#undef RATECHECK_PLAIN_STEP_INL_H_
#else
#define RATECHECK_PLAIN_STEP_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>

#include "ratecheck/core/learner.h"
#include "ratecheck/core/sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The vector forms of LinearModel and QuadraticModel.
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

// The same for v+^2 - v-^2, whose two halves are pushed in opposite directions.
template <typename Real>
struct SignedStepAndPredict {
  const Real* older;
  const Real* newer;
  Real* plus;
  Real* minus;

  template <typename D, typename V>
  HWY_INLINE V operator()(D d, std::size_t coordinate, V scale, V prediction) const {
    const std::size_t i = coordinate * hn::Lanes(d);
    const V push = hn::Mul(scale, hn::Load(d, older + i));
    const V p = hn::NegMulAdd(push, hn::Load(d, plus + i), hn::Load(d, plus + i));
    const V m = hn::MulAdd(push, hn::Load(d, minus + i), hn::Load(d, minus + i));
    hn::Store(p, d, plus + i);
    hn::Store(m, d, minus + i);
    return hn::MulAdd(hn::Mul(hn::Sub(p, m), hn::Add(p, m)), hn::Load(d, newer + i), prediction);
  }
};

// `scale` is the step size times the older example's residual. Returns the new prediction.
template <typename Real, typename V>
HWY_INLINE V TakePlainStep(Parameterization model, std::size_t dimension, const Real* older,
                           const Real* newer, Real* parameters, V scale) {
  const hn::ScalableTag<Real> d;
  using Quadratic = StepAndPredict<Parameterization::kQuadratic, Real>;
  using Linear = StepAndPredict<Parameterization::kLinear, Real>;
  if (model == Parameterization::kQuadratic)
    return Sweep(d, dimension, scale, Quadratic{older, newer, parameters});
  if (model == Parameterization::kLinear)
    return Sweep(d, dimension, scale, Linear{older, newer, parameters});
  Real* minus = parameters + dimension * hn::Lanes(d);
  return Sweep(d, dimension, scale, SignedStepAndPredict<Real>{older, newer, parameters, minus});
}

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
