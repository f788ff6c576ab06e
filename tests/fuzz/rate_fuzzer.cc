// Any text gives a rate with finite powers, or an error.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "ratecheck/verify/claim.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const ratecheck::Rate rate = ratecheck::ParseRate({reinterpret_cast<const char*>(data), size});
    if (!std::isfinite(rate.exponent) || !std::isfinite(rate.declared.log_power)) std::abort();
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
