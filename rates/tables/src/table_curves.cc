#include "ratecheck/tables/table_curves.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <span>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/tables/columns.h"
#include "ratecheck/verify/statistics.h"
#include "repeats.h"

namespace ratecheck::rates {
namespace {

using Rows = std::vector<Reading>;

class CurveReader {
 public:
  explicit CurveReader(const CurveRequest& request) : request_(request) {}

  void Add(Table table) {
    roles_ = FindRoles(table,
                       {.x = request_.x, .y = request_.y, .stderr_column = request_.stderr_column});
    RepeatLabels(table, roles_);
    if (roles_.x) AddBlockColumns(table, *roles_.x, request_.Hints());
    roles_ = FindRoles(table, request_);
    std::vector<std::size_t> before =
        Mapped(series_, [&](const Series& series) { return series.readings.size(); });
    const auto file = static_cast<std::uint32_t>(files_.size());
    Collected collected = CollectReadings(table, file, roles_, request_, series_);
    before.resize(series_.size());
    bool sizes_repeat = false;
    for (std::size_t k = 0; k < series_.size() && !sizes_repeat; ++k)
      sizes_repeat = SortAndFindRepeat(series_[k].readings, before[k]);
    CheckLabels(table, roles_, request_, sizes_repeat && request_.repeats == Repeats::kAuto,
                collected.notes);
    const std::string prefix = request_.files.size() > 1 ? table.name + ": " : "";
    for (const std::string& note : collected.notes) notes_.push_back(prefix + note);
    for (const std::string& note : collected.about_zero) about_zero_.push_back(prefix + note);
    files_.push_back({.name = table.name, .has_lines = table.has_lines});
    if (roles_.seed_guessed) guessed_seed_ = table.Label(*roles_.seed);
    if (request_.repeats != Repeats::kAuto || !collected.has_gaps || !table.text || !roles_.x)
      return;
    const std::vector<Block>& blocks = blocks_[file] = FindBlocks(table, *roles_.x);
    for (const Series& series : series_) {
      std::map<std::uint64_t, const Block*> firsts;
      for (const Reading& reading : series.readings) {
        if (reading.file != file) continue;
        const Block& block = blocks[BlockAt(blocks, reading.place)];
        const Block* other = firsts.try_emplace(reading.run, &block).first->second;
        if (block.title == other->title) continue;
        const auto [above, below] = std::minmax({&block, other});
        RejectMixed(table.Where(below->place),
                    fmt::format("the blocks under '{}' and '{}'", Excerpt(above->title),
                                Excerpt(below->title)),
                    "title", "title=" + above->title);
      }
    }
  }

  std::vector<TableCurve> Finish() && {
    std::vector<TableCurve> curves;
    curves.reserve(series_.size());
    for (Series& series : series_) {
      Sort(series.readings);
      if (request_.allowed_divergence > 0) EmptyNonFinite(series);
      std::optional<TableCurve> even = TryAsEven(series);
      if (!even && !series.at_zero.empty() && !CountsProgress(roles_.size_name))
        RejectSize(Where(series.at_zero[0]), roles_.size_name, 0);
      curves.push_back(even ? *even
                            : Read(series, std::move(series.readings), request_.scales.even));
    }
    return curves;
  }

 private:
  // Among the readings from `first` on, which are those of one file.
  static bool SortAndFindRepeat(Rows& readings, std::size_t first) {
    Rows later(readings.begin() + static_cast<std::ptrdiff_t>(first == 0 ? readings.size() : first),
               readings.end());
    Rows& own = first == 0 ? readings : later;
    Sort(own);
    return std::ranges::adjacent_find(own, SameRun) != own.end();
  }

  [[nodiscard]] std::string Where(const Reading& reading) const {
    return files_[reading.file].Where(reading.place);
  }

  [[nodiscard]] TableCurve Read(const Series& series, Rows readings, bool even,
                                std::size_t stride = 1) const {
    TableCurve read{series.group, series.quantity, {}, notes_, even};
    if (!even) Append(read.notes, about_zero_);
    NoteEmptyEnd(series, readings, read.notes);
    if (IsBestSoFar(series.quantity, readings)) {
      read.notes.push_back(fmt::format(
          "Warning: {} looks like the best value so far. Its rows are then not independent, and "
          "one run's interval is too narrow; give several seeds, or fit the values themselves.",
          series.quantity));
    }
    read.curve =
        MakeCurve(series, std::move(readings), even, stride, read.notes).Named(roles_.size_name);
    return read;
  }

  [[nodiscard]] std::optional<TableCurve> TryAsEven(const Series& series) const {
    if (!request_.is_even) return std::nullopt;
    auto [readings, stride] = ThinEvenly(series.readings);
    if (stride == 1) readings.insert(readings.end(), series.at_zero.begin(), series.at_zero.end());
    Sort(readings);
    try {
      TableCurve read = Read(series, std::move(readings), true, stride);
      return request_.is_even(read.curve) ? std::optional(read) : std::nullopt;
    } catch (const InputError&) {
      return std::nullopt;  // The usual reading names any fault that matters to it.
    }
  }

  void NoteEmptyEnd(const Series& series, const Rows& readings, Notes& notes) const {
    // A value that is logged seldom ends a little before the others.
    constexpr double kClearlyBeyond = 1.25;
    if (readings.empty() || series.empty.empty()) return;
    const double least = readings.front().x;
    const double greatest = readings.back().x;
    const auto [first, last] = std::ranges::minmax(series.empty, {}, &EmptyCell::x);
    const bool below = greatest <= 1 && first.x * kClearlyBeyond < least;
    if (!below && last.x <= kClearlyBeyond * greatest) return;
    notes.push_back(fmt::format(
        "{} has no value beyond {} = {:g}, though its rows go on to {:g}. If those "
        "runs failed, the rest cannot speak for them.",
        series.quantity, roles_.size_name, below ? least : greatest, below ? first.x : last.x));
  }

  [[nodiscard]] bool AreReplicates(const RepeatCounts& counts) const {
    if (request_.repeats != Repeats::kAuto) return request_.repeats == Repeats::kReplicates;
    if (counts.differing == 0 || roles_.seed) return false;
    if (counts.repeated == counts.sizes) return true;
    if (2 * counts.many <= counts.sizes) return false;
    throw BadData(files_[0].name,
                  fmt::format("most values of {} come three times or more, but {} only once, so "
                              "the repeats could be replicates or restarts; say which",
                              roles_.size_name, counts.sizes - counts.repeated),
                  {{"repeats", "replicates"}, {"repeats", "last"}});
  }

  // Returns whether the repeats became runs of their own.
  bool ResolveRepeats(Rows& readings, Notes& notes) const {
    const RepeatCounts counts = CountRepeats(readings);
    if (counts.repeated == 0) return false;
    if (AreReplicates(counts)) {
      if (roles_.error)
        throw BadData(files_[0].name,
                      roles_.size_name +
                          " repeats, but a standard error goes with one mean for each size; leave "
                          "it out, or keep the last row of each",
                      {{"repeats", "last"}});
      notes.push_back(fmt::format(
          "Rows with the same {} were taken as independent replicates. If they are runs that go on "
          "from size to size, name their seeds' column.",
          roles_.size_name));
      return true;
    }
    const auto is_parted = [&](const Reading& start) {
      const auto found = blocks_.find(start.file);
      return found != blocks_.end() && found->second.size() > 1 &&
             found->second[std::max<std::size_t>(BlockAt(found->second, start.place), 1)].is_parted;
    };
    const std::optional<Reading> start = SecondStart(readings, is_parted);
    if (start && counts.differing > 0 && request_.repeats == Repeats::kAuto)
      RejectMixed(Where(*start),
                  fmt::format("{} starts again here. The rows above and below", roles_.size_name),
                  "block", "block=1");
    notes.push_back(
        fmt::format("{} values of {} come more than once, as after a restart; the "
                    "later row of each was kept.",
                    counts.repeated, roles_.size_name));
    if (const Reading& last = *std::ranges::max_element(readings, {}, &Reading::place);
        last.x < readings.back().x && readings.front().place < readings.back().place &&
        last.run == readings.back().run) {
      notes.push_back(
          fmt::format("After its restart a run got only to {} = {:g}. The rows beyond that are "
                      "from before, and were kept.",
                      roles_.size_name, last.x));
    }
    KeepLastOfRepeats(readings);
    return false;
  }

  void CheckFinite(Rows& readings, const std::string& quantity) const {
    ForEachStretch(readings, SameSize, [&](std::span<Reading> size) {
      const bool may_be_late = request_.scales.of_quantile && size.size() > 1;
      for (const Reading& reading : size) {
        if (std::isfinite(reading.y) || (may_be_late && reading.y > 0)) continue;
        throw BadData(
            Where(reading),
            fmt::format("{} is {}, so there is no rate to fit; mend that run, or {}", quantity,
                        reading.y,
                        size.size() > 2 ? "judge the others if they are the most, or stop before it"
                                        : "stop before it"),
            size.size() > 2 ? std::vector<Option>{{"allow_diverged"}, {"from"}, {"to"}}
                            : std::vector<Option>{{"from"}, {"to"}});
      }
    });
  }

  // `curve` is that of the readings.
  [[nodiscard]] Curve WithSignsChecked(Curve curve, const Rows& readings,
                                       const std::string& quantity, bool of_means) const {
    const std::optional<double> size =
        request_.scales.of_one_sign ? internal::SizeWithoutLogarithm(curve) : std::nullopt;
    if (!size) return curve;
    const double mean = FindIn(curve.points(), *size, &Point::size)->estimate.mean;
    throw BadData(
        Where(*FindIn(readings, *size, &Reading::x)),
        fmt::format("{}{} is {:g} at {} = {:g}, which has no logarithm; {}, or stop before it",
                    of_means ? "the mean of " : "", quantity, mean, roles_.size_name, *size,
                    mean == 0
                        ? "print more digits, choose a problem that leaves an error to measure"
                        : "give a quantity of one sign"),
        {{"from"}, {"to"}});
  }

  void NoteDiverged(const std::vector<Replicate>& diverged, const std::string& quantity,
                    Notes& notes) const {
    if (diverged.empty()) return;
    notes.push_back(fmt::format(
        "Empty {}cells of {} count as runs that diverged, the first at {} = {:g}. If those runs "
        "merely stopped there, remove their empty rows, or narrow the range of sizes.",
        request_.allowed_divergence > 0 ? "and non-finite " : "", quantity, roles_.size_name,
        std::ranges::min(diverged, {}, &Replicate::size).size));
  }

  void EndAtSelectiveStop(Rows& readings, Notes& notes) const {
    const std::optional<double> end = SizeOfSelectiveStop(readings);
    if (!end || readings.back().x <= 1) return;
    std::erase_if(readings, [&](const Reading& reading) { return reading.x > *end; });
    notes.push_back(fmt::format(
        "The curve ends at {} = {:g}, since the runs that stop there differ clearly from those "
        "that go on. A mean of the rest would bend it.",
        roles_.size_name, *end));
  }

  void NoteUnequalRuns(const Curve& curve, Notes& notes) const {
    const auto [fewest, most] = std::ranges::minmax_element(curve.points(), {}, &Point::replicates);
    if (fewest->replicates() == most->replicates()) return;
    const auto last_full = std::ranges::find(curve.points().rbegin(), curve.points().rend(),
                                             most->replicates(), &Point::replicates);
    notes.push_back(fmt::format(
        "The sizes have from {} to {} runs; the last with all of them is {} = {:g}. Runs that "
        "stopped early may differ from those that went on.",
        fewest->replicates(), most->replicates(), roles_.size_name, last_full->size));
  }

  // `readings` are sorted, and hold every `stride`-th size of the series.
  Curve MakeCurve(const Series& series, Rows readings, bool even, std::size_t stride,
                  Notes& notes) const {
    if (readings.empty()) return OfMeans(readings);
    const std::string& quantity = series.quantity;
    const bool independent = ResolveRepeats(readings, notes);
    CheckFinite(readings, quantity);
    std::vector<Replicate> diverged =
        stride > 1 ? std::vector<Replicate>() : DivergedAtEnd(readings, series.empty);
    if (even) {
      Thinned thinned = ThinEvenly(readings);
      readings = std::move(thinned.readings);
      stride *= thinned.stride;
      if (stride > 1) notes.push_back(fmt::format("Only one size in {} was read.", stride));
    }
    const std::size_t sizes = SizesOf(readings).size();
    const bool binned = !even && sizes > kMostUnbinned;
    const bool several = independent || !request_.seed_column.empty() || roles_.y_are_seeds ||
                         (files_.size() > 1 && !roles_.by_file) || readings.size() > sizes;
    // Replicates are counted at the sizes of the table, before bins hide those.
    const auto add_diverged = [&] {
      Append(diverged, DivergedRuns(readings, series.empty, {independent, sizes > kMostUnbinned}));
    };
    if (independent) {
      add_diverged();
      NumberReplicates(readings, binned);
    }
    if (!several) {
      for (Reading& reading : readings) reading.run = 0;
      if (!even && !roles_.error) DropUnresolvedEnd(readings, quantity, notes);
    }
    if (several && !guessed_seed_.empty())
      notes.push_back(fmt::format("The column {} was taken for the seeds.", guessed_seed_));
    if (binned) {
      readings = AverageInBins(readings);
      if (independent) MoveToBins(readings, diverged);
      notes.push_back(
          fmt::format("Over {} sizes are too many to fit one by one, so they were averaged in bins "
                      "of equal width on a log scale.",
                      kMostUnbinned));
    }
    if (!several) return WithSignsChecked(OfMeans(readings), readings, quantity, binned);
    if (!independent) add_diverged();
    NoteDiverged(diverged, quantity, notes);
    if (!independent && diverged.empty() && !roles_.y_are_lists)
      EndAtSelectiveStop(readings, notes);
    Curve curve = WithSignsChecked(OfRuns(readings, std::move(diverged)), readings, quantity, true);
    NoteUnequalRuns(curve, notes);
    return curve;
  }

  static Curve OfMeans(const Rows& readings) {
    return Curve::FromMeans(Mapped(readings, &Reading::x), Mapped(readings, &Reading::y),
                            Mapped(readings, &Reading::error));
  }

  static Curve OfRuns(const Rows& readings, std::vector<Replicate> runs) {
    runs.reserve(runs.size() + readings.size());
    for (const Reading& reading : readings) runs.push_back({reading.x, reading.run, reading.y});
    return Curve::FromRuns(std::move(runs));
  }

  const CurveRequest& request_;
  ColumnRoles roles_;
  std::vector<Series> series_;
  std::vector<Table> files_;  // Without their rows.
  Notes notes_;
  Notes about_zero_;
  std::string guessed_seed_;
  std::map<std::uint32_t, std::vector<Block>> blocks_;  // By file, where text parts its rows.
};

}  // namespace

TableHints CurveRequest::Hints() const {
  TableHints hints{.names = y,
                   .settings = groups,
                   .numeric_header = x == kSizesInHeader,
                   .single_column = x == kSizesByRow,
                   .decimal = decimal,
                   .encoding = encoding};
  Append(hints.settings, {x, seed_column});
  Append(hints.names, hints.settings);
  hints.names.push_back(stderr_column);
  for (const std::string& condition : conditions)
    hints.settings.push_back(condition.substr(0, condition.find_first_of(kRelationSigns, 1)));
  return hints;
}

std::vector<TableCurve> ReadCurves(const CurveRequest& request) {
  CurveReader reader(request);
  for (auto file = request.files.begin(); file != request.files.end(); ++file) {
    const auto is_same = [&](const std::string& earlier) {
      std::error_code ignored;
      return earlier == *file || std::filesystem::equivalent(earlier, *file, ignored);
    };
    if (std::any_of(request.files.begin(), file, is_same))
      Reject(*file, "it is given twice, and one run is no two seeds; give it once");
    reader.Add(ReadTable(*file, request.Hints()));
  }
  return std::move(reader).Finish();
}

std::vector<TableCurve> CurvesOf(const Table& table, const CurveRequest& request) {
  CurveReader reader(request);
  reader.Add(table);
  return std::move(reader).Finish();
}

}  // namespace ratecheck::rates
