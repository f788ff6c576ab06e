#include "judging.h"

#include <algorithm>

#include "ratecheck/input/errors.h"
#include "ratecheck/tables/sheet.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

CurveReading ReadingOf(const Columns& columns) {
  if (columns.empty()) return ReadCurves;
  return [&columns](const CurveRequest& request) {
    Sheet sheet;
    for (const auto& [name, cells] : columns) {
      if (sheet.column_by_name.contains(name))
        Reject("the data", "two columns are called '{}'; rename one", name);
      Sheet::Column& column = sheet.ColumnFor(name);
      for (std::uint32_t row = 0; row < cells.size(); ++row) sheet.Add(column, row, cells[row]);
    }
    Table table{.name = "the data", .columns = sheet.Names(), .has_lines = false};
    table.scan = ScanOf(std::move(sheet), 0, {}, table.name);
    FindSpellings(table, Decimal::kPoint);
    return CurvesOf(table, request);
  };
}

}  // namespace

Finding JudgeTable(const TableToFit& table, const std::optional<TableToFit>& other) {
  std::optional<Curve> second;
  if (other) second = OtherCurveOf(other->first.request, ReadingOf(other->second));
  return FindingOf(FitCurves(table.first, ReadingOf(table.second), second), table.first);
}

Finding JudgeSubject(FitOptions options, const Subject& subject,
                     const std::optional<Subject>& other) {
  TableCurve read{"",
                  subject.quantity,
                  Curve::Exact(subject.sizes, subject.sizes).Named(subject.size_name),
                  {},
                  options.request.scales.even};
  // The sizes alone settle the limit, so a doubt about it shows before anything is run.
  options.check = SettleLimit(read, options);
  const auto at_look = [&](const Measurement& runs, int look) {
    const auto* claim = std::get_if<Claim>(&options.check.prediction);
    return runs.AtLook(std::min(look, runs.looks()),
                       claim != nullptr ? internal::LeastReplicates(*claim) : 0);
  };
  if (options.check.is_claim)
    options.judge.looks =
        std::max(subject.measurement.looks(), other ? other->measurement.looks() : 1);
  for (int look = 1;; ++look) {
    read.curve = at_look(subject.measurement, look);
    const Fit fit = FitCurve(
        read, other ? std::optional(at_look(other->measurement, look)) : std::nullopt, options);
    if (look == options.judge.looks || !WorthAnotherLook(fit.judgement()))
      return FindingOf({fit}, options);
  }
}

}  // namespace ratecheck::rates
