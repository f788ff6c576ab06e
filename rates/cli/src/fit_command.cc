#include <unistd.h>

#include <cmath>

#include "command_line.h"
#include "json_output.h"
#include "ratecheck/fitting/fit.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {
namespace {

struct FitFlags {
  std::vector<std::string> files = {};
  std::vector<Entries::Item> keys = {};
  // In their place, for the second curve of a comparison.
  std::vector<std::string> other_files = {};
  std::vector<std::string> other_conditions = {};
  ReportFolder out = {};
};

constexpr int kFitFormatVersion = 1;

// Without a claim, programs expect the slope on a log-log plot, which is the size times that on a
// semi-log one.
void AddFactor(const Fit& fit, const SlopeFit& slope, Json& json) {
  const auto [lower, upper] = slope.interval;
  json["factor"] = *slope.factor;
  json["factor_interval"] = IntervalJson({std::exp(lower), std::exp(upper)});
  if (fit.check.is_claim) return;
  const double size = slope.points.back().size;
  json["slope"] = size * slope.slope;
  json["interval"] = IntervalJson({size * lower, size * upper});
  json["ruled_out"] = IntervalJson({size * slope.wide->lower, size * slope.wide->upper});
}

Json FitJson(const Fit& fit) {
  const Judgement& judgement = fit.judgement();
  Json json = {
      {"verdict", fit.check.is_claim ? Json(ToString(judgement.verdict)) : Json()},
      {"slope", judgement.rate ? Json(judgement.rate->fit.slope) : Json()},
      {"interval", IntervalJson(judgement.rate ? judgement.rate->fit.interval : Interval())},
      {"predicted", fit.check.is_claim && fit.result.predicted_exponent
                        ? Json(*fit.result.predicted_exponent)
                        : Json()},
      {"holds_within", judgement.holds_within ? Json(*judgement.holds_within) : Json()},
      {"ruled_out", judgement.ruled_out ? IntervalJson(*judgement.ruled_out) : Json()},
      {"group", fit.group},
      {"x", judgement.size_name},
      {"y", fit.result.quantity},
      {"finding", judgement.finding},
      {"advice", judgement.advice.text},
      {"notes", judgement.notes}};
  if (judgement.rate) {
    const SlopeFit& slope = judgement.rate->fit;
    if (slope.factor) {
      AddFactor(fit, slope, json);
    } else if (slope.wide) {
      json["wide_interval"] = IntervalJson(*slope.wide);
    }
    if (const auto& logarithm = judgement.rate->logarithm) {
      json["logarithm"] = {{"power", logarithm->power},
                           {"interval", IntervalJson(logarithm->interval)},
                           {"wide_interval", IntervalJson(logarithm->wide)}};
    }
  }
  if (judgement.comparison) json["difference"] = IntervalJson(judgement.comparison->difference);
  if (const std::vector<Fitted> estimates = fit.Estimates(); !estimates.empty()) {
    json["floor"] = estimates[0].value;
    json["floor_identified"] = !fit.law || fit.law->identifies_floor();
    json["estimates"] = EstimatesJson(estimates);
  }
  if (const auto found = fit.extrapolation()) {
    json["extrapolation"] = {{"order", found->order},
                             {"value", found->value},
                             {"uncertainty", found->uncertainty},
                             {"gci", found->index}};
  }
  for (const MeasuredPoint& point : judgement.points) {
    json["points"].push_back({{"size", point.size},
                              {"mean", point.estimate.mean},
                              {"stderr", point.estimate.standard_error},
                              {"replicates", point.replicates}});
  }
  return json;
}

std::string FitsJson(const std::vector<Fit>& fits) {
  Json json = {{"format_version", kFitFormatVersion}};
  if (fits.size() == 1) {
    json.update(FitJson(fits[0]));
  } else {
    json.update({{"verdict", fits[0].check.is_claim ? Json(ToString(JointVerdict(fits))) : Json()},
                 {"slope", nullptr},
                 {"interval", IntervalJson({})}});
  }
  for (const Fit& fit : fits) {
    if (!fit.group.empty()) json["groups"].push_back(FitJson(fit));
  }
  return Dump(json);
}

ExitCode ExitCodeOf(Verdict verdict) {
  if (verdict == Verdict::kHolds) return ExitCode::kAsExpected;
  return verdict == Verdict::kRefuted ? ExitCode::kContradicted : ExitCode::kInconclusive;
}

Reply FitTable(const FitFlags& flags, const CommonOptions& common) {
  const ReportFolder& out = flags.out;
  FitOptions options = ReadFitOptions(flags.keys, Door::kFlags);
  CurveRequest& request = options.request;
  request.files = flags.files;
  if (request.files.empty() && isatty(STDIN_FILENO) != 0)
    Reject("", "name a file, or pipe a table in");
  if (request.files.empty()) request.files = {"-"};
  if (request.y.empty() && request.x != kSizesInHeader) Reject("", "--y is required; see --help");
  if (!common.junit.empty() && !options.check.is_claim)
    Reject("", "--junit needs a claim; add --expect or --order");
  options.judge.seed = common.runner.seed;
  std::optional<Curve> other;
  if (!flags.other_files.empty() || !flags.other_conditions.empty()) {
    CurveRequest of_other = request;
    of_other.groups.clear();
    if (!flags.other_files.empty()) of_other.files = flags.other_files;
    if (!flags.other_conditions.empty()) of_other.conditions = flags.other_conditions;
    other = OtherCurveOf(of_other, ReadCurves);
  }
  const std::vector<Fit> fits = FitCurves(options, ReadCurves, other);

  Results results = ResultsOf(fits, options, "ratecheck " + ShellCommand(common.arguments));
  results.build = ThisBuild();
  PrepareOutputs(out, common);
  std::string written = SaveReport(results, out);
  written += SavePlots(results, MainPlot(results), common.exports);
  written += SaveJunit(results, common.junit);
  const ExitCode code = ExitCodeOf(JointVerdict(fits));
  if (!common.exports.table) return {common.json ? FitsJson(fits) : FitsText(fits) + written, code};
  Reply reply{FitsTable(fits, *common.exports.table), code};
  for (const Fit& fit : fits) {
    for (const std::string& note : fit.judgement().notes)
      if (!Contains(reply.notes, note)) reply.notes.push_back(note);
  }
  return reply;
}

}  // namespace

void AddFit(CommandLine& line, CommonOptions& common) {
  auto [command, flags] = line.Add(
      "fit", "Find the rate in a table or a log, or judge a claim about it",
      {"ratecheck fit errors.csv --x h --y error --order 2",
       "ratecheck fit errors.csv --x level --y error --order 2 --levels 2",
       "ratecheck fit meshes.csv --x dofs --y error --min-order 2 --dim 3",
       "ratecheck fit grids.csv --x h --y drag --floor fit",
       "ratecheck fit newton.log --x iteration --y residual --iteration-order 2",
       "ratecheck fit descent.csv --x k --y gap --expect 'O(0.9^k)'",
       "ratecheck fit seed-*.jsonl --x step --y loss --from 100 --plot loss.pdf",
       "ratecheck fit errors.csv --x h --y error --table latex",
       "ratecheck fit runs.csv --x n --y risk --seed-column seed --group method --out report",
       "ratecheck fit bench.json --x arg --y real_time --group family --expect 'Theta(n log n)'",
       "ratecheck fit runs.csv --x n --y risk --where lr=1 --compare faster --other-where lr=2",
       "ratecheck fit runs.csv --x flops --y loss --floor fit",
       "python3 simulate.py | ratecheck fit --x 1 --y 2"},
      FitTable);
  command.Argument("files", "Tables, or - for standard input. Several are several seeds",
                   flags.files, Use::kOptional);
  const auto keep = [&keys = flags.keys](const std::string& name) {
    return [&keys, name](const std::string& text) { keys.emplace_back(name, Entry{text}); };
  };
  for (const TableKey& key : TableKeys())
    AddKey(command, key, keep(key.name), (key.traits & TableKey::kRepeatable) != 0);
  for (const ClaimKey& key : ClaimKeys()) {
    if (FindTableKey(key.name) == nullptr) AddKey(command, key, keep(key.name));
  }
  command.Option("--other", "FILE", "For --compare: the other curve's table", flags.other_files);
  command.Option("--other-where", "CONDITION", "Its rows, in place of --where",
                 flags.other_conditions);
  AddJunit(command, common);
  AddTable(command, common, "the convergence table");
  AddOutputs(command, flags.out, common);
}

}  // namespace ratecheck::rates
