#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "ratecheck/input/digest.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/columns.h"
#include "readings.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMostGroups = 1000;
// Room that is never used costs nothing, while each move holds the readings twice.
constexpr std::size_t kGrowth = 8;

class Collector {
 public:
  Collector(const Table& table, std::uint32_t file, const ColumnRoles& roles,
            const CurveRequest& request, std::vector<Series>& series)
      : table_(table),
        file_(file),
        roles_(roles),
        request_(request),
        series_(series),
        filter_(table, request.conditions),
        starts_at_zero_(CountsProgress(roles.size_name)) {
    for (std::size_t k = 0; k < series.size(); ++k) series_by_group_[series[k].group] = k;
  }

  Collected Run() {
    std::vector<std::size_t> label_columns = roles_.groups;
    if (roles_.x != std::size_t{0} && !table_.label_column) label_columns.push_back(0);
    bool has_gaps = false;
    std::size_t next = kNone;
    Notes notes = ScanWithoutClosingRows(table_, label_columns, [&](const Row& row) {
      has_gaps = has_gaps || row.place > std::exchange(next, row.place + 1);
      if (filter_.Keeps(row)) Add(row);
      return true;
    });
    if (added_ == 0) RejectEmpty();
    for (const std::size_t k : roles_.groups) {
      if (!filled_groups_.contains(k))
        RejectData(table_.name,
                   "{} is empty in every row with a value, so it parts no groups; fill it in",
                   table_.Label(k));
    }
    const auto report = [&](const LineTally& tally, const std::string& what) {
      tally.Report(what, notes, table_.has_lines);
    };
    report(labelled_, fmt::format("Rows skipped that have text for {}", roles_.size_name));
    report(without_value_, fmt::format("Empty cells of {} skipped", roles_.quantity));
    report(without_size_, fmt::format("Rows skipped that have no {}", roles_.size_name));
    report(summaries_, "Rows skipped that sum up the runs");
    Notes about_zero;
    at_zero_.Report(fmt::format("Rows skipped at {} = 0, which has no logarithm", roles_.size_name),
                    about_zero, table_.has_lines);
    if (has_remarks_)
      notes.emplace_back("What follows a value after ± or in brackets was not used.");
    if (labels_.size() > 1) {
      notes.push_back(
          fmt::format("Lines labelled '{}' and '{}' were read as one curve; group or filter by "
                      "label to part them.",
                      Excerpt(labels_[0]), Excerpt(labels_[1])));
    }
    if (const std::string name = roles_.error ? Normalized(table_.Label(*roles_.error)) : "";
        name.ends_with("std") || name.ends_with("dev") || name == "sd")
      notes.push_back(
          fmt::format("{} was taken for standard errors. A standard deviation must first be "
                      "divided by the root of the number of runs.",
                      table_.Label(*roles_.error)));
    if (table_.decimals[roles_.y[0]] == Decimal::kComma)
      notes.emplace_back("Numbers were read with a decimal comma.");
    return {notes, about_zero, has_gaps};
  }

 private:
  [[noreturn]] void RejectCell(const Row& row, std::size_t column, std::string_view wanted) const {
    if (row.cells[column].starts_with(kFailedCell)) {
      throw BadData(table_.Where(row.place),
                    fmt::format("{} is from a run that {}; mend that run, or leave it out",
                                table_.Label(column), Excerpt(row.cells[column])),
                    {{"where"}});
    }
    RejectData(table_.Where(row.place), "{} is '{}', but must be {}; mend the cell, or empty it",
               table_.Label(column), Excerpt(row.cells[column]), wanted);
  }

  [[noreturn]] void RejectEmpty() const {
    filter_.RejectIfNothingMeets();
    const bool narrowed =
        !request_.conditions.empty() || std::isfinite(request_.from) || std::isfinite(request_.to);
    if (!first_label_.empty() && !narrowed) throw BadData(first_label_);
    RejectData(table_.name, "no row has a number for both {} and {}{}", roles_.size_name,
               roles_.quantity, narrowed ? " within the given range and conditions" : "");
  }

  // Nothing if the row is to be skipped.
  std::optional<double> SizeOf(const Row& row) {
    const std::string_view cell = row.cells[*roles_.x];
    if (const std::optional<double> size = table_.Number(row, *roles_.x)) return size;
    const auto is_empty = [&](std::size_t k) { return IsMissing(row.cells[k]); };
    if (std::ranges::all_of(roles_.y, is_empty)) return std::nullopt;
    if (NamesASummary(cell)) {
      summaries_.Add(row.place);
      return std::nullopt;
    }
    if (IsMissing(cell)) {
      KeepGroup(row);
      without_size_.Add(row.place);
      return std::nullopt;
    }
    // Units above the rows and totals below them are harmless. Between rows, text may be a
    // mistyped size or the header of another table.
    const bool has_value =
        std::ranges::any_of(roles_.y, [&](std::size_t k) { return IsNumber(row.cells[k]); });
    if (has_value && cell.find_first_of("0123456789#") != kNone)
      RejectCell(row, *roles_.x, "a number");
    const char* fix = "mend it, or give each table a file of its own";
    if (table_.columns[*roles_.x].empty())
      fix = "mend it, or if it heads the column, give the column by that name";
    if (cell == ".." || cell == "..." || cell == "\u2026")
      fix = "rows were left out in printing, so save the whole table as CSV";
    const std::string problem =
        fmt::format("{}: {} is '{}', but must be a number; {}", table_.Where(row.place),
                    roles_.size_name, Excerpt(cell), fix);
    if (first_label_.empty()) first_label_ = problem;
    if (has_value) KeepGroup(row);
    if (label_between_.empty() && (added_ > 0 || has_value)) label_between_ = problem;
    labelled_.Add(row.place);
    return std::nullopt;
  }

  // NaN for an empty cell that is not counted.
  double ImpliedSize(const Row& row, std::size_t column) {
    if (roles_.sizes_in_header) return *ReadingsOf(table_.columns[column]).with_point;
    if (IsMissing(row.cells[column])) return std::nan("");
    SeriesOf(row, column);
    return ++counts_[{series_by_group_[group_], RunOf(row, column)}];
  }

  // A line such as "[test] step 100 loss 0.9" must not join the others unseen.
  void WatchLabel(const Row& row) {
    const std::optional<std::size_t> column = table_.label_column;
    if (!column || column == roles_.seed || Contains(roles_.groups, *column)) return;
    if (labels_.size() < 2 && !IsUnit(row.cells[*column]) && !Contains(labels_, row.cells[*column]))
      labels_.emplace_back(row.cells[*column]);
  }

  void Add(const Row& row) {
    if (roles_.seed && NamesASummary(row.cells[*roles_.seed])) {
      summaries_.Add(row.place);
      return;
    }
    const std::optional<double> size = roles_.x ? SizeOf(row) : std::nullopt;
    if (roles_.x && !size) return;
    if (!label_between_.empty()) throw BadData(label_between_);
    for (const std::size_t column : roles_.y) {
      const double x = size ? *size : ImpliedSize(row, column);
      if (x < request_.from || x > request_.to || x == 0) KeepGroup(row);
      if (x < request_.from || x > request_.to) continue;
      const std::optional<double> y = table_.Number(row, column);
      if (!y && !IsMissing(row.cells[column])) RejectCell(row, column, "a number");
      if (!y) {
        AddEmpty(row, column, x);
      } else if (x == 0 && !request_.scales.even) {
        AddAtZero(row, column, *y);
      } else {
        AddValue(row, column, x, *y);
      }
    }
  }

  void AddValue(const Row& row, std::size_t column, double x, double y) {
    CheckSize(row, x);
    WatchLabel(row);
    if (added_ < 2) has_remarks_ |= StartOfRemark(row.cells[column]) != kNone;
    Series& series = SeriesOf(row, column);
    if (roles_.x) CheckUnit(row, *roles_.x, series.readings.empty(), series.units[0]);
    CheckUnit(row, column, series.readings.empty(), series.units[1]);
    std::vector<Reading>& readings = series.readings;
    if (readings.size() == readings.capacity()) readings.reserve(kGrowth * readings.size());
    readings.push_back(ReadingOf(row, column, x, y));
    ++added_;
  }

  void CheckUnit(const Row& row, std::size_t column, bool is_first, std::string& earlier) const {
    if (table_.units.empty()) return;
    const std::string_view unit = table_.UnitAt(row, column);
    if (is_first) earlier = unit;
    if (unit.empty() || earlier.empty() || unit == earlier) return;
    RejectData(table_.Where(row.place),
               "{0} goes with '{1}' here and with '{2}' before, which may be a unit that cannot be "
               "applied; give {0} in one unit",
               table_.Label(column), Excerpt(unit), Excerpt(earlier));
  }

  [[nodiscard]] Reading ReadingOf(const Row& row, std::size_t column, double x, double y) const {
    return {std::abs(x),        y,     ErrorOf(row),
            RunOf(row, column), file_, static_cast<std::uint32_t>(row.place)};
  }

  // A group that loses all its rows must still show, or the others would pass for the whole.
  void KeepGroup(const Row& row) {
    if (LacksLabel(row) || std::exchange(kept_place_, row.place) == row.place) return;
    for (const std::size_t column : roles_.y) {
      if (!IsMissing(row.cells[column])) SeriesOf(row, column);
    }
  }

  [[nodiscard]] bool LacksLabel(const Row& row) const {
    return std::ranges::any_of(roles_.groups, [&](auto k) { return IsMissing(row.cells[k]); });
  }

  void AddAtZero(const Row& row, std::size_t column, double y) {
    if (starts_at_zero_) at_zero_.Add(row.place);
    if (!request_.is_even) {
      if (!starts_at_zero_) CheckSize(row, 0);
    } else if (!LacksLabel(row) && !(roles_.seed && IsMissing(row.cells[*roles_.seed])) &&
               !(roles_.error && IsMissing(row.cells[*roles_.error]))) {
      SeriesOf(row, column).at_zero.push_back(ReadingOf(row, column, 0, y));
    }
  }

  void AddEmpty(const Row& row, std::size_t column, double x) {
    if (roles_.y_are_lists && row.cells[column].empty()) return;
    without_value_.Add(row.place);
    if (!(x > 0) || LacksLabel(row)) return;
    Series& series = SeriesOf(row, column);
    if (roles_.seed && IsMissing(row.cells[*roles_.seed])) return;
    series.empty.push_back({x, RunOf(row, column)});
  }

  void CheckSize(const Row& row, double x) const {
    if (std::isfinite(x) && (x > 0 || (x == 0 && request_.scales.even))) return;
    RejectSize(table_.Where(row.place), roles_.size_name, x);
  }

  [[nodiscard]] double ErrorOf(const Row& row) const {
    if (!roles_.error) return 0;
    const std::optional<double> error = table_.Number(row, *roles_.error);
    if (error >= 0.0 && std::isfinite(*error)) return *error;
    RejectData(table_.Where(row.place),
               "{} is '{}', but a standard error must be a number from 0 up",
               table_.Label(*roles_.error), Excerpt(row.cells[*roles_.error]));
  }

  // A run's number follows from its label, so the order of the rows cannot change a result.
  [[nodiscard]] std::uint64_t RunOf(const Row& row, std::size_t column) const {
    std::uint64_t run = roles_.by_file ? 0 : file_;
    if (roles_.y_are_seeds) run = Hash(table_.Label(column), run);
    if (!roles_.seed) return roles_.sizes_in_header ? Hash(std::to_string(row.place), run) : run;
    const std::string_view label = row.cells[*roles_.seed];
    if (IsMissing(label)) {
      RejectData(table_.Where(row.place),
                 "{} is empty, so the run of this row is unknown; fill it in",
                 table_.Label(*roles_.seed));
    }
    // A data frame writes the seed 3 as 3.0 once its column has had a gap.
    return Hash(label.ends_with(".0") ? label.substr(0, label.size() - 2) : label, run);
  }

  Series& SeriesOf(const Row& row, std::size_t column) {
    const bool own_curve = !roles_.sizes_in_header && roles_.y.size() > 1 && !roles_.y_are_seeds;
    group_.clear();
    const auto add = [&](std::string_view text) {
      group_.append(group_.empty() ? "" : ", ").append(text);
    };
    if (roles_.by_file) add(table_.name);
    for (const std::size_t k : roles_.groups) {
      if (!IsMissing(row.cells[k])) filled_groups_.insert(k);
      add(table_.Label(k));
      group_.append(" = ").append(row.cells[k]);
    }
    if (own_curve) add(table_.Label(column));
    const auto [place, is_new] = series_by_group_.try_emplace(group_, series_.size());
    if (is_new) series_.push_back({group_, own_curve ? table_.Label(column) : roles_.quantity});
    if (series_.size() > kMostGroups) {
      RejectData(table_.name, "there are more than {} groups; group by a column with fewer values",
                 kMostGroups);
    }
    return series_[place->second];
  }

  const Table& table_;
  std::uint32_t file_;
  const ColumnRoles& roles_;
  const CurveRequest& request_;
  std::vector<Series>& series_;
  RowFilter filter_;
  bool starts_at_zero_;  // In any column but a counter, a zero is more likely a fault.
  std::map<std::string, std::size_t> series_by_group_;
  std::string group_;
  std::map<std::pair<std::size_t, std::uint64_t>, double> counts_;  // By series and run.
  std::vector<std::string> labels_;                                 // The first two.
  std::set<std::size_t> filled_groups_;
  std::size_t added_ = 0;
  bool has_remarks_ = false;
  std::size_t kept_place_ = 0;
  std::string first_label_;
  std::string label_between_;
  LineTally labelled_;
  LineTally without_value_;
  LineTally without_size_;
  LineTally at_zero_;
  LineTally summaries_;
};

}  // namespace

void RejectSize(std::string_view where, const std::string& size_name, double size) {
  throw BadData(
      where,
      fmt::format("{} is {}, but a size must be positive and finite; mend it, or start later{}",
                  size_name, size, size == 0 ? ", or say that it is a level of refinement" : ""),
      size == 0 ? std::vector<Option>{{"from"}, {"levels"}} : std::vector<Option>{{"from"}});
}

Collected CollectReadings(const Table& table, std::uint32_t file, const ColumnRoles& roles,
                          const CurveRequest& request, std::vector<Series>& series) {
  return Collector(table, file, roles, request, series).Run();
}

}  // namespace ratecheck::rates
