// Any bytes give an array that is as large as its shape says, or an error.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "data_sets.h"
#include "ratecheck/input/errors.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const auto array =
        ratecheck::rates::ParseIdx({reinterpret_cast<const char*>(data), size}, "file");
    const std::size_t promised =
        std::accumulate(array.shape.begin(), array.shape.end(), std::size_t{1}, std::multiplies());
    if (array.shape.empty() || promised != array.values.size()) std::abort();
  } catch (const ratecheck::rates::BadData&) {
    return 0;
  }
  return 0;
}
