#include "running/lab.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <utility>

#include "input.h"
#include "running/threads.h"

namespace ratecheck::rates {
namespace {

// Jobs report in steps of this much work, so that they seldom meet at the display's lock.
constexpr double kReportSeconds = 0.01;

constexpr double kAnnouncedSeconds = 3600;
constexpr double kRefusedSeconds = 365.0 * 24 * 3600;

void AnnounceIfLong(const Job& longest, double seconds, std::ostream* out) {
  if (seconds < kAnnouncedSeconds) return;
  const std::string estimate =
      fmt::format("this would take about {} here, the longest part being {}", Duration(seconds),
                  Describe(longest));
  const char* shortcut =
      longest.setups->front().experiment->solver != nullptr ? ", or measure --method solve" : "";
  if (seconds > kRefusedSeconds) Reject("", "{}; use smaller sizes{}", estimate, shortcut);
  if (out == nullptr) return;
  *out << fmt::format("ratecheck: {}. Going on; for less, use smaller sizes{}.\n", estimate,
                      shortcut)
       << std::flush;
}

}  // namespace

void Lab::Request(const Setup& setup, std::size_t replicates) {
  requests_[setup] = setup.engine().exact ? 1 : std::max(requests_[setup], replicates);
}

void Lab::Run(const std::string& label) {
  std::vector<Need> needs;
  std::size_t new_runs = 0;
  for (const auto& [setup, replicates] : std::exchange(requests_, {})) {
    const std::size_t known = outcomes_[setup].size();
    if (replicates <= known) continue;
    needs.push_back({setup, known, replicates});
    new_runs += replicates - known;
  }
  const std::vector<Job> jobs = MakeJobs(needs);
  if (jobs.empty()) return;
  CheckMemory(jobs, options_.threads);
  double seconds = 0;
  for (const Job& job : jobs) seconds += job.seconds;
  const std::size_t threads = std::min({options_.threads, DefaultThreads(), jobs.size()});
  AnnounceIfLong(jobs.front(), seconds / static_cast<double>(threads), options_.warnings);
  for (const Need& need : needs) outcomes_[need.setup].resize(need.end);
  Progress progress(options_.display, fmt::format("{}, {} runs", label, new_runs), seconds,
                    threads);
  RunInOrder(jobs.size(), options_.threads, [&](std::size_t i) { RunJob(jobs[i], progress); });
}

void Lab::RunJob(const Job& job, Progress& progress) {
  double unreported = 0;
  const core::Batch batch{options_.seed, job.first, job.count, job.precision, [&](double share) {
                            unreported += share * job.seconds;
                            if (unreported >= kReportSeconds)
                              progress.Advance(std::exchange(unreported, 0));
                          }};
  const std::vector<Setup>& setups = *job.setups;
  std::vector<std::vector<Outcome>> outcomes = setups[0].engine().simulate(setups, batch);
  for (std::size_t k = 0; k < setups.size(); ++k) {
    std::ranges::move(outcomes[k], outcomes_.at(setups[k]).data() + job.first);
  }
  progress.Advance(unreported);
}

std::span<const Outcome> Lab::Outcomes(const Setup& setup, std::size_t replicates) const {
  return std::span(outcomes_.at(setup)).first(setup.engine().exact ? 1 : replicates);
}

std::size_t Lab::runs() const {
  std::size_t count = 0;
  for (const auto& known : outcomes_) count += known.second.size();
  return count;
}

}  // namespace ratecheck::rates
