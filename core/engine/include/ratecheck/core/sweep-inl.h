// The inner loop of both SGD kernels: one pass over the parameters that takes a step and sums the
// next prediction.

// Highway includes this file once for each target, so the guard toggles.
#if defined(RATECHECK_SWEEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RATECHECK_SWEEP_INL_H_
#undef RATECHECK_SWEEP_INL_H_
#else
#define RATECHECK_SWEEP_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// `visit(d, i, scale, sum)` steps parameter i and returns `sum` plus its share of the prediction.
// It is a struct because a lambda would not inherit the instruction set of its target.
template <typename D, typename Visit>
HWY_INLINE hn::Vec<D> Sweep(D d, std::size_t count, hn::Vec<D> scale, const Visit visit) {
  // Four sums, so that no addition waits for the one before.
  auto first = hn::Zero(d);
  auto second = hn::Zero(d);
  auto third = hn::Zero(d);
  auto fourth = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    first = visit(d, i, scale, first);
    second = visit(d, i + 1, scale, second);
    third = visit(d, i + 2, scale, third);
    fourth = visit(d, i + 3, scale, fourth);
  }
  for (; i < count; ++i) first = visit(d, i, scale, first);
  return hn::Add(hn::Add(first, second), hn::Add(third, fourth));
}

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
