// The same option has one name in flags, claim files and Python, and each of those doors writes it
// in its own way.
#pragma once

#include <string>
#include <vector>

#include "ratecheck/verify/judgement.h"

namespace ratecheck::rates {

enum class Door { kFlags, kClaimFile, kPython };

using Option = Advice::Option;

// As --seed-column run, parameters.seed_column = "run" or seed_column='run'.
std::string Spelled(const Option& option, Door door);
// With the options in brackets at its end.
std::string Spelled(const std::string& text, const std::vector<Option>& options, Door door);

}  // namespace ratecheck::rates
