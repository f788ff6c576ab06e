// The record of one run of the ratecheck program: everything that a report is made from.
// Not part of the public API; results.json is its stable form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ratecheck/verify/calibration.h"
#include "ratecheck/verify/judgement.h"

namespace ratecheck {

struct Build {
  std::string version = {};
  std::string commit = {};
  std::string compiler = {};
  std::string vector_target = {};  // Results repeat bit for bit only on the same two kernels.
  std::string blas_kernel = {};
};

struct Setting {
  std::string name = {};
  std::string text = {};  // A number, a word or a formula.

  bool operator==(const Setting&) const = default;
};

// Something that changes with the size and that a reader needs beside the measurement.
struct Column {
  std::string name = {};
  std::vector<double> values = {};
};

// One prediction about one quantity.
struct CheckResult {
  std::string quantity = {};
  Judgement judgement = {};
  std::string tolerance_reason = {};
  std::optional<double> predicted_exponent = {};  // Of a rate, even if no slope could be fitted.
  std::optional<double> slope_without_clock = {};
  Interval range = {};          // The sizes that a shape is about.
  bool of_probability = false;  // The judgement's values are shares of runs.
};

struct ClaimResult {
  std::string id = {};
  std::string control_of = {};  // Empty unless this is a control.
  std::string paper = {};
  std::string source = {};
  std::string statement = {};
  std::string remark = {};
  Verdict expected = Verdict::kHolds;
  std::optional<Verdict> verdict = {};  // None if the claim was not run.
  std::string not_run_reason = {};
  std::string experiment = {};
  std::vector<Setting> setting = {};
  std::vector<Column> columns = {};
  std::size_t looks_used = 0;
  std::size_t looks_planned = 0;
  std::vector<CheckResult> checks = {};  // The claim holds if all of them do.
  std::string command = {};              // Repeats this claim.

  [[nodiscard]] bool as_expected() const { return verdict == expected; }
  [[nodiscard]] bool contradicted() const {
    return verdict && verdict != Verdict::kInconclusive && !as_expected();
  }
  // The first check that has the claim's own verdict, if it was run.
  [[nodiscard]] const CheckResult* decisive_check() const {
    for (const CheckResult& check : checks) {
      if (check.judgement.verdict == verdict) return &check;
    }
    return nullptr;
  }
};

struct Results {
  std::uint64_t seed = 0;
  std::string budget = {};
  Build build = {};
  std::vector<ClaimResult> claims = {};
  std::optional<Calibration> calibration = {};
};

}  // namespace ratecheck
