// From tables to the curves that verify judges. Everything here throws InputError.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/tables/table.h"
#include "ratecheck/verify/claim.h"
#include "ratecheck/verify/curve.h"

namespace ratecheck::rates {

// In place of a column of sizes: the columns whose names are numbers, with one run in each row.
inline constexpr std::string_view kSizesInHeader = "@header";
// Or: 1 for each run's first value, 2 for its second, and so on.
inline constexpr std::string_view kSizesByRow = "@row";

enum class Repeats { kAuto, kLast, kReplicates };
enum class Wide { kAuto, kSeeds, kGroups };
Repeats ParseRepeats(std::string_view word, std::string_view where);
Wide ParseWide(std::string_view word, std::string_view where);
Decimal ParseDecimal(std::string_view word, std::string_view where);

// What a claim needs of the values.
struct Values {
  bool of_one_sign = true;       // The means get a logarithm.
  bool may_be_infinite = false;  // Under a quantile, that means "not yet".
};

inline Values ValuesFor(const Declarations& declared) {
  return {!declared.unknown_floor && declared.floor == 0, declared.quantile.has_value()};
}

struct CurveRequest {
  std::vector<std::string> files = {};  // Several are several seeds, unless grouped by "file".
  std::string x = {};
  std::vector<std::string> y = {};
  std::string seed_column = {};
  std::string stderr_column = {};
  std::vector<std::string> groups = {};
  std::vector<std::string> conditions = {};
  double from = -std::numeric_limits<double>::infinity();
  double to = std::numeric_limits<double>::infinity();
  Repeats repeats = Repeats::kAuto;
  Wide wide = Wide::kAuto;  // What several columns of y are.
  Decimal decimal = Decimal::kUnknown;
  Values values = {};
  // Otherwise a NaN or an infinity is an error.
  bool non_finite_diverged = false;
  // The sizes are levels, or those of a geometric rate. They may then be 0, and get no logarithm.
  bool even = false;
  OptionNames option = {};
  // If given, each curve is first read in that way, and stays so if this accepts it.
  std::function<bool(const Curve&)> is_even = {};

  [[nodiscard]] TableHints Hints() const;
};

struct TableCurve {
  std::string group;  // As "model = small". Empty if there is only one curve.
  std::string quantity;
  Curve curve;
  Notes notes;
  bool even = false;
};

// In the order of their first rows. A group whose cells are all empty has a curve without points.
std::vector<TableCurve> ReadCurves(const CurveRequest& request);
// For one table that is already read, in place of the request's files.
std::vector<TableCurve> CurvesOf(const Table& table, const CurveRequest& request);

}  // namespace ratecheck::rates
