#include <fmt/format.h>

#include <random>
#include <system_error>

#include "commands.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/reports/output.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"

namespace ratecheck::rates {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestResults = 256 << 20;

// Says where the results went, or nothing if that failed too.
std::string Rescue(const Results& results) {
  std::error_code ignored;
  const std::string path = fs::temp_directory_path(ignored) /
                           fmt::format("ratecheck-results-{:08x}.json", std::random_device()());
  try {
    reports::Output().WriteFile(path, reports::ToJson(results));
  } catch (const reports::Unwritable&) {
    return "";
  }
  return fmt::format(". The results are kept; render them with: ratecheck report {} --out DIR",
                     ShellQuote(path));
}

fs::path ResultsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? path / reports::kResultsName : path;
}

Results ParseResults(const fs::path& file, std::string_view content) {
  try {
    return reports::ResultsFromJson(content);
  } catch (const reports::MalformedResults& error) {
    Reject(file.string(), "cannot read it as the results of ratecheck verify: {}", error.what());
  }
}

using reports::FileKind;

FileKind KindOfPlot(const std::string& path) {
  if (path.ends_with(".pdf")) return FileKind::kPdf;
  return path.ends_with(".csv") ? FileKind::kCsv : FileKind::kSvg;
}

std::string InFormatOf(const std::string& path, const reports::Plot& plot) {
  if (KindOfPlot(path) == FileKind::kPdf) return reports::ToPdf(plot);
  return KindOfPlot(path) == FileKind::kCsv ? reports::ToCsv(plot) : reports::ToSvg(plot);
}

}  // namespace

void PrepareReportFolder(const ReportFolder& folder) {
  if (!folder) return;
  if (folder->empty()) Reject("", "--out is empty; name a folder");
  try {
    reports::Output::CheckFolder(*folder);
  } catch (const reports::Protected&) {
    throw;
  } catch (const reports::Unwritable& error) {
    Reject("", "{}; choose another folder with --out", error.what());
  }
}

std::string SaveReport(const Results& results, const ReportFolder& folder) {
  if (!folder) return "";
  try {
    reports::Output(DataFilesRead()).WriteReport(*folder, reports::RenderReport(results));
  } catch (const reports::Protected& refusal) {
    throw reports::Protected(refusal.what() + Rescue(results));
  } catch (const reports::Unwritable& error) {
    throw reports::Unwritable(error.what() + Rescue(results));
  }
  return fmt::format("Report: {}\n", (*folder / reports::kIndexName).string());
}

std::string SaveFile(std::string_view kind, const std::string& path, std::string_view content) {
  reports::Output(DataFilesRead()).WriteFile(path, content);
  return fmt::format("{}: {}\n", kind, reports::OneLine(path));
}

std::string SaveJunit(const Results& results, const std::string& path) {
  return path.empty() ? "" : SaveFile("JUnit", path, reports::ToJunit(results));
}

Results LoadResults(const fs::path& path) {
  const fs::path file = ResultsFile(path);
  return ParseResults(file, ReadDataFile(file, kLargestResults));
}

Results LoadLatestResults(const fs::path& path) {
  const fs::path file = ResultsFile(path);
  if (file.filename() == reports::kResultsName && reports::IsOutdated(file.parent_path())) {
    Reject(file.string(),
           "it is outdated, since the last command to write there did not finish; give that "
           "command again, or remove {} to use the earlier results",
           (file.parent_path() / reports::kOutdatedName).string());
  }
  return LoadResults(file);
}

// They are about to be replaced, so they do not count as an input.
std::optional<Results> EarlierResults(const ReportFolder& folder) {
  if (!folder || !fs::exists(*folder / reports::kResultsName)) return std::nullopt;
  const fs::path file = *folder / reports::kResultsName;
  return ParseResults(file, ReadFile(file, kLargestResults));
}

std::string FolderOfShard(const ShardResult& shard) {
  return fmt::format("shard-{}-of-{}", shard.index, shard.count);
}

void CheckPlotFile(const std::string& path) {
  if (path.ends_with(".pdf") && !reports::HasPdf()) Reject("--plot", "{}", reports::kNoPdf);
  if (path.ends_with(".svg") || path.ends_with(".pdf") || path.ends_with(".csv") ||
      path.starts_with("/dev/"))
    return;
  Reject("", "--plot is '{}', but must name a file that ends in .svg, .pdf or .csv", path);
}

void PrepareOutputs(const ReportFolder& out, const CommonOptions& common) {
  const reports::Output output(DataFilesRead());
  for (const std::string& path : common.exports.plot_files)
    output.CheckFile(path, KindOfPlot(path));
  if (!common.junit.empty()) output.CheckFile(common.junit, FileKind::kJunit);
  PrepareReportFolder(out);
}

std::string SavePlots(const Results& results, const std::optional<reports::Plot>& main,
                      const Exports& exports) {
  std::string lines;
  for (const std::string& path : exports.plot_files) {
    lines += main ? SaveFile("Plot", path, InFormatOf(path, *main))
                  : fmt::format("Nothing was drawn for {}.\n", reports::OneLine(path));
  }
  if (exports.plot_folder.empty()) return lines;
  const std::vector<reports::NamedPlot> plots = reports::AllPlots(results);
  std::vector<std::string> endings = {"svg", "csv"};
  if (reports::HasPdf()) endings.emplace_back("pdf");
  const reports::Output output(DataFilesRead());
  std::vector<reports::File> files;
  for (const auto& [name, plot] : plots) {
    for (const std::string& ending : endings) {
      const std::string path = fmt::format("{}/{}.{}", exports.plot_folder, name, ending);
      output.CheckFile(path, KindOfPlot(path));
      files.push_back({path, InFormatOf(path, plot)});
    }
  }
  for (const auto& [path, content] : files) output.WriteFile(path, content);
  return lines + fmt::format("Plots: {} in {}, as {}\n", plots.size(),
                             reports::OneLine(exports.plot_folder), Join(endings, ", "));
}

}  // namespace ratecheck::rates
