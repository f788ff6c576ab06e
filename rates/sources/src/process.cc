#include "ratecheck/sources/process.h"

#include <fmt/format.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <span>
#include <sstream>
#include <system_error>
#include <utility>

#include "strays.h"

namespace ratecheck::rates {
namespace {

namespace fs = std::filesystem;

// The groups of running programs, so that none outlives an interrupted run. Starting a program and
// recording it are one step under the lock.
std::mutex groups_mutex;
std::set<int> running_groups;

void CheckResources(int status) {
  if (status < 0)
    throw std::system_error(-status, std::generic_category(),
                            "cannot start a program; use fewer --threads");
}

// A launcher tells a rank who it is in variables with these prefixes. With them, a program that
// uses MPI would try to join our job, and mpirun would refuse to start. Users' settings stay.
bool IsOfLauncher(std::string_view variable) {
  constexpr std::array kOfLaunchers = {"OMPI_", "PMIX_", "PRTE_", "PMI_", "OPAL_USER_PARAMS_GIVEN"};
  constexpr std::array kOfUsers = {"OMPI_MCA_", "PMIX_MCA_", "PRTE_MCA_", "OMPI_ALLOW_RUN_AS_ROOT"};
  constexpr std::array kSetLikeUsers = {"OMPI_MCA_ess", "OMPI_MCA_orte", "OMPI_MCA_pmix",
                                        "OMPI_MCA_initial_wdir", "OMPI_MCA_num_procs"};
  const auto starts = [&](const char* prefix) { return variable.starts_with(prefix); };
  return std::ranges::any_of(kOfLaunchers, starts) &&
         (std::ranges::none_of(kOfUsers, starts) || std::ranges::any_of(kSetLikeUsers, starts));
}

std::vector<std::string> InheritedVariables() {
  const bool is_rank = std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr;
  uv_env_item_t* items = nullptr;
  int count = 0;
  CheckResources(uv_os_environ(&items, &count));
  std::vector<std::string> variables;
  for (const auto& [name, value] : std::span(items, count)) {
    const std::string variable = fmt::format("{}={}", name, value);
    if (!is_rank || !IsOfLauncher(variable)) variables.push_back(variable);
  }
  uv_os_free_environ(items, count);
  // Programs run side by side already, and a sum split over threads would round differently. Each
  // of these libraries follows OMP_NUM_THREADS or has its own, so a user's choice of that one
  // stands.
  for (const char* library : {"OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "NUMEXPR_NUM",
                              "NUMBA_NUM", "VECLIB_MAXIMUM"}) {
    const std::string name = fmt::format("{}_THREADS", library);
    if (std::getenv("OMP_NUM_THREADS") == nullptr && std::getenv(name.c_str()) == nullptr)
      variables.push_back(name + "=1");
  }
  return variables;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// One of a program's output streams, of which the end is kept.
struct Stream {
  std::size_t kept_bytes;
  uv_pipe_t pipe = {};
  std::array<char, 1 << 16> piece = {};
  std::string text = {};

  // Returns the end to write to. libuv's own choice would be a socket, which /dev/stdout cannot
  // open.
  int Open(uv_loop_t& loop) {
    std::array<uv_file, 2> ends = {};
    CheckResources(uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0));
    uv_pipe_init(&loop, &pipe, 0);
    uv_pipe_open(&pipe, ends[0]);
    pipe.data = this;
    const auto lend = [](uv_handle_t* handle, std::size_t, uv_buf_t* buffer) {
      auto& room = static_cast<Stream*>(handle->data)->piece;
      *buffer = uv_buf_init(room.data(), sizeof room);
    };
    uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe), lend,
                  [](uv_stream_t* handle, ssize_t count, const uv_buf_t* buffer) {
                    std::string& kept = static_cast<Stream*>(handle->data)->text;
                    const std::size_t most = static_cast<Stream*>(handle->data)->kept_bytes;
                    if (count > 0) kept.append(buffer->base, static_cast<std::size_t>(count));
                    if (kept.size() > 2 * most) kept.erase(0, kept.size() - most);
                  });
    return ends[1];
  }
};

class Child {
 public:
  Child() { CheckResources(uv_loop_init(&loop_)); }
  ~Child() {
    uv_walk(
        &loop_, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Returns 0 or the error's number.
  int Start(std::vector<std::string> arguments, const fs::path& folder) {
    const std::string program = FindProgram(arguments[0], folder);
    std::vector<std::string> variables = InheritedVariables();
    variables.push_back(mark_);
    std::vector<char*> argument_pointers = Pointers(arguments);
    std::vector<char*> variable_pointers = Pointers(variables);
    std::array<uv_stdio_container_t, 3> streams = {{{UV_IGNORE, {}},
                                                    {UV_INHERIT_FD, {.fd = out_.Open(loop_)}},
                                                    {UV_INHERIT_FD, {.fd = err_.Open(loop_)}}}};
    uv_process_options_t options = {};
    options.exit_cb = OnExit;
    options.file = program.c_str();
    options.args = argument_pointers.data();
    options.env = variable_pointers.data();
    options.cwd = folder.c_str();
    options.flags = UV_PROCESS_DETACHED;
    options.stdio_count = streams.size();
    options.stdio = streams.data();
    loop_.data = &finished_;
    const std::scoped_lock lock(groups_mutex);
    const int status = uv_spawn(&loop_, &process_, &options);
    if (status == 0) running_groups.insert(process_.pid);
    close(streams[1].data.fd);
    close(streams[2].data.fd);
    return -status;
  }

  Finished Wait(double most_seconds) && {
    constexpr std::uint64_t kTick = AwakeClock::kLongestGap.count() / 8;
    uv_timer_init(&loop_, &timer_);
    timer_.data = this;
    deadline_ = clock_.Read() + most_seconds;
    uv_timer_start(&timer_, OnTick, kTick, kTick);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_timer_stop(&timer_);
    {
      const std::scoped_lock lock(groups_mutex);
      kill(-process_.pid, SIGKILL);
      running_groups.erase(process_.pid);
    }
    KillStrays(mark_, process_.pid);
    uv_run(&loop_, UV_RUN_NOWAIT);  // For what is still in the pipes.
    if (finished_.timed_out)
      finished_.failure = fmt::format("was stopped at its time limit of {:g} s", most_seconds);
    return {finished_.failure, finished_.timed_out, std::move(out_.text), std::move(err_.text)};
  }

 private:
  static void OnExit(uv_process_t* process, std::int64_t code, int signal) {
    std::string& failure = static_cast<Finished*>(process->loop->data)->failure;
    if (code != 0) failure = fmt::format("exited with code {}", code);
    if (signal != 0)
      failure = fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
    uv_stop(process->loop);
  }

  static void OnTick(uv_timer_t* timer) {
    Child& child = *static_cast<Child*>(timer->data);
    if (child.clock_.Read() < child.deadline_ ||
        uv_is_active(reinterpret_cast<uv_handle_t*>(&child.process_)) == 0)
      return;
    child.finished_.timed_out = true;
    kill(-child.process_.pid, SIGKILL);
  }

  uv_loop_t loop_ = {};
  uv_process_t process_ = {};
  uv_timer_t timer_ = {};
  AwakeClock clock_;
  double deadline_ = 0;
  Stream out_ = {kKeptOutput};
  Stream err_ = {1 << 20};
  std::string mark_ = NewRunMark();
  Finished finished_ = {};
};

}  // namespace

double AwakeClock::Read() {
  const auto now = std::chrono::steady_clock::now();
  const auto gap = now - std::exchange(last_, now);
  // A busy machine makes gaps too, so each counts a little, and time never stands still.
  awake_ += gap < kLongestGap ? gap : kLongestGap / 8;
  return awake_.count();
}

Finished RunProgram(const std::vector<std::string>& arguments, const fs::path& folder,
                    double most_seconds) {
  Child child;
  const int error = child.Start(arguments, folder);
  if (error == 0) return std::move(child).Wait(most_seconds);
  return {fmt::format(
      "could not be started: {}{}", std::generic_category().message(error),
      error == ENOEXEC || error == ENOENT ? "; does it begin with a valid #! line?" : "")};
}

void KillRunningPrograms() {
  groups_mutex.lock();  // For good.
  for (const int group : running_groups) kill(-group, SIGKILL);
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
