// The report's folder as the commands see it: which failures are the user's to mend, and what is
// rescued from the others.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "ratecheck/verify/results.h"

namespace ratecheck::rates {

// With none, the functions below do nothing.
using ReportFolder = std::optional<std::filesystem::path>;

// Throws InputError if a report could not be written there.
void PrepareReportFolder(const ReportFolder& folder);

// Returns a line that says where the report is. If writing fails, the results go to a temporary
// file, which the exception names.
std::string SaveReport(const Results& results, const ReportFolder& folder);

// Each returns a line that says where the file is. No JUnit file is written for an empty path.
std::string SaveFile(std::string_view kind, const std::string& path, std::string_view content);
std::string SaveJunit(const Results& results, const std::string& path);

// From results.json, plain or gzipped, or the folder that holds it. Throws InputError.
Results LoadResults(const std::filesystem::path& path);
// The same, but not from a report that a later command failed to replace.
Results LoadLatestResults(const std::filesystem::path& path);
// Those of the report in a folder, if it has one.
std::optional<Results> EarlierResults(const ReportFolder& folder);

}  // namespace ratecheck::rates
