// Claims that a quantity has the order of a formula, in one variable or over a grid of two. Not
// part of the public API. docs/method.md describes the statistics.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/results.h"

namespace ratecheck {

struct Term {
  std::string text = {};
  std::vector<double> values = {};  // Positive. By rising size, and row after row.
};

struct SumOfTerms {
  std::string text = {};
  std::vector<Term> terms = {};
  std::vector<double> values = {};  // Of the whole, if that is not just their sum.

  [[nodiscard]] double At(std::size_t cell) const;
};

// Curves over the same sizes, one for each of the rising `rows`. In one variable there is one curve
// and no row.
struct Surface {
  std::string row_name = {};
  std::vector<double> rows = {};
  std::vector<Curve> curves = {};
};

// `claim` gives the order, the tolerance and the declarations. Its exponent is ignored.
CheckResult JudgeRatio(const Surface& surface, const Rate& claim, const SumOfTerms& of,
                       const JudgeOptions& options = {});

}  // namespace ratecheck
