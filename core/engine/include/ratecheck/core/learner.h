// How a run learns, what it is fed, and when it is looked at.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "ratecheck/core/output.h"
#include "ratecheck/core/rule.h"
#include "ratecheck/core/schedule.h"

namespace ratecheck::core {

enum class Parameterization {
  kLinear,     // The weights are w.
  kQuadratic,  // v^depth.
  kSigned,     // v+^depth - v-^depth, as Section 3.2 offers for depth 2.
};

struct Learner {
  Parameterization model = Parameterization::kQuadratic;
  double start = 0;  // Of every parameter.
  Schedule schedule = Schedule::Constant(0.01);
  Output output = Output::kLast;
  // Starts with the true weights, so that all its error is variance. v- keeps `start`.
  bool from_target = false;
  // From this step on, each coordinate's extremes are kept.
  std::optional<std::uint64_t> watch_from = {};
  Rule rule = {};
  double ema_decay = kDefaultEmaDecay;
  int depth = 2;  // The gradient is that in the weights times v^(depth - 1).
  // It takes no steps, and has the least squared error on the training set plus this times |w|^2.
  // Zero gives the solution of least norm.
  std::optional<double> ridge = {};

  [[nodiscard]] int power() const { return model == Parameterization::kLinear ? 1 : depth; }
};

enum class Order { kWithReplacement, kShuffledOnce, kReshuffled };

// The batch that gives the exact gradient: of the training set if there is one, or else of the
// risk.
inline constexpr double kExactGradient = std::numeric_limits<double>::infinity();

struct Sampling {
  double batch = 1;          // The gradient is the mean over so many examples.
  std::size_t examples = 0;  // In a fixed training set. With 0 every example is fresh.
  Order order = Order::kWithReplacement;
};

// When to look at a run. It ends at the last of the stops.
struct Recording {
  std::uint64_t steps = 1;  // T. A stop there sees the learner's output, and others the iterate.
  std::vector<std::uint64_t> stops = {steps};  // Rising, and at most `steps`.
};

// Each is an index: into the learners, the range and the stops.
struct SnapshotIndex {
  std::size_t learner;
  std::size_t replicate;
  std::size_t stop;
};

// A coordinate's place is v / v* or w / u*, so 1 at its target. In the signed form v is the root
// of the weight, with the weight's sign. Where the target is 0 the place is 1 + v.
struct Snapshot {
  double reducible_risk = 0;  // The excess risk less the tail, or kDiverged.
  std::vector<double> places = {};
  std::vector<double> lowest = {};  // The extremes since `watch_from`, or else the places again.
  std::vector<double> highest = {};
  double tail = 0;  // The signal that the model cannot reach.
  // The mean squared error on the training set, and its distance above the least that there is.
  // Without such a set they are those of the whole distribution.
  double train_risk = 0;
  double train_gap = 0;
};

using SnapshotSink = std::function<void(const SnapshotIndex&, const Snapshot&)>;

}  // namespace ratecheck::core
