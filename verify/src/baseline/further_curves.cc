#include "baseline/curve_shifts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ratecheck::internal {
namespace {

// The ratios to the formula have no noise on record. They get the relative noise of the row, as
// whichever run has recorded that, or else of the last row.
GridRow RowOfRatios(const CheckResult& check, const CheckResult& counterpart, std::size_t row) {
  const auto& recorded = check.grid->rows.empty() ? counterpart.grid->rows : check.grid->rows;
  GridRow ratios{check.judgement.points};
  for (std::size_t j = 0; j < ratios.points.size(); ++j) {
    MeasuredPoint& point = ratios.points[j];
    const MeasuredPoint like = recorded.empty() ? point : recorded.at(row).points.at(j);
    const double fewer_runs = static_cast<double>(std::max<std::size_t>(like.replicates, 1)) /
                              static_cast<double>(std::max<std::size_t>(point.replicates, 1));
    const double ratio = check.grid->ratios.cells.at(row * ratios.points.size() + j);
    point.estimate = {ratio, std::abs(ratio * like.estimate.standard_error / like.estimate.mean) *
                                 std::sqrt(fewer_runs)};
  }
  return ratios;
}

}  // namespace

std::map<std::string, CheckResult> FurtherCurves(const CheckResult& check,
                                                 const CheckResult& counterpart) {
  std::map<std::string, CheckResult> curves;
  const auto add = [&](const std::string& name, const GridRow& row) {
    curves[name] = {.judgement = {.size_name = check.judgement.size_name, .points = row.points},
                    .noise = row.noise};
  };
  if (const auto& grid = check.grid; grid && counterpart.grid) {
    const bool measured = !grid->rows.empty() && !counterpart.grid->rows.empty();
    for (std::size_t row = 0; row + 1 < grid->ratios.rows.size(); ++row) {
      add(fmt::format(" with {} = {:.9g}", grid->ratios.row_name, grid->ratios.rows[row]),
          measured ? grid->rows.at(row) : RowOfRatios(check, counterpart, row));
    }
  }
  const auto fitted = [&](const SlopeFit& fit) {
    GridRow row;
    for (const FitPoint& point : fit.points)
      row.points.push_back({point.size, point.adjusted, check.judgement.points.at(0).replicates});
    return row;
  };
  const Judgement& judgement = check.judgement;
  if (judgement.comparison) add(" of the other curve", fitted(judgement.comparison->other));
  // The means say little of a quantile, and may be infinite.
  if (judgement.quantile && judgement.rate && judgement.claim == counterpart.judgement.claim)
    add(fmt::format(" at the quantile {:g}", *judgement.quantile), fitted(judgement.rate->fit));
  return curves;
}

}  // namespace ratecheck::internal
