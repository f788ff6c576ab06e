// The module ratecheck._core. _core.pyi describes it, and only the package uses it.
#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>

#include <cmath>
#include "judging.h"
#include "ratecheck/input/digest.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/reports/output.h"
#include "ratecheck/reports/report.h"

namespace ratecheck::rates {
namespace {

namespace py = pybind11;
using py::literals::operator""_a;

// A name in a file may be no UTF-8.
py::str Decoded(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

py::tuple Pair(const Interval& interval) { return py::make_tuple(interval.lower, interval.upper); }

py::list PointsOf(const Judgement& judgement) {
  const std::vector<FitPoint> fitted =
      judgement.rate ? judgement.rate->fit.points : std::vector<FitPoint>();
  py::list points;
  for (const MeasuredPoint& point : judgement.points) {
    const auto* used = FindIn(fitted, point.size, &FitPoint::size);
    const bool has_slope = used != nullptr && used->local_slope;
    points.append(py::dict("size"_a = point.size, "mean"_a = point.estimate.mean,
                           "stderr"_a = point.estimate.standard_error,
                           "replicates"_a = point.replicates, "diverged"_a = point.diverged,
                           "local_slope"_a = has_slope ? used->local_slope->mean : std::nan("")));
  }
  return points;
}

py::dict FieldsOf(const Finding& finding) {
  const Judgement& judgement = finding.judgement;
  py::list notes;
  for (const std::string& note : judgement.notes) notes.append(Decoded(note));
  py::dict estimates;
  for (const Fitted& fitted : finding.estimates)
    estimates[Decoded(fitted.name)] = py::make_tuple(fitted.value, Pair(fitted.interval));
  py::dict fields("name"_a = Decoded(finding.name), "text"_a = Decoded(finding.text),
                  "claim"_a = Decoded(judgement.claim), "finding"_a = Decoded(judgement.finding),
                  "advice"_a = Decoded(judgement.advice.text), "notes"_a = notes,
                  "points"_a = PointsOf(judgement), "estimates"_a = estimates);
  if (finding.verdict) fields["verdict"] = ToString(*finding.verdict);
  fields["holds_within"] = judgement.holds_within;
  if (judgement.ruled_out) fields["ruled_out"] = Pair(*judgement.ruled_out);
  if (const auto& comparison = judgement.comparison) {
    fields["slope"] = comparison->first.slope - comparison->other.slope;
    fields["interval"] = Pair(comparison->difference);
  }
  if (const auto& rate = judgement.rate) {
    fields["slope"] = rate->fit.slope;
    fields["interval"] = Pair(rate->fit.interval);
    fields["factor"] = rate->fit.factor;
    if (const auto& logarithm = rate->logarithm)
      fields["logarithm"] = py::make_tuple(logarithm->power, Pair(logarithm->interval));
  }
  return fields;
}

const reports::Plot& FirstPlot(const Finding& finding) {
  if (finding.plots.empty()) Reject(finding.name, "it has no plot");
  return finding.plots[0];
}

py::dict DrawingOf(const reports::Series& series) {
  constexpr std::array kStyles = {"points", "joined", "line", "line", "points"};
  py::list marks;
  for (const auto& [x, y, low, high] : series.marks) marks.append(py::make_tuple(x, y, low, high));
  const std::span<const double> dashes = reports::DashesOf(series);
  return py::dict("style"_a = kStyles.at(static_cast<std::size_t>(series.style)),
                  "ink"_a = static_cast<int>(series.ink), "label"_a = Decoded(series.label),
                  "dashes"_a = std::vector(dashes.begin(), dashes.end()), "marks"_a = marks);
}

// The first panel of the first plot.
py::dict Drawing(const Finding& finding) {
  if (const auto* mapped = std::get_if<FigureResult>(&FirstPlot(finding))) {
    const HeatMap& map = *mapped->map;
    return py::dict("x_label"_a = mapped->x_label, "y_label"_a = map.row_name,
                    "colour_label"_a = mapped->y_label, "log_colour"_a = mapped->logarithmic,
                    "rows"_a = map.rows, "columns"_a = map.columns, "cells"_a = map.cells);
  }
  const auto& figure = std::get<reports::Figure>(FirstPlot(finding));
  const reports::Panel& panel = figure.panels[0];
  py::list series;
  for (const reports::Series& one : panel.series) series.append(DrawingOf(one));
  return py::dict("x_label"_a = Decoded(figure.x_label), "y_label"_a = Decoded(panel.y_label),
                  "log_x"_a = figure.logarithmic, "log_y"_a = panel.logarithmic,
                  "series"_a = series);
}

void BindFinding(py::module_& module) {
  py::class_<Finding>(module, "Finding")
      .def_readonly("parts", &Finding::parts)
      .def_property_readonly("has_plot", [](const Finding& f) { return !f.plots.empty(); })
      .def("fields", FieldsOf)
      .def("drawing", Drawing)
      .def("svg", [](const Finding& f) { return py::bytes(reports::ToSvg(FirstPlot(f))); })
      .def("pdf", [](const Finding& f) { return py::bytes(reports::ToPdf(FirstPlot(f))); })
      .def("csv", [](const Finding& f) { return py::bytes(reports::ToCsv(FirstPlot(f))); })
      .def("table", [](const Finding& finding, bool latex) {
        if (!finding.table) Reject(finding.name, "it has no table");
        return Decoded(finding.table(latex ? reports::Markup::kLatex : reports::Markup::kMarkdown));
      });
}

using Seeds = std::vector<std::uint64_t>;

Subject RandomSubject(const std::vector<double>& sizes, const std::string& size_name,
                      const std::string& quantity,
                      const std::function<std::vector<double>(Seeds)>& run,
                      std::optional<std::size_t> replicates, int looks, std::uint64_t seed) {
  const auto seed_of = [seed](std::size_t replicate) { return PortableSeed(seed, replicate); };
  const auto run_batch = [=](std::size_t first, std::size_t count) {
    Seeds seeds(count);
    for (std::size_t k = 0; k < count; ++k) seeds[k] = seed_of(first + k);
    return run(seeds);
  };
  return {sizes, size_name, quantity,
          Measurement::InBatches(sizes, size_name, run_batch, seed_of, {replicates, looks})};
}

void BindJudging(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  using Keywords = std::vector<std::pair<std::string, std::variant<std::string, OfSize>>>;
  py::class_<FitOptions>(module, "Asked")
      .def(py::init(
          [](const Keywords& keywords, const std::optional<std::vector<std::string>>& files) {
            std::vector<Entries::Item> given;
            for (const auto& [key, value] : keywords) {
              given.emplace_back(key, value.index() == 0 ? Entry{std::get<0>(value)}
                                                         : Entry{.text = "a function",
                                                                 .function = std::get<1>(value)});
            }
            FitOptions options = ReadFitOptions(given, Door::kPython, files.has_value());
            if (files) options.request.files = *files;
            return options;
          }))
      .def_readonly("variable", &FitOptions::variable);
  py::class_<Subject>(module, "Subject")
      .def_static("random", RandomSubject)
      .def_static("exact", [](const std::vector<double>& sizes, const std::string& size_name,
                              const std::string& quantity, const std::vector<double>& values) {
        return Subject{sizes, size_name, quantity, Curve::Exact(sizes, values).Named(size_name)};
      });
  module.def("judge_table", JudgeTable, unlocked);
  module.def("judge", JudgeSubject, unlocked);
  module.def(
      "read_results",
      [](const std::string& json) { return FindingOf(reports::ResultsFromJson(json)); }, unlocked);
}

}  // namespace
}  // namespace ratecheck::rates

PYBIND11_MODULE(_core, module) {
  namespace reports = ratecheck::reports;
  using ratecheck::rates::InputError;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11's signature.
  pybind11::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      PyErr_SetObject(PyExc_ValueError,
                      ratecheck::rates::Decoded(error.In(ratecheck::rates::Door::kPython)).ptr());
    }
  });
  pybind11::register_local_exception<reports::Unwritable>(module, "Unwritable", PyExc_OSError);
  module.def("write_file", [](const std::string& path, const std::string& content) {
    try {
      reports::Output(ratecheck::rates::DataFilesRead()).WriteFile(path, content);
    } catch (const reports::Protected& refusal) {
      throw InputError(refusal.what());
    }
  });
  module.attr("version") = RATECHECK_VERSION;
  ratecheck::rates::BindFinding(module);
  ratecheck::rates::BindJudging(module);
}
