// Knows ratecheck's own files by what every release has put into them.
#include "layout.h"
#include "ratecheck/reports/output.h"
#include "ratecheck/reports/plot.h"
#include "ratecheck/reports/results_json.h"

namespace ratecheck::reports {

std::optional<FileKind> KindOf(std::string_view content) {
  const auto is = [&](std::string_view start, std::string_view part) {
    return content.starts_with(start) && content.find(part) != std::string_view::npos;
  };
  if (is("<svg xmlns", R"(<rect class="paper" width=)")) return FileKind::kSvg;
  if (is("%PDF", "20000101000000Z)")) return FileKind::kPdf;  // Its fixed date.
  if (is(kCurvesHeading, "") || is(kMapHeading, "")) return FileKind::kCsv;
  if (is("<?xml", R"(<testsuites name="ratecheck")")) return FileKind::kJunit;
  if (is("### ", " Claims against the baseline: ")) return FileKind::kSummary;
  if (is(kIndexMarker, "")) return FileKind::kPage;
  try {
    static_cast<void>(ResultsFromJson(content));
    return FileKind::kResults;
  } catch (const MalformedResults&) {
    return std::nullopt;
  }
}

}  // namespace ratecheck::reports
