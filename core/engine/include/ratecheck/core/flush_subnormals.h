#pragma once

#include <cstdint>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace ratecheck::core {

// Treats subnormal numbers as zero on this thread while it lives. A decaying coordinate would
// otherwise slow its whole vector many times over. Standard C++ has no such switch, so on
// processors other than x86 and 64-bit Arm this does nothing, which costs only speed.
class FlushSubnormals {
 public:
  FlushSubnormals() { Write(saved_ | kFlushBits); }
  ~FlushSubnormals() { Write(saved_); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

 private:
#ifdef __SSE__
  static constexpr std::uint64_t kFlushBits = 0x8040;  // FTZ and DAZ in MXCSR.
  static std::uint64_t Read() { return _mm_getcsr(); }
  static void Write(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kFlushBits = 1U << 24;  // FZ in FPCR.
  static std::uint64_t Read() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  static constexpr std::uint64_t kFlushBits = 0;
  static std::uint64_t Read() { return 0; }
  static void Write(std::uint64_t /*mode*/) {}
#endif

  std::uint64_t saved_ = Read();
};

}  // namespace ratecheck::core
