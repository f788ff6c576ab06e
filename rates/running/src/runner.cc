#include "ratecheck/running/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <ostream>
#include <ranges>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/running/machine.h"

namespace ratecheck::rates {
namespace {

// Jobs report in steps of this much work, so that they seldom meet at the display's lock.
constexpr double kReportSeconds = 0.01;

constexpr double kAnnouncedSeconds = 300;
constexpr double kRefusedSeconds = 365.0 * 24 * 3600;

void AnnounceIfLong(const Job& longest, double seconds, std::ostream* out) {
  if (seconds < kAnnouncedSeconds) return;
  const std::string estimate =
      fmt::format("this would take about {} here, the longest part being {}", Duration(seconds),
                  Describe(longest.setups->front()));
  const char* shortcut =
      longest.setups->front().source->solved_quantities() > 0 ? ", or the method solve" : "";
  if (seconds > kRefusedSeconds) Reject("", "{}; use smaller sizes{}", estimate, shortcut);
  if (out == nullptr) return;
  *out << fmt::format("ratecheck: {}. Going on; for less, use smaller sizes{}.\n", estimate,
                      shortcut)
       << std::flush;
}

}  // namespace

// A program may have been edited before a command began afresh. So that command leaves its mark,
// and --reuse does not complete its runs with older ones.
Runner::Runner(RunnerOptions options) : options_(std::move(options)) {
  if (!options_.cache || options_.command.empty()) return;
  if (!options_.reuse) {
    options_.cache->Discard(options_.command);
    options_.cache->Store(options_.command, 0, {});
  }
  afresh_since_ = options_.cache->NewestWriter(options_.command);
}

void Runner::Request(const Setup& setup, std::size_t replicates) {
  requests_[setup] = setup.engine().exact ? 1 : std::max(requests_[setup], replicates);
}

void Runner::Run(const std::string& label, Announce announce) {
  std::vector<MissingRuns> needs;
  std::size_t damaged = 0;
  for (const auto& [setup, replicates] : std::exchange(requests_, {}))
    damaged += Recall(setup, replicates, needs) ? 1 : 0;
  if (damaged > 0 && options_.warnings != nullptr) {
    *options_.warnings << fmt::format(
        "ratecheck: damaged entries in the cache: {}. Their runs are being redone.\n", damaged);
  }
  RunMissing(needs, label, announce);
}

void Runner::RunMissing(const std::vector<MissingRuns>& needs, const std::string& label,
                        Announce announce) {
  std::vector<Job> jobs = MakeJobs(needs);
  if (jobs.empty()) return;
  CheckMemory(jobs, options_.threads);
  double seconds = 0;
  for (const Job& job : jobs) seconds += job.seconds;
  const std::size_t helpers = options_.cluster != nullptr ? options_.cluster->threads() : 0;
  const std::size_t threads =
      std::min(std::min(options_.threads, DefaultThreads()) + helpers, jobs.size());
  AnnounceIfLong(jobs.front(), seconds / static_cast<double>(threads), options_.warnings);
  std::size_t runs = 0;
  for (const MissingRuns& need : needs) runs += need.end - need.first;
  new_runs_ += runs;
  Progress progress(options_.display, fmt::format("{}, {} runs", label, runs), seconds, threads,
                    announce);
  // Runs side by side would slow each other down, and so bend a curve of timings.
  const auto alone = std::ranges::stable_partition(jobs, [&](const Job& job) {
    return options_.threads_are_given || !job.setups->front().engine().may_be_timed;
  });
  RunJobs({jobs.begin(), alone.begin()}, progress);
  for (const Job& job : alone) Keep(job, RunJob(job, progress));
}

Runner::Known& Runner::KnownOf(const Setup& setup) {
  Known& known = known_[setup];
  if (known.key.empty() && (options_.cache || options_.cluster != nullptr))
    known.key = CacheKey(setup, options_.seed);
  return known;
}

Cache::Found Runner::Stored(const Setup& setup, std::size_t first, std::size_t end) {
  const std::optional<Cache>& cache = options_.cache;
  const std::string& key = KnownOf(setup).key;
  if (cache && !setup.source->is_program()) return cache->Load(key, first, end);
  if (cache && options_.reuse) {
    if (first == 0 && afresh_since_.empty()) cache->Adopt(setup, options_.seed);
    return cache->Load(key, first, end, afresh_since_);
  }
  if (cache && first == 0) cache->Discard(key);
  return {std::vector<std::optional<Outcome>>(end - first)};
}

bool Runner::Recall(const Setup& setup, std::size_t replicates, std::vector<MissingRuns>& needs) {
  Known& known = KnownOf(setup);
  const std::size_t first = known.outcomes.size();
  if (replicates <= first) return false;
  known.outcomes.resize(replicates);
  Cache::Found found = Stored(setup, first, replicates);
  const std::size_t needs_before = needs.size();
  for (std::size_t r = first; r < replicates; ++r) {
    if (std::optional<Outcome>& stored = found.outcomes[r - first]) {
      known.outcomes[r] = std::move(*stored);
      ++known.loaded;
    } else if (needs.size() > needs_before && needs.back().end == r) {
      ++needs.back().end;
    } else {
      needs.push_back({setup, r, r + 1});
    }
  }
  return found.damaged && needs.size() > needs_before;
}

void Runner::RunJobs(const std::vector<Job>& jobs, Progress& progress) {
  if (options_.cluster == nullptr) {
    RunInOrder(jobs.size(), options_.threads,
               [&](std::size_t i) { Keep(jobs[i], RunJob(jobs[i], progress)); });
    return;
  }
  // Our threads and the other ranks draw from one counter. A failure runs it out, so that no
  // further job starts.
  std::atomic<std::size_t> next = 0;
  const auto stopping_on_failure = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      next = jobs.size();
      throw;
    }
  };
  const auto run_own = [&](std::size_t /*thread*/) {
    stopping_on_failure([&] {
      for (std::size_t i = next++; i < jobs.size(); i = next++)
        Keep(jobs[i], RunJob(jobs[i], progress));
    });
  };
  const auto next_task = [&]() -> std::optional<Cluster::Task> {
    const std::size_t i = next++;
    if (i >= jobs.size()) return std::nullopt;
    std::vector<std::string> keys;
    for (const Setup& setup : *jobs[i].setups) keys.push_back(known_.at(setup).key);
    return Cluster::Task{i, EncodeJob(jobs[i], options_.seed, keys)};
  };
  const auto keep_reply = [&](std::size_t i, int rank, const std::string& reply) {
    Keep(jobs[i], DecodeReply(reply, rank));
    progress.Advance(jobs[i].seconds);
  };
  std::future<void> own =
      std::async(std::launch::async, RunInOrder, options_.threads, options_.threads, run_own);
  stopping_on_failure([&] { options_.cluster->Spread(next_task, keep_reply); });
  own.get();
}

Outcomes Runner::RunJob(const Job& job, Progress& progress) const {
  double unreported = 0;
  const Replicates replicates{options_.seed, job.first, job.count, [&](double share) {
                                unreported += share * job.seconds;
                                if (unreported >= kReportSeconds)
                                  progress.Advance(std::exchange(unreported, 0));
                              }};
  Outcomes outcomes = job.setups->front().engine().run(*job.setups, replicates);
  progress.Advance(unreported);
  return outcomes;
}

void Runner::Keep(const Job& job, Outcomes outcomes) {
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    const Setup& setup = (*job.setups)[k];
    Known& known = known_.at(setup);
    // What a source gave after it was edited must not pass for its earlier outcomes.
    if (options_.cache && CacheKey(setup, options_.seed) == known.key)
      options_.cache->Store(known.key, job.first, outcomes[k]);
    std::ranges::move(outcomes[k], known.outcomes.data() + job.first);
  }
}

std::size_t Runner::stored_runs() const {
  std::size_t runs = 0;
  for (const auto& [setup, known] : known_) runs += known.loaded;
  return runs;
}

bool Runner::IsUnsolved(const Setup& setup) const {
  if (setup.method != Method::kSolve) return false;
  const auto known = known_.find(setup);
  const auto is_nan = [](double value) { return std::isnan(value); };
  return known != known_.end() &&
         std::ranges::any_of(known->second.outcomes | std::views::join, is_nan);
}

std::optional<std::string> Runner::CacheUse(const std::vector<const Setup*>& setups) const {
  for (const Setup* setup : setups) {
    const auto known = known_.find(*setup);
    if (setup->source->is_program() && known != known_.end() && known->second.loaded > 0)
      return kCacheReused;
  }
  return std::nullopt;
}

std::span<const Outcome> Runner::OutcomesOf(const Setup& setup, std::size_t replicates) const {
  return std::span(known_.at(setup).outcomes).first(setup.engine().exact ? 1 : replicates);
}

}  // namespace ratecheck::rates
