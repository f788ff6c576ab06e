// Room for the buffers of large files, which the kernel is slow to supply in small pages.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace ratecheck::rates {

// As buffer.reserve(count). The advice is only that: where it is declined, nothing else changes.
template <typename Buffer>
void ReserveInHugePages(Buffer& buffer, std::size_t count) {
  buffer.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2 << 20;
  // In a smaller buffer, the unused part of the last page could outweigh what is stored.
  constexpr std::size_t kLeastBytes = 8 * kHugePage;
  void* start = buffer.data();
  std::size_t bytes = buffer.capacity() * sizeof(typename Buffer::value_type);
  if (std::align(kHugePage, kLeastBytes, start, bytes)) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace ratecheck::rates
