#include <fmt/format.h>

#include <algorithm>

#include "command_line.h"
#include "json_output.h"
#include "ratecheck/claims/study.h"
#include "ratecheck/experiments/experiment.h"
#include "ratecheck/fitting/fit.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/running/studies.h"
#include "runner_setup.h"

namespace ratecheck::rates {
namespace {

struct ExploreFlags {
  std::string experiment = {};
  std::vector<std::string> assignments = {};
  std::string x = {};
  std::string y = {};
  std::vector<std::string> grid = {};
  std::vector<std::string> tuned = {};
  std::vector<std::string> whole = {};
  std::string minimize = {};
  std::string maximize = {};
  std::optional<std::string> predicted = {};
  std::vector<Entries::Item> declarations = {};
  std::optional<double> tolerance = {};
  std::string method = "simulate";
  std::optional<std::size_t> replicates = {};
  std::size_t looks = kMaxLooks;
  std::optional<double> time_limit = {};
  std::optional<std::string> cache = {};
  ReportFolder out = {};
};

constexpr int kExploreFormatVersion = 1;

std::vector<Entry> EntriesIn(const Assignment& assignment, const std::string& where) {
  return Mapped(assignment.values, [&](const std::string& value) { return Entry{value, where}; });
}

// The steps if they are a list, and otherwise the first list.
std::string SizeAmong(const std::vector<Assignment>& assignments) {
  std::vector<std::string> lists;
  for (const Assignment& assignment : assignments) {
    if (assignment.values.size() > 1 && ParseNumber(assignment.values[0]))
      lists.push_back(assignment.key);
  }
  for (const char* steps : {"T", "at"}) {
    if (Contains(lists, steps)) return steps;
  }
  if (lists.size() == 1) return lists[0];
  throw InputError("",
                   lists.empty() ? "give the sizes as a list, as in T=100,1000,10000"
                                 : "say which list has the sizes",
                   std::vector<Option>(lists.empty() ? 0 : 1, {"x"}));
}

// Each is the sizes, a name of the grid, or fixed.
void SortAssignments(const std::vector<Assignment>& assignments, const ExploreFlags& flags,
                     Study& study, Exploration& exploration) {
  study.size_name = flags.x.empty() ? SizeAmong(assignments) : flags.x;
  for (const Assignment& assignment : ParseAssignments(flags.grid))
    exploration.grid.push_back({assignment.key, EntriesIn(assignment, assignment.text)});
  for (const Assignment& assignment : assignments) {
    const Key* key = study.source->FindKey(assignment.key);
    if (assignment.key == study.size_name) {
      for (const std::string& size : assignment.values) {
        if (!ParseNumber(size)) Reject(assignment.text, "the size '{}' must be a number", size);
        study.sizes.push_back(*ParseNumber(size));
      }
    } else if (key != nullptr && key->domain.any_text) {
      study.parameters.Set(assignment.key, {assignment.WholeValue(), assignment.text});
    } else if (assignment.values.size() == 1) {
      study.parameters.Set(assignment.key, {assignment.values[0], assignment.text});
    } else {
      exploration.grid.push_back({assignment.key, EntriesIn(assignment, assignment.text)});
    }
  }
}

std::string QuantityOf(const ExploreFlags& flags, const Source& experiment) {
  if (!flags.y.empty()) return flags.y;
  if (experiment.quantities.empty())
    throw InputError("", "name the result whose exponent you want", {{"y"}});
  return experiment.quantities[0].name;
}

void AddTuning(const ExploreFlags& flags, const std::string& y, Study& study) {
  for (const Assignment& range : ParseAssignments(flags.tuned)) {
    const std::vector<Entry> ends = EntriesIn(range, "tune " + range.text);
    if (ends.size() != 2) Reject(ends[0].where, "give the two ends of the range to start from");
    study.tuned.push_back({range.key, ends[0], ends[1], Contains(flags.whole, range.key)});
  }
  for (const std::string& name : flags.whole) {
    if (!Contains(study.tuned, name, &TunedKey::name))
      Reject("", "{}", Unknown("tuned key", name, Names(study.tuned)));
  }
  const std::string goal = flags.minimize + flags.maximize;
  if (!goal.empty() && (study.tuned.empty() || (goal != flags.minimize && goal != flags.maximize)))
    Reject("", "give either minimize or maximize, and a key to tune");
  study.maximize = !flags.maximize.empty();
  study.goal = {goal.empty() ? y : goal, goal.empty() ? "y" : "the goal"};
  if (goal.empty() && y.starts_with("best_")) study.goal.text = QuantityOf({}, *study.source);
}

FigurePlan PlanOf(const ExploreFlags& flags, const CommonOptions& common,
                  const Source& experiment) {
  Study study{&experiment};
  study.method = ParseMethod(flags.method, "");
  const std::string y = QuantityOf(flags, experiment);
  Exploration exploration{.y = {y, "y"},
                          .y_name = y,

                          .tolerance = flags.tolerance,
                          .replicates = flags.replicates,
                          .looks = static_cast<int>(flags.looks)};
  exploration.declared = ReadFitOptions(flags.declarations, DoorOfUser(), false).check;
  SortAssignments(AssignmentsFor(flags.assignments, common, {&experiment}), flags, study,
                  exploration);
  AddTuning(flags, y, study);
  if (flags.predicted)
    exploration.predicted =
        EntriesIn(ParseAssignments({"predicted=" + *flags.predicted})[0], "predicted");
  for (Entry& prediction : exploration.predicted) {
    if (prediction.text == "nan") prediction.text.clear();
  }
  return PlanExploration(study, exploration);
}

std::string ExplorationJson(const FigureResult& figure, std::uint64_t seed) {
  Json json = {{"format_version", kExploreFormatVersion},
               {"experiment", figure.experiment},
               {"seed", seed},
               {"x", figure.x_label},
               {"y", figure.exponents[0].check.quantity},
               {"notes", figure.notes}};
  for (const Cell& cell : figure.exponents) {
    Json row = Json::object();
    for (const Setting& value : cell.place)
      row[value.name] =
          reports::NumberIn(value) ? Json(*reports::NumberIn(value)) : Json(value.text);
    row.update({{"slope", cell.slope()},
                {"low", cell.interval().lower},
                {"high", cell.interval().upper},
                {"predicted", cell.check.predicted_exponent.value_or(std::nan(""))},
                {"verdict", cell.verdict() ? Json(ToString(*cell.verdict())) : Json()},
                {"replicates", cell.replicates()},
                {"note", reports::NoteOn(cell)}});
    json["cells"].push_back(row);
  }
  return Dump(json);
}

Reply ExploreGrid(const ExploreFlags& flags, const CommonOptions& common) {
  const SourceSet sources = AsSources(BuiltInExperiments());
  const FigurePlan plan = PlanOf(flags, common, sources.FindExperiment(flags.experiment, ""));
  PrepareOutputs(flags.out, common);
  RunnerOptions runner_options = common.runner;
  if (flags.cache) {
    runner_options.cache = OpenCache(flags.cache, common.runner.warnings);
    PrepareForInterruption(runner_options, Rank::kAlone);
  }
  Runner runner(runner_options);
  Results results{.seed = common.runner.seed, .build = ThisBuild()};
  FigureResult& figure = results.figures.emplace_back(
      Explore(plan, runner, TimeLimit(flags.time_limit.value_or(HUGE_VAL)), DoorOfUser()));
  figure.command = "ratecheck " + ShellCommand(common.arguments);

  std::string written = SaveReport(results, flags.out);
  written += SavePlots(results, reports::PlotOf(figure), common.exports);
  const bool found = std::ranges::any_of(
      figure.exponents, [](const Cell& cell) { return !std::isnan(cell.slope()); });
  const ExitCode code = found ? ExitCode::kAsExpected : ExitCode::kInconclusive;
  if (common.exports.table)
    return {reports::ExponentTable(figure.exponents, *common.exports.table), code, figure.notes};
  return {common.json ? ExplorationJson(figure, results.seed)
                      : reports::ExponentsText(figure) + written,
          code};
}

auto Positive(const char* flag, std::optional<double>& target) {
  return [flag, &target](const std::string& text) {
    target = ParseNumber(text);
    if (!(target > 0)) Reject("", "{} is '{}', but must be a positive number", flag, text);
  };
}

}  // namespace

void AddExplore(CommandLine& line, CommonOptions& common) {
  auto [command, flags] =
      line.Add("explore", "Find an experiment's exponent in each cell of a grid, without a claim",
               {"ratecheck explore linear T=100,300,1000,3000,10000 M=64 optimizer=sgd,sign --tune "
                "eta=1e-3,0.1",
                "ratecheck explore linear T=1e4,1e5,1e6,1e7,1e8 M=1e6 alpha=1.5,2 beta=1.5,2 "
                "--method solve --plot map.pdf"},
               ExploreGrid);
  command.Argument("experiment", "See ratecheck list", flags.experiment);
  command.Argument("parameters",
                   "KEY=VALUE; one comma list has the sizes, and the others make the grid",
                   flags.assignments, Use::kOptional);
  command.Option("--x", "KEY", "The list that has the sizes (default: T, or the only list)",
                 flags.x);
  command.Option("--y", "QUANTITY", "Or a formula in them (default: the experiment's first)",
                 flags.y);
  command.Option("--grid", "KEY=VALUES", "A name of the grid, even if it has one value",
                 flags.grid);
  command.Option("--tune", "KEY=FROM,TO",
                 "Take its best value at each size, starting from this range", flags.tuned);
  command.Option("--whole", "KEY", "A tuned name of your own that takes only whole numbers",
                 flags.whole);
  command.Option("--minimize", "QUANTITY", "What the best value makes least (default: y)",
                 flags.minimize);
  command.Option("--maximize", "QUANTITY", "Or greatest", flags.maximize);
  command.Option("--predicted", "FORMULA", "The exponent in each cell, to hold the fit against",
                 flags.predicted);
  command.Option("--tolerance", "T", "An interval this narrow needs no more runs (default 0.05)",
                 Positive("--tolerance", flags.tolerance));
  for (const ClaimKey& key : ClaimKeys()) {
    if ((key.kinds & ClaimKey::kNone) == 0) continue;
    AddKey(command, key, [&keys = flags.declarations, name = key.name](const std::string& text) {
      keys.emplace_back(name, Entry{text});
    });
  }
  command.Count("--replicates", "Runs at each size to start with (default 32)", flags.replicates,
                kFewestReplicates, kMostReplicates);
  command.Count("--looks", "Each further one has four times the runs (default 3)", flags.looks, 1,
                kMaxLooks);
  command.Option("--time-limit", "SECONDS", "Add no runs beyond it",
                 Positive("--time-limit", flags.time_limit));
  command.Option("--method", "NAME", "simulate (default), or solve for the mean without runs",
                 flags.method);
  command.Option("--cache", "DIR", "Use and store finished runs there (default: none)",
                 flags.cache);
  command.Option("--out", "DIR", "Write a report there", flags.out);
  AddTable(command, common, "the table of exponents");
  AddPlots(command, common);
  AddSimulationOptions(command, common);
}

}  // namespace ratecheck::rates
