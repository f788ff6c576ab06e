#include "ratecheck/core/custom.h"

#include <cmath>

#include "ratecheck/core/distribution.h"
#include "ratecheck/core/gaussian.h"
#include "ratecheck/core/rule_inputs.h"
#include "ratecheck/core/script_parser.h"
#include "ratecheck/core/sgd_loop.h"

namespace ratecheck::core {
namespace {

double LossAt(const Script& loss, std::span<const double> parameters, std::uint64_t steps,
              double last_step_size, GaussianStream stream) {
  std::vector values(parameters.size(), std::vector<double>(loss.nodes.size()));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i][kParameter] = parameters[i];
    values[i][kStepSize] = last_step_size;
    values[i][kStepNumber] = values[i][kHorizon] = static_cast<double>(steps);
    values[i][kCoordinate] = static_cast<double>(i + 1);
    for (std::size_t k = 0; k < loss.nodes.size(); ++k) {
      const Op op = loss.nodes[k].op;
      double& value = values[i][k];
      if (op == Op::kNormal || op == Op::kUniform) stream.Fill(std::span(&value, 1));
      if (op == Op::kUniform) value = UniformOf(value);
    }
  }
  EvaluateAtEachCoordinate(loss, values);
  if ((loss.nodes[loss.result].varies & kByCoordinate) == 0) values.resize(1);
  double sum = 0;
  for (const std::vector<double>& coordinate : values) sum += coordinate[loss.result];
  return sum;
}

}  // namespace

std::shared_ptr<const Script> ParseCustomFormula(std::string_view text,
                                                 const Constants& constants) {
  // A nameless input keeps the others in the places of RuleInput.
  const Grammar grammar = {.inputs = {{"w", kByAll},
                                      {"", 0},
                                      {"eta", kByStep},
                                      {"t", kByStep},
                                      {"T", kByStep},
                                      {"i", kByCoordinate}},
                           .has_sums = true,
                           .has_draws = true};
  return std::make_shared<const Script>(ParseScript(text, grammar, constants));
}

double BytesOf(const CustomProblem& problem, std::size_t lanes) {
  // The loss is interpreted for one replicate at a time, in a vector for each coordinate.
  constexpr std::size_t kOfVector = 6;
  const std::size_t values =
      (ArraysOf(*problem.gradient) + 1) * lanes + problem.loss->nodes.size() + kOfVector;
  return static_cast<double>(problem.dimension) * static_cast<double>(values * sizeof(double));
}

std::vector<std::vector<double>> SimulateCustom(const CustomProblem& problem, std::uint64_t steps,
                                                std::span<const Learner> learners,
                                                const ReplicateRange& range) {
  std::vector losses(learners.size(), std::vector<double>(range.count));
  ReplicateRange in_doubles = range;
  in_doubles.precision = Precision::kDouble;
  const auto start = [&](std::size_t learner, std::size_t /*lane*/) {
    return std::vector<double>(problem.dimension, learners[learner].start);
  };
  EachVector(in_doubles, [&](const ReplicateRange& part, std::size_t done) {
    const auto sink = [&](const SnapshotIndex& at, const Parameters& parameters) {
      const double loss =
          LossAt(*problem.loss, parameters.values, steps, learners[at.learner].schedule(steps),
                 {part.seed, part.first + at.replicate, kLossStream});
      // A loss has no known scale, so only overflow counts as divergence.
      const bool finite =
          std::isfinite(loss) &&
          std::ranges::all_of(parameters.values, [](double w) { return std::isfinite(w); });
      losses[at.learner][done + at.replicate] = finite ? loss : kDiverged;
    };
    RunOnFormula({problem.dimension, {steps}, learners, part, start, sink}, *problem.gradient,
                 problem.batch);
  });
  return losses;
}

}  // namespace ratecheck::core
