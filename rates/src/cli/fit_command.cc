#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "cli/json_output.h"
#include "cli/table_commands.h"
#include "data/data_file.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/baseline.h"
#include "scaling/floor_rate.h"

namespace ratecheck::rates {
namespace {

constexpr int kFitFormatVersion = 1;

struct Fit {
  std::string group;
  std::string quantity;
  Judgement judgement;  // Its claim is empty, and its verdict void, if nothing was expected.
  std::optional<CurveNoise> noise;
  std::optional<LawFit> law;

  [[nodiscard]] std::string Id() const { return group.empty() ? quantity : group; }
  [[nodiscard]] bool has_verdict() const { return !judgement.claim.empty(); }
};

Rate RateOf(const FitOptions& options) {
  if (options.tolerance && !options.expect) Reject("", "--tolerance needs a claim; add --expect");
  const Declarations declared{
      .limit = options.limit, .floor = options.floor, .unknown_floor = options.fit_floor};
  if (!options.expect) return {.declared = declared};
  try {
    Rate rate = ParseRate(*options.expect, {options.tolerance, declared});
    if (options.limit && rate.declared.limit != options.limit)
      Reject("", "--expect and --limit name different limits; remove one");
    rate.variable.clear();  // Messages use the column's name.
    return rate;
  } catch (const std::invalid_argument& error) {
    Reject("--expect", "{}", error.what());
  }
}

// Sizes up to 1 are nearly always steps that tend to 0. A bound would turn into its opposite if
// they were not, so it gets no guess.
void SettleLimit(TableCurve& read, Rate& rate) {
  if (rate.declared.limit) return;
  const bool small = read.curve.points().back().size <= 1;
  const std::string& name = read.curve.size_name();
  if (small && rate.order != Order::kTheta)
    Reject("",
           "no {} is above 1, and a bound depends on where it tends; pass --limit 0 or --limit "
           "infinity",
           name);
  if (small)
    read.notes.push_back(fmt::format(
        "No {} is above 1, so it was taken to tend to 0; --limit says otherwise.", name));
  rate.declared.limit = small ? Limit::kZero : Limit::kInfinity;
}

Fit JudgeCurve(TableCurve read, Rate rate, const FitOptions& options, const CommonOptions& common) {
  SettleLimit(read, rate);
  auto [judgement, law] =
      JudgeTableRate(read.curve, rate, {.seed = common.lab.seed, .threads = common.lab.threads});
  judgement.notes.insert(judgement.notes.begin(), read.notes.begin(), read.notes.end());
  if (!options.expect) {
    judgement.claim.clear();
    if (judgement.rate && (!law || law->identifies_floor())) judgement.advice = {};
  }
  return {reports::OneLine(read.group), read.quantity, judgement, NoiseOf(read.curve), law};
}

std::vector<Setting> SettingOf(const CurveRequest& request) {
  std::vector<std::string> files(request.files.size());
  std::ranges::transform(request.files, files.begin(), DataFileName);
  std::vector<Setting> setting = {
      {"file", fmt::to_string(fmt::join(files, ", "))},
      {"seed_column", request.seed_column},
      {"stderr_column", request.stderr_column},
      {"where", fmt::to_string(fmt::join(request.conditions, " && "))},
      {"from", std::isinf(request.from) ? "" : fmt::to_string(request.from)},
      {"to", std::isinf(request.to) ? "" : fmt::to_string(request.to)}};
  std::erase_if(setting, [](const Setting& s) { return s.text.empty(); });
  return setting;
}

ClaimResult ClaimOf(const Fit& fit, const Rate& rate) {
  CheckResult check{.quantity = fit.quantity,
                    .judgement = fit.judgement,
                    .predicted_exponent = rate.exponent,
                    .noise = fit.noise};
  if (rate.tolerance > DefaultTolerance(rate.exponent))
    check.tolerance_reason = "It was set above the default on the command line.";
  return {.id = fit.Id(),
          .statement = fmt::format("{} is {}.", fit.quantity, fit.judgement.claim),
          .verdict = fit.judgement.verdict,
          .experiment = kTableExperiment,
          .looks_used = 1,
          .looks_planned = 1,
          .checks = {check}};
}

FigureResult SlopeFigureOf(const Fit& fit, bool adjusted) {
  const Judgement& judgement = fit.judgement;
  FigureResult figure{
      .id = fit.Id(),
      .source = "Found",
      .title = fmt::format("{} against {}", fit.Id(), judgement.size_name),
      .caption = fmt::format("{}. {}", judgement.finding, judgement.advice.text),
      .x_label = judgement.size_name,
      .y_label = fit.quantity + (adjusted && judgement.rate ? ", without its floor" : ""),
      .curves = {{fit.quantity, false, judgement.points}},
      .notes = judgement.notes};
  if (judgement.rate) figure.fit = judgement.rate->fit;
  return figure;
}

FigureResult LawFigureOf(const Fit& fit) {
  const Judgement& judgement = fit.judgement;
  FigureResult figure{.id = fit.Id() + "/law",
                      .source = "Law",
                      .title = fmt::format("{} and its floor", fit.Id()),
                      .caption = fmt::format("{} = E + A {}^-a", fit.quantity, judgement.size_name),
                      .x_label = judgement.size_name,
                      .y_label = fit.quantity,
                      .curves = {{"measured", false, judgement.points, true}, {"fitted law", true}},
                      .estimates = FloorEstimates(*fit.law)};
  for (const MeasuredPoint& point : judgement.points)
    figure.curves[1].points.push_back({point.size, {fit.law->law.At({point.size, 1})}});
  if (!fit.law->identifies_floor())
    figure.notes.push_back("Warning: " + fit.law->FloorWarning() + '.');
  return figure;
}

FigureResult OverviewOf(const std::vector<Fit>& fits) {
  const bool one_quantity =
      std::ranges::count(fits, fits[0].quantity, &Fit::quantity) == std::ssize(fits);
  FigureResult figure{.id = "all groups",
                      .title = "All groups",
                      .x_label = fits[0].judgement.size_name,
                      .y_label = one_quantity ? fits[0].quantity : "value"};
  for (const Fit& fit : fits) {
    const auto& rate = fit.judgement.rate;
    figure.curves.push_back({rate ? fmt::format("{}: {:.3f}", fit.Id(), rate->fit.slope) : fit.Id(),
                             false, fit.judgement.points});
  }
  return figure;
}

Results ResultsOf(const std::vector<Fit>& fits, const Rate& rate, const FitOptions& options,
                  const std::string& command) {
  Results results{.build = ThisBuild()};
  if (fits.size() > 1) results.figures.push_back(OverviewOf(fits));
  for (const Fit& fit : fits) {
    if (options.expect) {
      results.claims.push_back(ClaimOf(fit, rate));
    } else {
      results.figures.push_back(SlopeFigureOf(fit, options.fit_floor || options.floor != 0));
    }
    if (fit.law) results.figures.push_back(LawFigureOf(fit));
  }
  const auto describe = [&](auto& result) {
    result.experiment = kTableExperiment;
    result.setting = SettingOf(options.request);
    result.command = command;
  };
  std::ranges::for_each(results.claims, describe);
  std::ranges::for_each(results.figures, describe);
  return results;
}

Json FitJson(const Fit& fit, const Rate& rate) {
  const Judgement& judgement = fit.judgement;
  Json json = {
      {"verdict", fit.has_verdict() ? Json(ToString(judgement.verdict)) : Json()},
      {"slope", judgement.rate ? Json(judgement.rate->fit.slope) : Json()},
      {"interval", IntervalJson(judgement.rate ? judgement.rate->fit.interval : Interval())},
      {"predicted", fit.has_verdict() ? Json(rate.exponent) : Json()},
      {"group", fit.group},
      {"x", judgement.size_name},
      {"y", fit.quantity},
      {"finding", judgement.finding},
      {"advice", judgement.advice.text},
      {"notes", judgement.notes}};
  if (fit.law) {
    json["floor"] = fit.law->law.floor;
    json["floor_identified"] = fit.law->identifies_floor();
    json["estimates"] = EstimatesJson(FloorEstimates(*fit.law));
  }
  for (const MeasuredPoint& point : judgement.points) {
    json["points"].push_back({{"size", point.size},
                              {"mean", point.estimate.mean},
                              {"stderr", point.estimate.standard_error},
                              {"replicates", point.replicates}});
  }
  return json;
}

ExitCode ExitCodeOf(const std::vector<Fit>& fits) {
  const auto refuted = [](const Fit& fit) {
    return fit.has_verdict() && fit.judgement.verdict == Verdict::kRefuted;
  };
  const auto open = [](const Fit& fit) {
    return fit.has_verdict() ? !fit.judgement.holds() : !fit.judgement.advice.text.empty();
  };
  if (std::ranges::any_of(fits, refuted)) return ExitCode::kContradicted;
  return std::ranges::any_of(fits, open) ? ExitCode::kInconclusive : ExitCode::kAsExpected;
}

std::string AllJson(const std::vector<Fit>& fits, const Rate& rate, bool grouped) {
  Json json = {{"format_version", kFitFormatVersion}};
  if (fits.size() == 1) {
    json.update(FitJson(fits[0], rate));
  } else {
    const ExitCode code = ExitCodeOf(fits);
    Verdict joint = code == ExitCode::kAsExpected ? Verdict::kHolds : Verdict::kInconclusive;
    if (code == ExitCode::kContradicted) joint = Verdict::kRefuted;
    json.update({{"verdict", fits[0].has_verdict() ? Json(ToString(joint)) : Json()},
                 {"slope", nullptr},
                 {"interval", IntervalJson({})}});
  }
  for (const Fit& fit : fits) {
    if (grouped) json["groups"].push_back(FitJson(fit, rate));
  }
  return Dump(json);
}

std::string OneText(const Fit& fit) {
  std::string text =
      fmt::format("{} against {}\n{}", fit.Id(), fit.judgement.size_name, ToString(fit.judgement));
  if (!fit.law) return text;
  return fmt::format("{}\n{} = E + A {}^-a\n{}", text, fit.quantity, fit.judgement.size_name,
                     reports::AlignColumns(reports::EstimateRows(FloorEstimates(*fit.law))));
}

// A line for each group. A note that all of them have is shown once.
std::string GroupsText(const std::vector<Fit>& fits) {
  std::vector<std::vector<std::string>> rows;
  std::string notes;
  for (const Fit& fit : fits) {
    const Judgement& judgement = fit.judgement;
    std::vector<std::string>& row = rows.emplace_back(std::vector{fit.Id()});
    if (fit.has_verdict()) row.emplace_back(ToString(judgement.verdict));
    row.push_back(judgement.finding);
    if (fit.law && fit.law->identifies_floor())
      row.back() += fmt::format(", floor {:.4g}", fit.law->law.floor);
    if (!judgement.advice.text.empty()) row.back() += ". " + judgement.advice.text;
    for (const std::string& note : judgement.notes) {
      const bool shared = std::ranges::all_of(fits, [&](const Fit& other) {
        return std::ranges::count(other.judgement.notes, note) > 0;
      });
      if (!shared || &fit == fits.data())
        notes += fmt::format("note{}: {}\n", shared ? "" : " on " + fit.Id(), note);
    }
  }
  return reports::AlignColumns(rows) + notes;
}

}  // namespace

Reply FitTable(const FitOptions& options, const TableOutputs& outputs,
               const CommonOptions& common) {
  CurveRequest request = options.request;
  if (request.files.empty() && isatty(STDIN_FILENO) != 0)
    Reject("", "name a file, or pipe a table in");
  if (request.files.empty()) request.files = {"-"};
  if (request.y.empty() && request.x != kSizesInHeader) Reject("", "--y is required; see --help");
  if (request.from > request.to) Reject("", "--from is above --to; swap them");
  if (!common.junit.empty() && !options.expect) Reject("", "--junit needs a claim; add --expect");
  const Rate rate = RateOf(options);
  std::vector<Fit> fits;
  for (TableCurve& curve : ReadCurves(request)) {
    for (std::string& note : curve.notes) note = reports::OneLine(note);
    fits.push_back(JudgeCurve(std::move(curve), rate, options, common));
  }

  Results results = ResultsOf(fits, rate, options, "ratecheck " + ShellCommand(common.arguments));
  results.seed = common.lab.seed;
  PrepareReportFolder(outputs.out);
  std::string written = SaveReport(results, outputs.out) + SaveJunit(results, common.junit);
  if (!outputs.plot.empty()) {
    written += SaveFile("Plot", outputs.plot,
                        results.claims.size() == 1 ? reports::ClaimSvg(results.claims[0])
                                                   : reports::FigureSvg(results.figures[0]));
  }
  if (common.json) return {AllJson(fits, rate, !fits[0].group.empty()), ExitCodeOf(fits)};
  return {(fits.size() == 1 ? OneText(fits[0]) : GroupsText(fits)) + written, ExitCodeOf(fits)};
}

}  // namespace ratecheck::rates
