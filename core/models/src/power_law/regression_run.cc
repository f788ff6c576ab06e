#include "regression_run.h"

#include <cmath>
#include <deque>
#include <stdexcept>

#include "ratecheck/core/sgd_loop.h"
#include "samplers.h"

namespace ratecheck::core {
namespace {

double Raised(double value, int power) {
  double product = value;
  for (int k = 1; k < power; ++k) product *= value;
  return product;
}

double Root(double value, int power) {
  return power == 2 ? std::sqrt(value) : std::pow(value, 1.0 / power);
}

std::vector<double> StartOf(const Learner& learner, const Regression& regression) {
  const bool is_signed = learner.model == Parameterization::kSigned;
  std::vector<double> start((is_signed ? 2 : 1) * regression.targets.size(), learner.start);
  if (!learner.from_target) return start;
  const double minus = is_signed ? Raised(learner.start, learner.depth) : 0;
  for (std::size_t i = 0; i < regression.targets.size(); ++i)
    start[i] = Root(regression.targets[i] + minus, learner.power());
  return start;
}

std::vector<double> WeightsOf(const Learner& learner, std::span<const double> parameters) {
  const bool is_signed = learner.model == Parameterization::kSigned;
  std::vector<double> weights(parameters.size() / (is_signed ? 2 : 1));
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = Raised(parameters[i], learner.power()) -
                 (is_signed ? Raised(parameters[weights.size() + i], learner.depth) : 0);
  }
  return weights;
}

std::vector<double> PlacesOf(const Learner& learner, const Regression& regression,
                             std::span<const double> parameters) {
  std::vector<double> places = WeightsOf(learner, parameters);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double target = regression.targets[i];
    const double share = target == 0 ? places[i] : places[i] / target;
    const double sign = learner.model == Parameterization::kQuadratic ? parameters[i] : share;
    places[i] = (target == 0 ? 1 : 0) + std::copysign(Root(std::abs(share), learner.power()), sign);
  }
  return places;
}

double ReducibleRisk(const Regression& regression, std::span<const double> weights) {
  const std::vector<double> errors = ErrorsOf(regression, weights);
  double risk = 0;
  for (std::size_t i = 0; i < errors.size(); ++i)
    risk += regression.eigenvalues[i] * errors[i] * errors[i];
  return risk;
}

// One vector of replicates.
class RegressionRun {
 public:
  RegressionRun(std::span<const std::shared_ptr<const Regression>> by_lane,
                const Sampling& sampling, const ReplicateRange& range, SnapshotSink sink)
      : sampling_(sampling), range_(range), sink_(std::move(sink)) {
    for (std::size_t lane = 0; lane < range.count; ++lane) {
      by_lane_.push_back(by_lane[lane].get());
      if (sampling.examples > 0)
        sets_.emplace_back(*by_lane[lane], sampling.examples, range.seed, range.first + lane);
    }
  }

  void Record(const Recording& recording, std::span<const Learner> learners, bool in_lanes) {
    std::vector<Learner> stepping;
    std::vector<std::size_t> places;
    for (std::size_t k = 0; k < learners.size(); ++k) {
      if (learners[k].ridge) {
        FitDirectly(k, learners[k], recording.stops.size());
      } else {
        stepping.push_back(learners[k]);
        places.push_back(k);
      }
    }
    if (stepping.empty()) {
      range_.advance(1);
      return;
    }
    std::vector<double> scales(stepping.size() * range_.count);
    const LoopPlan plan{
        by_lane_[0]->targets.size(),
        recording,
        stepping,
        range_,
        [&](std::size_t k, std::size_t lane) {
          const Regression& regression = *by_lane_[lane];
          std::vector<double> start = StartOf(stepping[k], regression);
          // The 1 is the first coordinate's signal, for a run that starts at its target.
          scales[k * range_.count + lane] =
              1 + regression.tail + regression.NoiseVariance() +
              ReducibleRisk(regression, WeightsOf(stepping[k], start));
          return start;
        },
        [&](const SnapshotIndex& at, const Parameters& parameters) {
          Snapshot snapshot = Survey(stepping[at.learner], at.replicate, parameters);
          snapshot.reducible_risk = RiskOrDiverged(
              snapshot.reducible_risk, scales[at.learner * range_.count + at.replicate]);
          sink_({places[at.learner], at.replicate, at.stop}, snapshot);
        }};
    if (in_lanes) {
      RunOnGaussian(plan, by_lane_, sampling_.batch);
    } else {
      RunSampled(plan);
    }
  }

 private:
  void RunSampled(const LoopPlan& plan) const {
    std::vector<std::unique_ptr<Sampler>> owners;
    std::vector<Sampler*> samplers;
    for (std::size_t lane = 0; lane < range_.count; ++lane) {
      owners.push_back(sets_.empty() ? FreshSampler(*by_lane_[lane], sampling_.batch, range_.seed,
                                                    range_.first + lane)
                                     : sets_[lane].MakeSampler(sampling_));
      samplers.push_back(owners.back().get());
    }
    RunOnSamplers(plan, samplers);
  }

  void FitDirectly(std::size_t index, const Learner& learner, std::size_t stops) {
    if (sets_.empty() || learner.model != Parameterization::kLinear)
      throw std::invalid_argument("a ridge fit needs a linear model and a training set");
    for (std::size_t lane = 0; lane < range_.count; ++lane) {
      Snapshot snapshot = Survey(learner, lane, {sets_[lane].Fit(*learner.ridge)});
      // Near interpolation a fit's risk is rightly huge.
      snapshot.reducible_risk = RiskOrDiverged(snapshot.reducible_risk, kDiverged);
      for (std::size_t stop = 0; stop < stops; ++stop) sink_({index, lane, stop}, snapshot);
    }
  }

  [[nodiscard]] Snapshot Survey(const Learner& learner, std::size_t lane,
                                const Parameters& parameters) const {
    const Regression& regression = *by_lane_[lane];
    const std::vector<double> weights = WeightsOf(learner, parameters.values);
    const double risk = ReducibleRisk(regression, weights);
    const std::vector<double> places = PlacesOf(learner, regression, parameters.values);
    const bool watched = !parameters.lowest.empty();
    return {risk,
            places,
            watched ? PlacesOf(learner, regression, parameters.lowest) : places,
            watched ? PlacesOf(learner, regression, parameters.highest) : places,
            regression.tail,
            sets_.empty() ? risk + regression.NoiseVariance() : sets_[lane].Risk(weights),
            sets_.empty() ? risk : sets_[lane].Gap(weights)};
  }

  Sampling sampling_;
  const ReplicateRange& range_;
  SnapshotSink sink_;
  std::vector<const Regression*> by_lane_;
  std::deque<TrainingSet> sets_;
};

}  // namespace

void RecordRegression(const DrawRegression& draw, const Sampling& sampling,
                      const Recording& recording, std::span<const Learner> learners,
                      const ReplicateRange& range, const SnapshotSink& sink) {
  if (range.count == 0) return;
  std::vector by_lane = {draw(range.first)};
  const bool in_lanes = by_lane[0]->DrawsInLanes(sampling);
  ReplicateRange whole = range;
  if (!in_lanes) whole.precision = Precision::kDouble;
  EachVector(whole, [&](const ReplicateRange& part, std::size_t done) {
    while (by_lane.size() < part.count) by_lane.push_back(draw(part.first + by_lane.size()));
    RegressionRun(by_lane, sampling, part, [&](const SnapshotIndex& at, const Snapshot& snapshot) {
      sink({at.learner, done + at.replicate, at.stop}, snapshot);
    }).Record(recording, learners, in_lanes);
    by_lane.clear();
  });
}

}  // namespace ratecheck::core
