// RapidCheck with a fixed seed, so that a failure repeats wherever the test is run.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace ratecheck::test {

template <typename Property>
void ExpectProperty(Property property) {
  rc::detail::TestParams parameters;
  parameters.seed = 20261225;
  parameters.maxSuccess = 200;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  if (result.template is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

inline double AnyBetween(double low, double high) {
  constexpr int kSteps = 1'000'000;
  return low +
         (high - low) * *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, kSteps)) / kSteps;
}

}  // namespace ratecheck::test
