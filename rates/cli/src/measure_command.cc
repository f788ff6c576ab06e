#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <ranges>

#include <sstream>
#include "command_line.h"
#include "json_output.h"
#include "ratecheck/claims/claim_spec.h"
#include "ratecheck/claims/sweep.h"
#include "ratecheck/experiments/experiment.h"
#include "ratecheck/reports/summary.h"
#include "runner_setup.h"

namespace ratecheck::rates {
namespace {

struct GridOptions {
  std::string experiment = {};
  std::vector<std::string> assignments = {};
  std::size_t replicates = 64;
  std::string method = "simulate";
  std::vector<std::string> shown = {};  // Quantities in the table, if not the usual ones.
  std::optional<std::string> cache = {};
};

using reports::AlignColumns;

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
std::vector<GridPoint> MakeGrid(const Source& experiment, std::vector<Assignment> assignments,
                                std::size_t replicates, Method method) {
  double points = 1;
  for (Assignment& assignment : assignments) {
    const Key* key = experiment.FindKey(assignment.key);
    if (key == nullptr) {
      Reject(experiment.name, "{}", Unknown("key", assignment.key, Names(experiment.keys)));
    }
    if (key->domain.any_text) assignment.values = {assignment.WholeValue()};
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
    grid.push_back({Scope(experiment, entries, method).MakeSetup()});
    const std::string objection = SolverObjection(grid.back().setup);
    if (!objection.empty())
      throw InputError(Describe(grid.back().setup), objection + ". Simulate it",
                       {{"method", "simulate"}});
  }
  return grid;
}

std::vector<std::string> WarningsAbout(const std::vector<GridPoint>& grid,
                                       const std::vector<Assignment>& assignments) {
  const auto setups = Mapped(grid, [](const GridPoint& point) { return &point.setup; });
  std::vector<std::string> warnings = {ConditionWarning(setups)};
  std::erase(warnings, "");
  for (const Assignment& given : assignments) {
    const Key& key = *setups[0]->source->FindKey(given.key);
    const auto uses_it = [&](const Assignment& other) {
      return other.WholeValue().find(key.name) != std::string::npos;
    };
    const auto meets_need = [&](const Setup* setup) { return setup->UnmetNeed(key).empty(); };
    if (std::ranges::any_of(assignments, uses_it) || std::ranges::any_of(setups, meets_need))
      continue;
    warnings.push_back(
        fmt::format("{} has no effect without {}", key.name, setups[0]->UnmetNeed(key)));
  }
  return warnings;
}

std::size_t QuantityCount(const Setup& setup) {
  const Source& experiment = *setup.source;
  return setup.method == Method::kSolve ? experiment.solved_quantities()
                                        : experiment.quantities.size();
}

// As indices into the experiment's quantities.
std::vector<std::size_t> ShownQuantities(const Setup& setup, const std::vector<std::string>& names,
                                         const std::vector<Assignment>& assignments) {
  std::vector<std::size_t> shown;
  for (const std::string& name : names) {
    shown.push_back(setup.source->QuantityIndex(name, "--show"));
    if (shown.back() >= QuantityCount(setup)) Reject("--show", "the solver does not give {}", name);
  }
  for (std::size_t q = 0; names.empty() && q < QuantityCount(setup); ++q) {
    const Quantity& quantity = setup.source->quantities[q];
    if (quantity.shown == Shown::kAlways ||
        Contains(assignments, quantity.shown_with, &Assignment::key))
      shown.push_back(q);
  }
  return shown;
}

void Summarize(std::span<const Outcome> outcomes, GridPoint& point) {
  point.diverged = static_cast<std::size_t>(std::ranges::count_if(outcomes, &Outcome::empty));
  const bool exact = point.setup.engine().exact;
  for (std::size_t q = 0; q < QuantityCount(point.setup); ++q) {
    std::vector<double> values;
    for (const Outcome& outcome : outcomes) {
      if (!outcome.empty()) values.push_back(outcome[q]);
    }
    point.quantities.push_back(ratecheck::Summarize(values));
    if (exact && point.diverged == 0) point.quantities.back().standard_error = 0;
  }
}

Json PointJson(const GridPoint& point) {
  const Source& experiment = *point.setup.source;
  Json json = {{"parameters", Json::object()},
               {"diverged", point.diverged},
               {"survivors_only", point.diverged > 0},
               {"precision", point.setup.engine().precision}};
  if (experiment.condition)
    json[experiment.condition->column] = experiment.condition->value(point.setup);
  for (const Key& key : experiment.keys) {
    Json& value = json["parameters"][key.name];
    // Beyond 2^53 not every count exists as a double, and beyond 2^64 none fits an integer.
    const double* number = std::get_if<double>(&point.setup.parameters.at(key.name));
    if (key.domain.whole && number != nullptr && Domain::Whole(0, 0x1p53).Contains(*number)) {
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
  if (estimate.standard_error == 0) return fmt::format("{:.10g}", estimate.mean);
  if (std::isnan(estimate.standard_error)) return fmt::format("{:.6g}", estimate.mean);
  return fmt::format("{:.6g} +- {:.2g}", estimate.mean, estimate.standard_error);
}

// Keys that stay the same go above the table, and those at their defaults on a line of their own if
// they have any effect. The others go into `varying`.
std::string FixedKeys(const std::vector<GridPoint>& grid,
                      const std::vector<Assignment>& assignments,
                      std::vector<std::string>& varying) {
  const Setup& first = grid[0].setup;
  std::string given;
  std::string defaults;
  for (const Key& key : first.source->keys) {
    const Parameter& value = first.parameters.at(key.name);
    const std::string text =
        key.domain.formula.empty() ? ToText(value) : core::OnOneLine(ToText(value));
    const bool is_given = Contains(assignments, key.name, &Assignment::key);
    if (std::ranges::any_of(
            grid, [&](const GridPoint& p) { return p.setup.parameters.at(key.name) != value; })) {
      if (is_given || ParseNumber(key.default_value)) varying.push_back(key.name);
    } else if (is_given || (!text.empty() && first.UnmetNeed(key).empty())) {
      (is_given ? given : defaults) += fmt::format(" {}={}", key.name, reports::OneLine(text));
    }
  }
  return given + (defaults.empty() ? "" : "\ndefaults:" + defaults);
}

std::string GridText(const std::vector<GridPoint>& grid, const std::vector<Assignment>& assignments,
                     const std::vector<std::size_t>& shown, std::size_t replicates,
                     std::uint64_t seed) {
  const Setup& first = grid[0].setup;
  const Source& experiment = *first.source;
  std::vector<std::string> varying;
  const std::string fixed = FixedKeys(grid, assignments, varying);
  const bool exact = first.engine().exact;
  std::vector<std::vector<std::string>> rows = {varying};
  for (const std::size_t q : shown) rows[0].push_back(experiment.quantities[q].name);
  const std::optional<Condition>& condition = experiment.condition;
  if (condition) rows[0].push_back(condition->column);
  if (!exact) rows[0].emplace_back("diverged");
  for (const GridPoint& point : grid) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const std::string& key : varying) row.push_back(ToText(point.setup.parameters.at(key)));
    for (const std::size_t q : shown)
      row.push_back(exact && point.diverged > 0 ? "diverged" : EstimateText(point.quantities[q]));
    if (condition) row.push_back(fmt::format("{:.3g}", condition->value(point.setup)));
    if (exact) continue;
    const bool partial = point.diverged > 0 && point.diverged < replicates;
    row.push_back(fmt::format("{}{}", point.diverged, partial ? " (means over survivors)" : ""));
  }
  std::string basis =
      fmt::format("{} replicates, seed {}; mean +- one standard error", replicates, seed);
  if (first.method == Method::kSolve)
    basis += ". The solver gives each one's mean over the examples";
  if (exact)
    basis = first.method == Method::kSolve ? "Means from the solver; nothing was simulated"
                                           : "Exact values";
  return fmt::format("{}{}\n{}\n\n{}", experiment.name, fixed, basis, AlignColumns(rows));
}

Reply MeasureGrid(const GridOptions& options, const CommonOptions& common) {
  const SourceSet sources = AsSources(BuiltInExperiments());
  const Source& experiment = sources.FindExperiment(options.experiment, "");
  const Method method = ParseMethod(options.method, "");
  experiment.Require(method, "");
  const std::vector<Assignment> assignments =
      AssignmentsFor(options.assignments, common, {&experiment});
  std::vector<GridPoint> grid = MakeGrid(experiment, assignments, options.replicates, method);
  const std::vector<std::size_t> shown = ShownQuantities(grid[0].setup, options.shown, assignments);

  const std::vector<std::string> warnings = WarningsAbout(grid, assignments);
  for (const std::string& warning : warnings) {
    if (common.runner.warnings != nullptr)
      *common.runner.warnings << "ratecheck: warning: " << warning << '\n';
  }

  RunnerOptions runner_options = common.runner;
  if (options.cache) {
    runner_options.cache = OpenCache(options.cache, common.runner.warnings);
    PrepareForInterruption(runner_options, Rank::kAlone);
  }
  Runner runner(runner_options);
  for (const GridPoint& point : grid) runner.Request(point.setup, options.replicates);
  runner.Run(experiment.name);
  for (GridPoint& point : grid) {
    if (runner.IsUnsolved(point.setup))
      throw InputError(Describe(point.setup), kUnsolvedReason + std::string(". Simulate it"),
                       {{"method", "simulate"}});
    Summarize(runner.OutcomesOf(point.setup, options.replicates), point);
  }

  if (!common.json)
    return {GridText(grid, assignments, shown, options.replicates, common.runner.seed)};
  Json json = {{"format_version", kMeasureFormatVersion},
               {"experiment", experiment.name},
               {"method", options.method},
               {"seed", common.runner.seed},
               {"replicates", grid[0].setup.engine().exact ? 1 : options.replicates},
               {"warnings", warnings}};
  for (const GridPoint& point : grid) json["points"].push_back(PointJson(point));
  return {Dump(json)};
}

}  // namespace

void AddMeasure(CommandLine& line, CommonOptions& common) {
  auto [command, options] =
      line.Add("measure", "Run an experiment without judging it",
               {"ratecheck measure quadratic alpha=3 beta=2 M=16 T=1000",
                "ratecheck measure linear T=1e3,1e4,1e5 'M=ceil(T^0.4)' eta=0.02,0.05",
                "ratecheck measure quadratic T=1e12,1e30 'M=2*T^0.4' --method solve",
                "ratecheck measure quadratic at=10,100,1000 coordinate=2 --show progress",
                "ratecheck measure random-features m=10,40,160 --replicates 256"},
               MeasureGrid);
  command.Argument("experiment", "See ratecheck list", options.experiment);
  command.Argument("parameters", "KEY=VALUE; a comma list sweeps, several make a grid",
                   options.assignments, Use::kOptional);
  command.Count("--replicates", fmt::format("Runs at each point (default {})", options.replicates),
                options.replicates, 1, kMostReplicates);
  command.Option("--method", "NAME", "simulate (default), or solve for the mean without runs",
                 options.method);
  const auto show = [&shown = options.shown](const std::string& list) {
    std::istringstream names(list);
    for (std::string name; std::getline(names, name, ',');) {
      if (!name.empty()) shown.push_back(name);
    }
  };
  command.Option("--show", "A,B", "The quantities in the table; see ratecheck list", show,
                 Use::kRepeatable);
  AddSimulationOptions(command, common);
  command.Option("--cache", "DIR", "Use and store finished runs there (default: none)",
                 options.cache);
}

}  // namespace ratecheck::rates
