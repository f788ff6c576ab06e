#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <new>
#include <sstream>

#include "command_line.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/reports/output.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/running/machine.h"
#include "runner_setup.h"

namespace ratecheck::rates {
namespace {

bool IsCapableTerminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  // mpirun gives each rank a terminal of its own, wherever the output really goes.
  return isatty(descriptor) != 0 && Environment("OMPI_COMM_WORLD_SIZE").empty() &&
         terminal != nullptr && std::string_view(terminal) != "dumb";
}

// A terminal obeys the controls U+0080 to U+009F, which JSON lets pass. Their escapes mean the same
// there, and are plain to read anywhere else.
std::string WithEscapedControls(std::string text) {
  for (std::size_t at = 0; (at = text.find('\xc2', at)) != kNone; ++at) {
    const auto next = static_cast<unsigned char>(text[at + 1]);
    if (next >= 0x80 && next < 0xa0) text.replace(at, 2, fmt::format("\\u{:04x}", next));
  }
  return text;
}

int Fail(ExitCode code, const std::string& message) {
  std::istringstream lines("ratecheck: " + message);
  for (std::string line; std::getline(lines, line);) std::cerr << reports::OneLine(line) << '\n';
  if (code == ExitCode::kFailure) std::cerr << HowToResume();
  return static_cast<int>(code);
}

int Main(int argc, const char* const* argv) {
  // A limit on file size should end in our message, like a full disk, and not in a signal.
  std::signal(SIGXFSZ, SIG_IGN);
  // If our parent ignored or blocked this, no program's end or exit code would reach us.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  pthread_sigmask(SIG_UNBLOCK, &child_ended, nullptr);
  try {
    EndWithParent();
    CommonOptions common;
    common.runner.threads = DefaultThreads();
    common.runner.display = {&std::cerr, IsCapableTerminal(STDERR_FILENO)};
    common.runner.warnings = &std::cerr;
    common.colour = IsCapableTerminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr;
    CommandLine line(common);
    for (AddCommand* add : {AddVerify, AddNew, AddList, AddMeasure, AddExplore, AddCompare,
                            AddMerge, AddReport, AddCalibrate, AddFit, AddScaling, AddIsoflop})
      add(line, common);
    const Reply reply = line.Run(argc, argv);
    for (const std::string& note : reply.notes)
      std::cerr << "note: " << WithEscapedControls(reports::OneLine(note)) << '\n';
    if (!(std::cout << WithEscapedControls(reply.output) << std::flush))
      return Fail(ExitCode::kFailure, "cannot write to standard output");
    return static_cast<int>(reply.code);
  } catch (const InputError& error) {
    return Fail(ExitCode::kBadInput, reports::OneLine(error.In(DoorOfUser())));
  } catch (const reports::Protected& refusal) {
    return Fail(ExitCode::kBadInput, reports::OneLine(refusal.what()));
  } catch (const RunFailure& failure) {
    return Fail(ExitCode::kFailure, failure.what());
  } catch (const std::bad_alloc&) {
    return Fail(ExitCode::kFailure, "out of memory; use smaller sizes or fewer threads");
  } catch (const std::exception& error) {
    return Fail(ExitCode::kFailure, reports::OneLine(error.what()));
  }
}

}  // namespace
}  // namespace ratecheck::rates

int main(int argc, char** argv) { return ratecheck::rates::Main(argc, argv); }
