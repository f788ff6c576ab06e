// Judges tables and functions for the package. The caller need not hold Python's lock.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "finding.h"
#include "ratecheck/verify/measure.h"

namespace ratecheck::rates {

// A table in memory: each column's name, and its cells as text. Without any, the request's files
// are read.
using Columns = std::vector<std::pair<std::string, std::vector<std::string>>>;
using TableToFit = std::pair<FitOptions, Columns>;

// A function, which may be still to be run.
struct Subject {
  std::vector<double> sizes;
  std::string size_name;
  std::string quantity;
  Measurement measurement;
};

// `other` is the second curve of a comparison.
Finding JudgeTable(const TableToFit& table, const std::optional<TableToFit>& other);
Finding JudgeSubject(FitOptions options, const Subject& subject,
                     const std::optional<Subject>& other);

}  // namespace ratecheck::rates
