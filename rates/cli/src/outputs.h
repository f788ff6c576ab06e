// What commands write: the report's folder, plots and tables. It tells which failures are the
// user's to mend, and rescues the results from the others.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <vector>
#include "ratecheck/reports/plot.h"
#include "ratecheck/reports/report.h"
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

struct Exports {
  std::vector<std::string> plot_files = {};  // For the one plot that a command is about.
  std::string plot_folder = {};              // For all.
  std::optional<reports::Markup> table = {};
};

// Throws InputError unless its ending names a format that this build writes.
void CheckPlotFile(const std::string& path);

// Returns lines that say where they are. `main` is for the files, and needed only if there are any.
std::string SavePlots(const Results& results, const std::optional<reports::Plot>& main,
                      const Exports& exports);

}  // namespace ratecheck::rates
