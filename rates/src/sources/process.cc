#include "sources/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <system_error>
#include <utility>

#include "sources/process_groups.h"

namespace ratecheck::rates {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kKeptBytes = 1 << 20;

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(),
                              "cannot start a program; use fewer --threads");
    fcntl(ends_[0], F_SETFL, O_NONBLOCK);
  }
  ~Pipe() {
    Close(ends_[0]);
    Close(ends_[1]);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  [[nodiscard]] int reading() const { return ends_[0]; }
  [[nodiscard]] int writing() const { return ends_[1]; }
  void StopWriting() { Close(ends_[1]); }

  // Reads no more than it keeps, so that endless output cannot put off the time limit.
  void Drain(std::string& text) {
    std::array<char, 1 << 16> piece = {};
    for (std::size_t total = 0; ends_[0] >= 0 && total < kKeptBytes;) {
      const ssize_t count = read(ends_[0], piece.data(), piece.size());
      if (count == 0) Close(ends_[0]);
      if (count <= 0) break;
      text.append(piece.data(), static_cast<std::size_t>(count));
      total += static_cast<std::size_t>(count);
    }
    if (text.size() > 2 * kKeptBytes) text.erase(0, text.size() - kKeptBytes);
  }

 private:
  static void Close(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_ = {};
};

// Without what makes a process a rank, or a program that uses MPI would try to join our job.
std::vector<char*> Inherited() {
  constexpr std::array kOfRanks = {"OMPI_COMM_WORLD_", "OMPI_MCA_ess", "OMPI_MCA_orte",
                                   "OMPI_MCA_pmix", "PMIX_"};
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto starts = [&](const char* prefix) {
      return std::string_view(*variable).starts_with(prefix);
    };
    if (std::ranges::none_of(kOfRanks, starts)) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return variables;
}

// Returns 0 or the error's number.
int Spawn(std::vector<std::string> arguments, const fs::path& folder, const Pipe& out,
          const Pipe& err, pid_t& pid) {
  const std::string program = FindProgram(arguments[0], folder);
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& a) { return a.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out.writing(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.writing(), STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = StartGroup(pid, program.c_str(), actions, pointers.data(), Inherited().data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Leaves the process unreaped, so that its number cannot pass to another before its group is
// killed.
bool HasEnded(pid_t pid) {
  siginfo_t info = {};
  return waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

std::string FailureOf(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("was killed by signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with code {}", WEXITSTATUS(status));
}

}  // namespace

Finished RunProgram(const std::vector<std::string>& arguments, const fs::path& folder,
                    double most_seconds) {
  Pipe out;
  Pipe err;
  pid_t pid = 0;
  Finished finished;
  if (const int error = Spawn(arguments, folder, out, err, pid); error != 0) {
    finished.failure = fmt::format(
        "could not be started: {}{}", std::generic_category().message(error),
        error == ENOEXEC || error == ENOENT ? "; does it begin with a valid #! line?" : "");
    return finished;
  }
  out.StopWriting();
  err.StopWriting();

  const auto start = std::chrono::steady_clock::now();
  for (bool ended = false; !ended && !finished.timed_out;) {
    // The pipes close a moment before the process ends.
    constexpr long kPatience = 20'000'000;
    constexpr long kMoment = 100'000;
    const timespec wait = {0, out.reading() >= 0 || err.reading() >= 0 ? kPatience : kMoment};
    std::array<pollfd, 2> pipes = {{{out.reading(), POLLIN, 0}, {err.reading(), POLLIN, 0}}};
    ppoll(pipes.data(), pipes.size(), &wait, nullptr);
    ended = HasEnded(pid);
    out.Drain(finished.out);
    err.Drain(finished.err);
    finished.timed_out = !ended && std::chrono::steady_clock::now() - start >
                                       std::chrono::duration<double>(most_seconds);
  }
  EndGroup(pid);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  finished.failure = finished.timed_out
                         ? fmt::format("was stopped at its time limit of {:g} s", most_seconds)
                         : FailureOf(status);
  return finished;
}

fs::path FindProgram(const std::string& name, const fs::path& folder) {
  const char* path = std::getenv("PATH");
  if (path == nullptr) path = "/usr/bin:/bin";
  std::istringstream places(name.find('/') == std::string::npos ? path : ".");
  for (std::string place; std::getline(places, place, ':');) {
    std::error_code ignored;
    const fs::path file = fs::absolute(folder / place / name, ignored);
    if (fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) return file;
  }
  return {};
}

}  // namespace ratecheck::rates
