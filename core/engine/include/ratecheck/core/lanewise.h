#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <new>

namespace ratecheck::core {

// An array aligned for any vector.
template <typename Real>
using Lanewise = hwy::AlignedFreeUniquePtr<Real[]>;  // NOLINT(*-avoid-c-arrays): Highway's type.

template <typename Real>
Lanewise<Real> Allocate(std::size_t count, double value = 0) {
  Lanewise<Real> array = hwy::AllocateAligned<Real>(count);
  if (!array) throw std::bad_alloc();
  std::fill_n(array.get(), count, static_cast<Real>(value));
  return array;
}

}  // namespace ratecheck::core
