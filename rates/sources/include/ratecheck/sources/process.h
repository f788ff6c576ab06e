// Runs a program without a shell.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace ratecheck::rates {

// At least so many last bytes of standard output are kept.
inline constexpr std::size_t kKeptOutput = 128 << 20;

// The seconds since it was made, but for those in which this process was suspended, as by Ctrl-Z.
// It takes a long gap between two readings for such a time, so read it often.
class AwakeClock {
 public:
  static constexpr std::chrono::milliseconds kLongestGap{200};

  double Read();

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  std::chrono::duration<double> awake_ = {};
};

struct Finished {
  std::string failure;  // As "exited with code 2". Empty on success.
  bool timed_out = false;
  std::string out = {};  // The end of standard output, and that of standard error.
  std::string err = {};
};

// The program gets an empty standard input and a process group of its own, which is killed with all
// that it started when it ends or runs out of time. Safe to call from several threads.
Finished RunProgram(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
                    double most_seconds);

// For just before this process ends: afterwards no program starts, and none is seen to finish.
void KillRunningPrograms();

// As RunProgram would find it. Empty if there is no such executable file.
std::filesystem::path FindProgram(const std::string& name, const std::filesystem::path& folder);

}  // namespace ratecheck::rates
