#include "runner_setup.h"

#include <fmt/format.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "ratecheck/input/text.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/sources/process.h"

namespace ratecheck::rates {
namespace {

// mpirun gives its ranks a second between SIGTERM and SIGKILL, but the first to die cuts that
// short. So each stays until the others have had time to end their programs and speak.
constexpr unsigned kRankLingerMilliseconds = 500;

Door door_of_user = Door::kFlags;
std::string how_to_resume;
std::string last_words;
unsigned linger_milliseconds = 0;

void Stop(uv_signal_t* /*watcher*/, int signal) {
  KillRunningPrograms();
  std::fputs(last_words.c_str(), stderr);
  uv_sleep(linger_milliseconds);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

// No signal tells of a parent's death on every system, but an orphan gets another parent.
void EndWithParent() {
  constexpr const char* kVariable = "RATECHECK_PARENT";
  constexpr unsigned kPauseMilliseconds = 100;
  const std::string parent = Environment(kVariable);
  if (parent.empty()) return;
  unsetenv(kVariable);
  door_of_user = Door::kPython;
  std::thread([parent] {
    while (std::to_string(getppid()) == parent) uv_sleep(kPauseMilliseconds);
    KillRunningPrograms();
    std::_Exit(EXIT_FAILURE);
  }).detach();
}

Door DoorOfUser() { return door_of_user; }

void PrepareForInterruption(const RunnerOptions& options, Rank rank) {
  if (options.cache) {
    const bool needs_flag = !options.command.empty() && !options.reuse;
    how_to_resume = fmt::format(
        "Finished runs are kept in {}; {}.\n", reports::OneLine(options.cache->folder().string()),
        needs_flag ? fmt::format("if your programs stay unchanged, add {} to go on from there",
                                 door_of_user == Door::kPython ? "reuse=True" : "--reuse")
                   : "the same command goes on from there");
  }
  if (rank != Rank::kAlone) linger_milliseconds = kRankLingerMilliseconds;
  if (rank == Rank::kAlone) last_words = "\nratecheck: interrupted.\n" + how_to_resume;
  if (rank == Rank::kFirst)
    last_words =
        "\nratecheck: the run has ended early: a rank was lost, or the job was cancelled.\n" +
        how_to_resume;
  // On a thread of its own, Stop may do more than a signal's handler could.
  static uv_loop_t loop;
  static std::array<uv_signal_t, 3> watchers;
  uv_loop_init(&loop);
  for (uv_signal_t* watcher = watchers.data(); const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup has us ignore a signal on purpose.
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    uv_signal_init(&loop, watcher);
    uv_signal_start(watcher++, Stop, signal);
  }
  std::thread(uv_run, &loop, UV_RUN_DEFAULT).detach();
}

const std::string& HowToResume() { return how_to_resume; }

}  // namespace ratecheck::rates
