// The process groups of running programs, so that none outlives an interrupted run.
#pragma once

#include <spawn.h>

namespace ratecheck::rates {

// As posix_spawn, in a new group and with every signal at its default. Returns 0 or the error's
// number.
int StartGroup(pid_t& pid, const char* program, const posix_spawn_file_actions_t& actions,
               char* const* arguments, char* const* variables);

// Kills what is left of the group. Call it before reaping, while the number is still the group's.
void EndGroup(pid_t pid);

// For a signal handler, or just before the process exits: no program starts afterwards.
void KillRunningPrograms();

}  // namespace ratecheck::rates
