// The keys of the rule, the schedule, the output and the sampling, which the experiments share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ratecheck/core/power_law.h"
#include "ratecheck/core/power_law_solver.h"
#include "ratecheck/core/rule.h"
#include "ratecheck/sources/source.h"

namespace ratecheck::rates {

// One of the words, or a formula in the variables.
Domain FormulaDomain(std::vector<std::string> words, const std::vector<std::string>& variables);

std::vector<Key> Joined(const std::vector<std::vector<Key>>& lists);

// eta and decay.
std::vector<Key> StepKeys();
std::vector<Key> ScheduleKeys(const std::string& default_value);
std::vector<Key> OutputKeys(const std::string& default_value);
Key PrecisionKey();
std::vector<Key> RuleKeys();
Key BatchKey(bool may_be_infinite);
// batch, examples and order.
std::vector<Key> SamplingKeys();

// Each experiment has only the keys that it uses.
std::string WordOr(const Setup& setup, const std::string& key, const std::string& default_value);
// That also stands for a word.
double NumberOr(const Setup& setup, const std::string& key, double default_value);

// Experiments have their own names for the first step, the decay and the number of steps.
struct StepNames {
  std::string first_step = "eta";
  std::string decay = "decay";
  std::string steps = "T";
};

core::Schedule ScheduleOf(const Setup& setup, const StepNames& names = {});
double FullStepsOf(const Setup& setup, const StepNames& names = {});
// Throws InputError for a step size that is negative or not finite.
void ValidateSchedule(const Setup& setup, const StepNames& names = {});
// Throws InputError as core::Formula::Check throws.
void ValidateFormula(const std::optional<core::Formula>& formula,
                     const core::Requirement& requirement, double last, double second = 0);

// The memory of a learner, for each weight and replicate.
double BytesOfLearner(const Setup& setup);

core::Output OutputOf(const Setup& setup);
core::Rule RuleOf(const Setup& setup);
core::Sampling SamplingOf(const Setup& setup);
// `safe` is what "auto" stands for.
core::Precision PrecisionOf(const Setup& setup, core::Precision safe);

}  // namespace ratecheck::rates
