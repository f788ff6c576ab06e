// What the experiments of least squares on a power law have in common.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "built_in.h"
#include "ratecheck/core/power_law.h"
#include "ratecheck/core/power_law_solver.h"
#include "ratecheck/experiments/experiment.h"

namespace ratecheck::rates {

// alpha, beta and M, then RunKeys.
std::vector<Key> PowerLawKeys();
// T, the noise and the step size.
std::vector<Key> RunKeys();
// spectrum, signal and inputs.
std::vector<Key> SpectrumKeys();
// The start and the form of the quadratic model.
std::vector<Key> QuadraticKeys();
// learner and ridge.
std::vector<Key> FitKeys();
Key ReadingKey();  // at.

// Of any size, which is left at 1.
core::PowerLaw UnsizedLawOf(const Setup& setup);
core::PowerLaw LawOf(const Setup& setup);
core::Parameterization ModelOf(const Setup& setup);
double StartOf(const Setup& setup);
core::Learner LearnerOf(const Setup& setup);
// The schedule, `at` and the learner. Throws InputError.
void ValidateRun(const Setup& setup);

// Makes the learners and the stops that the setups need, has `record` run them, and has `read` turn
// each snapshot into the outcomes of the setups that wait for it.
Outcomes RecordSetups(
    std::span<const Setup> setups, std::size_t replicates,
    const std::function<void(const core::Recording&, std::span<const core::Learner>,
                             const core::SnapshotSink&)>& record,
    const std::function<Outcome(const Setup&, std::size_t replicate, const core::Snapshot&)>& read);

// For one replicate of a model of `dimension` weights. A dense input costs its square.
enum class Drawn { kInLanes, kByReplicate, kDense };
Cost RunCost(std::span<const Setup> setups, double dimension, Drawn drawn,
             core::Precision precision);

// These three come first, and RiskOutcome gives their values.
std::vector<Quantity> RiskQuantities();
Outcome RiskOutcome(double reducible_risk, double tail);
// They go round an experiment's `own` quantities, and train_risk and train_gap come last.
std::vector<Quantity> RegressionQuantities(const std::vector<Quantity>& own = {});
Outcome RegressionOutcome(const core::Snapshot& snapshot, const Outcome& own = {});

// They take real sizes, as the solver does. The escape time exists for the quadratic model only.
Derived TailOfSignal();
Derived FullSteps();
Derived EscapeTime();

// The learner's part of a run, on a problem of `dimension` weights.
core::LongRun LongLearnerOf(const Setup& setup, double dimension);
// What `check` throws as core::BeyondSolver, or what else no solver takes, or nothing.
std::string ObjectionOf(const Setup& setup, const std::function<void()>& check);
Solver PowerLawSolver();

}  // namespace ratecheck::rates
