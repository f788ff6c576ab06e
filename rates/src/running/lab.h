// Runs simulations and keeps their outcomes, so that whoever asks for the same setup shares them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "experiments/experiment.h"
#include "running/jobs.h"
#include "running/progress.h"

namespace ratecheck::rates {

struct LabOptions {
  std::uint64_t seed = 1;
  std::size_t threads = 1;
  ProgressDisplay display = {};
  std::ostream* warnings = nullptr;  // Written to even where progress is not shown.
};

class Lab {
 public:
  explicit Lab(const LabOptions& options) : options_(options) {}

  // Asks for the first `replicates` replicates of a setup. An exact one has just one.
  void Request(const Setup& setup, std::size_t replicates);
  // Simulates what was requested and is still missing. Throws InputError, before it starts, if that
  // cannot fit in memory or would take years. Each replicate has its own slot, so threads cannot
  // change the outcomes.
  void Run(const std::string& label);

  [[nodiscard]] std::span<const Outcome> Outcomes(const Setup& setup, std::size_t replicates) const;
  [[nodiscard]] std::size_t runs() const;

 private:
  void RunJob(const Job& job, Progress& progress);

  LabOptions options_;
  std::map<Setup, std::size_t> requests_;
  std::map<Setup, std::vector<Outcome>> outcomes_;
};

}  // namespace ratecheck::rates
