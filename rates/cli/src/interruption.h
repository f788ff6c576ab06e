// What the user is told when a run ends early.
#pragma once

#include <string>

#include "ratecheck/input/options.h"
#include "ratecheck/running/runner.h"

namespace ratecheck::rates {

enum class Rank { kAlone, kFirst, kOther };

// From now on Ctrl-C and its kin also end the programs that were started, and say how to go on.
// Call it before any thread starts.
void PrepareForInterruption(const RunnerOptions& options, Rank rank);

// If RATECHECK_PARENT names the process that started this one, both end together. Python sets it.
void EndWithParent();
// That of Python after such a start, and otherwise flags.
Door DoorOfUser();

// A line on where the finished runs are, or nothing.
const std::string& HowToResume();

}  // namespace ratecheck::rates
