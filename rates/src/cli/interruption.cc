#include "cli/interruption.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <string_view>
#include <tuple>

#include "ratecheck/reports/summary.h"
#include "sources/process_groups.h"

namespace ratecheck::rates {
namespace {

// mpirun gives its ranks a second between SIGTERM and SIGKILL, but the first to die cuts that
// short. So each stays until the others have had time to end their programs and speak.
constexpr int kRankLingerMilliseconds = 500;

std::string how_to_resume;
std::string last_words;
int linger_milliseconds = 0;

void Stop(int signal) {
  KillRunningPrograms();
  std::ignore = write(STDERR_FILENO, last_words.data(), last_words.size());
  poll(nullptr, 0, linger_milliseconds);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void PrepareForInterruption(const std::optional<Cache>& cache, Rank rank) {
  if (cache) {
    how_to_resume =
        fmt::format("Finished runs are kept in {}; the same command goes on from there.\n",
                    reports::OneLine(cache->folder().string()));
  }
  if (rank != Rank::kAlone) linger_milliseconds = kRankLingerMilliseconds;
  if (rank == Rank::kAlone) last_words = "\nratecheck: interrupted.\n" + how_to_resume;
  if (rank == Rank::kFirst)
    last_words =
        "\nratecheck: the run has ended early: a rank was lost, or the job was cancelled.\n" +
        how_to_resume;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup has us ignore a signal on purpose.
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = Stop;
    sigaction(signal, &action, nullptr);
  }
}

const std::string& HowToResume() { return how_to_resume; }

}  // namespace ratecheck::rates
