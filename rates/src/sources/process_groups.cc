#include "sources/process_groups.h"

#include <poll.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "running/threads.h"

namespace ratecheck::rates {
namespace {

std::array<std::atomic<pid_t>, kMostThreads> running_groups;
std::atomic<int> starting_threads;
std::atomic<bool> stopping;

void Replace(pid_t from, pid_t to) {
  for (std::atomic<pid_t>& group : running_groups) {
    if (pid_t found = from; group.compare_exchange_strong(found, to)) return;
  }
}

}  // namespace

int StartGroup(pid_t& pid, const char* program, const posix_spawn_file_actions_t& actions,
               char* const* arguments, char* const* variables) {
  // A program runs before its number is recorded. So this thread takes no signal until then, and a
  // handler on another waits for it.
  sigset_t all;
  sigset_t blocked_before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &blocked_before);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setsigmask(&attributes, &blocked_before);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  // Nothing may allocate while it is counted: the waiting handler's thread could hold the lock.
  ++starting_threads;
  const int error = stopping
                        ? ECANCELED
                        : posix_spawn(&pid, program, &actions, &attributes, arguments, variables);
  if (error == 0) Replace(0, pid);
  --starting_threads;

  posix_spawnattr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &blocked_before, nullptr);
  return error;
}

void EndGroup(pid_t pid) {
  kill(-pid, SIGKILL);
  Replace(pid, 0);
}

void KillRunningPrograms() {
  stopping = true;
  // Unlike nanosleep, poll is allowed in a handler.
  while (starting_threads > 0) poll(nullptr, 0, 1);
  for (const std::atomic<pid_t>& group : running_groups) {
    if (const pid_t pid = group; pid != 0) kill(-pid, SIGKILL);
  }
}

}  // namespace ratecheck::rates
