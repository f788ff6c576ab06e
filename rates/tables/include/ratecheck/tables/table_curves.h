// From tables to the curves that verify judges. Everything here throws InputError.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/tables/scales.h"
#include "ratecheck/tables/table.h"
#include "ratecheck/verify/curve.h"

namespace ratecheck::rates {

// In place of a column of sizes: the columns whose names are numbers, with one run in each row.
inline constexpr std::string_view kSizesInHeader = "@header";
// Or: 1 for each run's first value, 2 for its second, and so on.
inline constexpr std::string_view kSizesByRow = "@row";

enum class Repeats { kAuto, kLast, kReplicates };
enum class Wide { kAuto, kSeeds, kGroups };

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
  std::string encoding = kUtf8;
  Scales scales = {};
  // The share of the runs at a size that may be empty. If it is 0, a NaN or an infinity is an
  // error.
  double allowed_divergence = 0;
  // If given, each curve is first read in that way, and stays so if this accepts it.
  std::function<bool(const Curve&)> is_even = {};

  [[nodiscard]] TableHints Hints() const;
};

// A key that says how to read a table. Each is a flag of fit and a keyword of Python.
struct TableKey {
  enum Traits { kPlain = 0, kRepeatable = 1, kInClaimFiles = 2 };

  std::string name;
  const char* value;  // What stands for it in the help.
  const char* meaning;
  unsigned traits;
  void (*read)(const std::string& text, const std::string& where, CurveRequest& request);
};
const std::vector<TableKey>& TableKeys();
// Null if there is none.
const TableKey* FindTableKey(std::string_view name);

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
