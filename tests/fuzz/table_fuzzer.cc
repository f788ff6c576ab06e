// Any bytes give curves and verdicts, or an error that the user is shown.
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "data_sets.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/tables/table_curves.h"
#include "ratecheck/verify/judge.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ratecheck::rates;
  static const std::vector<CurveRequest> requests = {
      {.x = "n", .y = {"err"}},
      {.x = "1", .y = {"*"}, .wide = Wide::kSeeds},
      {.x = "n", .y = {"err"}, .stderr_column = "3", .groups = {"g"}, .conditions = {"n>=2"}},
      {.x = "arg", .y = {"real_time"}},
      {.x = "@header"},
      {.x = "@row", .y = {"err"}}};
  if (size == 0) return 0;
  const std::size_t choice = data[0] % (requests.size() + 1);
  const std::string bytes(data + 1, data + size);
  try {
    if (choice == requests.size()) {
      ParseNumberTable(bytes, "file");
      return 0;
    }
    for (const TableCurve& read :
         CurvesOf(ParseTable(bytes, "file", requests[choice].Hints()), requests[choice]))
      std::ignore = ratecheck::FitSlope(read.curve, {.limit = ratecheck::Limit::kInfinity});
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
