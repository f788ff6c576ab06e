// One xoshiro128+ generator a lane, and Box-Muller in polynomials. Unlike a ziggurat it has no
// branches or table look-ups, so every lane does the same work.

// Highway includes this file once for each target, so the guard toggles.
#if defined(RATECHECK_GAUSSIAN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RATECHECK_GAUSSIAN_INL_H_
#undef RATECHECK_GAUSSIAN_INL_H_
#else
#define RATECHECK_GAUSSIAN_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Blackman and Vigna's xoshiro128+. Its lowest bits are weak; those below hardly reach a float.
template <typename Words>
HWY_INLINE Words NextBits(Words& s0, Words& s1, Words& s2, Words& s3) {
  const Words bits = hn::Add(s0, s3);
  const Words shifted = hn::ShiftLeft<9>(s1);
  s2 = hn::Xor(s2, s0);
  s3 = hn::Xor(s3, s1);
  s1 = hn::Xor(s1, s2);
  s0 = hn::Xor(s0, s3);
  s2 = hn::Xor(s2, shifted);
  s3 = hn::RotateRight<32 - 11>(s3);
  return bits;
}

// Constant term first. Horner's rule on pairs of terms, which halves the chain of operations.
template <typename D, typename... Rest>
HWY_INLINE hn::Vec<D> Polynomial(D d, hn::Vec<D> x, float constant, float linear, Rest... rest) {
  const auto pair = hn::MulAdd(hn::Set(d, linear), x, hn::Set(d, constant));
  if constexpr (sizeof...(rest) == 0) {
    return pair;
  } else if constexpr (sizeof...(rest) == 1) {
    return hn::MulAdd(hn::Set(d, rest...), hn::Mul(x, x), pair);
  } else {
    return hn::MulAdd(Polynomial(d, x, rest...), hn::Mul(x, x), pair);
  }
}

// -2 ln u for u = k / 2^31 with k odd, which keeps u from 0 and the radius below 6.56.
template <typename D, typename Words>
HWY_INLINE hn::Vec<D> SquaredRadius(D d, Words bits) {
  const hn::RebindToSigned<D> di;
  const auto k = hn::Or(hn::BitCast(di, hn::ShiftRight<1>(bits)), hn::Set(di, 1));
  // u = 2^exponent (1 + f) with 1 + f in [sqrt(1/2), sqrt(2)), read off the bits of float(k).
  constexpr std::int32_t kSqrtHalf = 0x3f3504f3;
  const auto offset =
      hn::Sub(hn::BitCast(di, hn::ConvertTo(d, k)), hn::Set(di, kSqrtHalf + (31 << 23)));
  const auto exponent = hn::ConvertTo(d, hn::ShiftRight<23>(offset));
  const auto mantissa = hn::Add(hn::And(offset, hn::Set(di, 0x7fffff)), hn::Set(di, kSqrtHalf));
  const auto f = hn::Sub(hn::BitCast(d, mantissa), hn::Set(d, 1.0F));
  // Chebyshev interpolant of -2 ln(1 + f) / f, within 5e-7.
  const auto ratio = Polynomial(d, f, -1.99999994F, 1.0000075F, -0.66669212F, 0.499378139F,
                                -0.398266958F, 0.345564121F, -0.322524958F, 0.197907015F);
  constexpr float kMinusTwoLnTwo = -1.38629436F;
  return hn::MulAdd(ratio, f, hn::Mul(exponent, hn::Set(d, kMinusTwoLnTwo)));
}

// The top bit picks a half of the circle and the others an angle within it, so that the
// polynomials need no range reduction.
template <typename D, typename Words>
HWY_INLINE void PointOnCircle(D d, Words bits, hn::Vec<D> radius, hn::Vec<D>& x, hn::Vec<D>& y) {
  const hn::RebindToSigned<D> di;
  const auto signed_radius = hn::Xor(radius, hn::And(hn::BitCast(d, bits), hn::SignBit(d)));
  const auto a =
      hn::Mul(hn::ConvertTo(d, hn::BitCast(di, hn::ShiftLeft<1>(bits))), hn::Set(d, 0x1p-31F));
  const auto square = hn::Mul(a, a);
  // Chebyshev interpolants of cos(a pi / 2) and sin(a pi / 2) / a in a^2, within 5e-8.
  const auto cosine = Polynomial(d, square, 0.999999953F, -1.2336982F, 0.253650674F, -0.0208105152F,
                                 0.000858134467F);
  const auto sine_over_a = Polynomial(d, square, 1.57079632F, -0.64596376F, 0.0796899183F,
                                      -0.00467414384F, 0.000151671704F);
  x = hn::Mul(signed_radius, cosine);
  y = hn::Mul(hn::Mul(signed_radius, a), sine_over_a);
}

// Writes 2 * pairs vectors of random bits, `stride` apart, and advances the generators, whose four
// words are `stride` apart in `state` too.
template <typename D>
HWY_INLINE void FillWithBits(D d, std::uint32_t* HWY_RESTRICT state, std::size_t stride,
                             std::size_t pairs, float* HWY_RESTRICT draws) {
  const hn::RebindToUnsigned<D> du;
  float* const end = draws + 2 * pairs * stride;
  auto s0 = hn::LoadU(du, state);
  auto s1 = hn::LoadU(du, state + stride);
  auto s2 = hn::LoadU(du, state + 2 * stride);
  auto s3 = hn::LoadU(du, state + 3 * stride);
  for (float* pair = draws; pair != end; pair += 2 * stride) {
    hn::StoreU(hn::BitCast(d, NextBits(s0, s1, s2, s3)), d, pair);
    hn::StoreU(hn::BitCast(d, NextBits(s0, s1, s2, s3)), d, pair + stride);
  }
  hn::StoreU(s0, du, state);
  hn::StoreU(s1, du, state + stride);
  hn::StoreU(s2, du, state + 2 * stride);
  hn::StoreU(s3, du, state + 3 * stride);
}

// The same with standard normal draws. In a single loop each pair would be one chain of some ninety
// cycles, too long for the processor to overlap; short loops over a few pairs keep it busy.
template <typename D>
HWY_INLINE void DrawPairs(D d, std::uint32_t* HWY_RESTRICT state, std::size_t stride,
                          std::size_t pairs, float* HWY_RESTRICT draws) {
  const hn::RebindToUnsigned<D> du;
  float* const end = draws + 2 * pairs * stride;
  FillWithBits(d, state, stride, pairs, draws);
  for (float* pair = draws; pair != end; pair += 2 * stride) {
    hn::StoreU(SquaredRadius(d, hn::BitCast(du, hn::LoadU(d, pair))), d, pair);
  }
  for (float* pair = draws; pair != end; pair += 2 * stride) {
    auto x = hn::Zero(d);
    auto y = hn::Zero(d);
    PointOnCircle(d, hn::BitCast(du, hn::LoadU(d, pair + stride)), hn::Sqrt(hn::LoadU(d, pair)), x,
                  y);
    hn::StoreU(x, d, pair);
    hn::StoreU(y, d, pair + stride);
  }
}

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
