// The quadratic model behind a dense sketch and an estimated rotation (Theorem 4.2).
#include "ratecheck/core/sketch.h"

#include <algorithm>
#include <cmath>

#include "built_in.h"
#include "power_law.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

core::Sketch SketchOf(const Setup& setup) {
  return {LawOf(setup), setup.Whole("d"), setup.Number("samples"),
          Choice<core::Signs>(setup, "signs")};
}

// The larger of the two errors, each over what Assumption 4.1 allows it.
double AssumptionRatio(const Setup& setup, const core::SketchDraw& draw) {
  const double alpha = setup.Number("alpha");
  const double beta = setup.Number("beta");
  const double steps = setup.Number("T");
  const double dimension = setup.Number("M");
  const double power = std::max(beta, (alpha + beta) / 2);
  const double effective = std::min(std::pow(steps, 1 / power), dimension);
  const double room = std::min(1 / effective, std::pow(effective, power - 1) / steps);
  const double root_room = std::min(room, std::pow(dimension, -std::max(0.0, (beta - alpha) / 2)));
  const double smallest = draw.eigenvalues.back();
  return std::max(draw.covariance_error / (smallest * smallest * room),
                  draw.root_distance / (smallest * root_room));
}

Cost SketchCost(std::span<const Setup> setups, core::Precision precision) {
  const double order = setups[0].Number("M");
  const double ambient = setups[0].Number("d");
  const Cost run = RunCost(setups, order, Drawn::kDense, precision);
  return {run.seconds + order * order * (2e-9 * order + 6e-11 * ambient + 1e-6),
          run.bytes + 8 * order * (16 * order + ambient)};
}

Outcomes SimulateSketch(std::span<const Setup> setups, const core::ReplicateRange& range) {
  std::vector<Outcome> errors(range.count);
  const auto drawn = [&](std::size_t replicate, const core::SketchDraw& draw) {
    errors[replicate] = {draw.covariance_error, draw.root_distance,
                         AssumptionRatio(setups[0], draw)};
  };
  return RecordSetups(
      setups, range.count,
      [&](const auto& recording, const auto& learners, const auto& sink) {
        core::RecordSketch(SketchOf(setups[0]), recording, learners, range, drawn, sink);
      },
      [&](const Setup&, std::size_t replicate, const core::Snapshot& snapshot) {
        return RegressionOutcome(snapshot, errors[replicate]);
      });
}

void ValidateSketch(const Setup& setup) {
  ValidateRun(setup);
  // Eigenvalues are found to 1e-16 of the largest, so the smallest keeps about four digits.
  constexpr double kWidestSpectrum = 1e11;
  const double order = setup.Number("M");
  if (setup.Number("d") < order)
    Reject("", "d is {}, but must be at least M = {}", setup.Number("d"), order);
  if (setup.Number("samples") < order + 2) {
    Reject("", "samples is {}, but must be at least M + 2 = {}", setup.Number("samples"),
           order + 2);
  }
  if (std::pow(order, setup.Number("alpha")) > kWidestSpectrum) {
    Reject("", "M^alpha is above {:g}, so rounding would hide the last eigenvectors; lower M",
           kWidestSpectrum);
  }
}

}  // namespace

Experiment SketchedExperiment() {
  std::vector<Key> keys = Joined(
      {PowerLawKeys(),
       QuadraticKeys(),
       ScheduleKeys("tail-geometric"),
       {{"d", "4 * M", Domain::Whole(1, kMostUnits), Role::kData, "inputs before the sketch"},
        {"samples", "1e12", Domain::Above(0), Role::kData,
         "behind the estimate of the covariance; any number costs the same"},
        {"signs", "aligned", Domain::OneOf({"aligned", "arbitrary"}), Role::kData,
         "of the estimated eigenvectors: like the true ones, or as the SVD leaves them"}},
       OutputKeys("last"),
       RuleKeys(),
       SamplingKeys()});
  for (Key& key : keys) key.domain.real_when_solved = false;
  const std::vector<Quantity> quantities = RegressionQuantities(
      {{"covariance_error", "the first left side of Assumption 4.1"},
       {"root_distance", "the second, or a little more"},
       {"assumption_ratio", "the larger of the two over its limit; at most 1 meets it"}});
  return {.name = "sketched",
          .summary = "The quadratic model on a dense Gaussian sketch, rotated by an estimate",
          .keys = keys,
          .quantities = quantities,
          .derived = {TailOfSignal(), FullSteps(), EscapeTime()},
          .engine = MakeEngine(SketchCost, SimulateSketch),
          .validate = ValidateSketch};
}

}  // namespace ratecheck::rates
