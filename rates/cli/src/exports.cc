#include "exports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/reports/output.h"
#include "ratecheck/reports/summary.h"
#include "report_folder.h"

namespace ratecheck::rates {
namespace {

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
                             reports::OneLine(exports.plot_folder), fmt::join(endings, ", "));
}

}  // namespace ratecheck::rates
