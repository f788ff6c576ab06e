#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "claims/scope.h"
#include "cli/commands.h"
#include "input.h"
#include "ratecheck/reports/summary.h"

namespace ratecheck::rates {
namespace {

using reports::AlignColumns;
using Json = nlohmann::ordered_json;

constexpr int kMeasureFormatVersion = 1;
// Every run's outcome is kept in memory.
constexpr double kMostRuns = 2e7;
constexpr double kMostPoints = 1e5;

struct GridPoint {
  Setup setup;
  std::size_t diverged = 0;
  std::vector<Estimate> quantities = {};  // Over the runs that did not diverge.
};

// The last key changes fastest.
std::vector<GridPoint> MakeGrid(const Experiment& experiment,
                                const std::vector<Assignment>& assignments,
                                std::size_t replicates) {
  double points = 1;
  for (const Assignment& assignment : assignments) {
    if (experiment.FindKey(assignment.key) == nullptr) {
      Reject(experiment.name, "{}", Unknown("key", assignment.key, Names(experiment.keys)));
    }
    points *= static_cast<double>(assignment.values.size());
  }
  if (points > kMostPoints || points * static_cast<double>(replicates) > kMostRuns) {
    Reject("",
           "{:g} points of {} replicates are beyond the limit of {:g} points and {:g} runs; split "
           "the grid",
           points, replicates, kMostPoints, kMostRuns);
  }
  std::vector<GridPoint> grid;
  for (std::size_t index = 0; index < static_cast<std::size_t>(points); ++index) {
    Entries entries;
    std::size_t rest = index;
    for (const Assignment& assignment : std::views::reverse(assignments)) {
      entries.Set(assignment.key,
                  {assignment.values[rest % assignment.values.size()], assignment.text});
      rest /= assignment.values.size();
    }
    grid.push_back({Scope(experiment, entries).MakeSetup()});
  }
  return grid;
}

void Summarize(std::span<const Outcome> outcomes, GridPoint& point) {
  point.diverged = static_cast<std::size_t>(std::ranges::count_if(outcomes, &Outcome::empty));
  for (std::size_t q = 0; q < point.setup.experiment->quantities.size(); ++q) {
    std::vector<double> values;
    for (const Outcome& outcome : outcomes) {
      if (!outcome.empty()) values.push_back(outcome[q]);
    }
    point.quantities.push_back(ratecheck::Summarize(values));
  }
}

Json PointJson(const GridPoint& point) {
  const Experiment& experiment = *point.setup.experiment;
  Json json = {{"parameters", Json::object()},
               {"diverged", point.diverged},
               {"survivors_only", point.diverged > 0},
               {"precision", experiment.engine->precision(point.setup) == core::Precision::kSingle
                                 ? "single"
                                 : "double"}};
  for (const Key& key : experiment.keys) {
    Json& value = json["parameters"][key.name];
    if (key.domain.whole) {
      value = point.setup.Whole(key.name);
    } else {
      std::visit([&](const auto& parameter) { value = parameter; },
                 point.setup.parameters.at(key.name));
    }
  }
  for (std::size_t q = 0; q < point.quantities.size(); ++q) {
    json["quantities"][experiment.quantities[q].name] = {
        {"mean", point.quantities[q].mean}, {"stderr", point.quantities[q].standard_error}};
  }
  return json;
}

std::string EstimateText(const Estimate& estimate) {
  if (std::isnan(estimate.mean)) return "none";
  if (std::isnan(estimate.standard_error)) return fmt::format("{:.6g}", estimate.mean);
  return fmt::format("{:.6g} +- {:.2g}", estimate.mean, estimate.standard_error);
}

// Keys that stay the same go above the table.
std::string GridText(const std::vector<GridPoint>& grid, std::size_t replicates,
                     std::uint64_t seed) {
  const Experiment& experiment = *grid[0].setup.experiment;
  std::string fixed;
  std::vector<std::string> varying;
  for (const Key& key : experiment.keys) {
    const Parameter& first = grid[0].setup.parameters.at(key.name);
    if (std::ranges::all_of(
            grid, [&](const GridPoint& p) { return p.setup.parameters.at(key.name) == first; })) {
      fixed += fmt::format(" {}={}", key.name, ToText(first));
    } else {
      varying.push_back(key.name);
    }
  }
  std::vector<std::vector<std::string>> rows = {varying};
  for (const Quantity& quantity : experiment.quantities) rows[0].push_back(quantity.name);
  rows[0].emplace_back("diverged");
  for (const GridPoint& point : grid) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const std::string& key : varying) row.push_back(ToText(point.setup.parameters.at(key)));
    for (const Estimate& estimate : point.quantities) row.push_back(EstimateText(estimate));
    const bool partial = point.diverged > 0 && point.diverged < replicates;
    row.push_back(fmt::format("{}{}", point.diverged, partial ? " (means over survivors)" : ""));
  }
  return fmt::format("{}{}\n{} replicates, seed {}; mean +- one standard error\n\n{}",
                     experiment.name, fixed, replicates, seed, AlignColumns(rows));
}

}  // namespace

Reply MeasureGrid(const GridOptions& options, const CommonOptions& common) {
  const Experiment& experiment = FindExperiment(options.experiment, "");
  if (options.method == "solve")
    Reject("", "{} has no solver; use --method simulate", experiment.name);
  if (options.method != "simulate")
    Reject("", "{}", Unknown("method", options.method, {"simulate", "solve"}));
  std::vector<GridPoint> grid = MakeGrid(
      experiment,
      AssignmentsFor(options.assignments, common, experiment.FindKey("precision") != nullptr),
      options.replicates);

  Lab lab(common.lab);
  for (const GridPoint& point : grid) lab.Request(point.setup, options.replicates);
  lab.Run(experiment.name);
  for (GridPoint& point : grid) Summarize(lab.Outcomes(point.setup, options.replicates), point);

  if (!common.json) return {GridText(grid, options.replicates, common.lab.seed)};
  Json json = {{"format_version", kMeasureFormatVersion},
               {"experiment", experiment.name},
               {"seed", common.lab.seed},
               {"replicates", options.replicates}};
  for (const GridPoint& point : grid) json["points"].push_back(PointJson(point));
  return {json.dump(1) + '\n'};
}

}  // namespace ratecheck::rates
