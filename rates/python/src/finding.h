// What the package's Result wraps: one curve, claim or figure, or several of them together.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ratecheck/fitting/fit.h"

namespace ratecheck::rates {

struct Finding {
  std::string name = {};
  std::optional<Verdict> verdict = {};  // None if nothing was claimed, or nothing ran.
  Judgement judgement = {};             // Empty if it has parts, or is a figure.
  std::string text = {};
  std::vector<reports::Plot> plots = {};
  std::function<std::string(reports::Markup)> table = {};
  std::vector<Fitted> estimates = {};
  std::vector<Finding> parts = {};
};

Finding FindingOf(const std::vector<Fit>& fits, const FitOptions& options);
// Its parts are the claims, and then the figures.
Finding FindingOf(const Results& results);

}  // namespace ratecheck::rates
