#include <gmock/gmock.h>

#include "end_to_end/own_program.h"
#include "support/small_claim.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

TEST_F(OwnProgram, AFailureIsShownAndFinishedRunsAreKept) {
  for (const auto& [fault, message] : std::vector<std::pair<std::string, std::string>>{
           {"exit 3", "exited with code 3"},
           {"kill -SEGV $$", "killed by signal 11"},
           {"echo hello; exit", "printed no number for error"},
           {"sleep 600", "time limit of 2 s"}}) {
    folder.Write("my.toml", Replaced(kCommandClaim, "sweep", "timeout = 2\nsweep"));
    folder.Write("fault", fmt::format("if [ $1 = 1000 ]; then echo last words >&2; {}; fi", fault));
    folder.Write("j.xml", R"(<?xml version="1.0"?><testsuites name="ratecheck"/>)");
    const Outcome outcome = Ratecheck("verify my.toml --cache kept --junit j.xml");
    EXPECT_EQ(outcome.code, 4);
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "j.xml"));
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(message), HasSubstr("sh run.sh 1000 "),
                                            HasSubstr("last words"), HasSubstr("kept in kept")));
  }
  const std::size_t before = Calls();
  folder.Write("fault", "");
  const Outcome resumed = Ratecheck("verify my.toml --cache kept --reuse");
  EXPECT_EQ(resumed.code, 0);
  EXPECT_THAT(resumed.out, HasSubstr("from the cache"));
  EXPECT_LT(Calls() - before, kRuns);
}

TEST_F(OwnProgram, AFailureIsSeenEvenIfOurParentIgnoresChildren) {
  folder.Write("fault", "echo 1; exit 3");
  for (const char* how : {"signal(SIGCHLD, SIG_IGN)", "pthread_sigmask(SIG_BLOCK, [SIGCHLD])"}) {
    EXPECT_THAT(Shell(fmt::format("python3 -c \"import os; from signal import *; {}; "
                                  "os.execvp('ratecheck', ['ratecheck', 'verify', 'my.toml'])\"",
                                  how))
                    .err,
                HasSubstr("exited with code 3"));
  }
}

TEST_F(OwnProgram, GetsOneThreadForItsLibrariesUnlessTheUserChose) {
  folder.Write("fault",
               "echo \"[$OMP_NUM_THREADS,$MKL_NUM_THREADS,$OPENBLAS_NUM_THREADS]\" >&2; exit 1");
  for (const auto& [chosen, seen] : {std::pair("", "[1,1,1]"),
                                     {"MKL_NUM_THREADS=3", "[1,3,1]"},
                                     {"OMP_NUM_THREADS=4", "[4,,]"}}) {
    EXPECT_THAT(Shell(fmt::format("unset OMP_NUM_THREADS MKL_NUM_THREADS OPENBLAS_NUM_THREADS; {} "
                                  "ratecheck verify my.toml",
                                  chosen))
                    .err,
                HasSubstr(seen));
  }
}

TEST_F(OwnProgram, HasItsFloorFittedOnUnevenSizes) {
  folder.Write("run.sh", R"(awk "BEGIN { printf \"%.12g\", 2 + 1 / $1^$3 }")");
  const std::string uneven =
      Replaced(kCommandClaim, "10, 100, 1000, 10000", "2, 3, 10, 14, 50, 400");
  folder.Write("my.toml", Replaced(uneven, "exponent = -1", "exponent = -1, floor = 'fit'"));
  EXPECT_EQ(Ratecheck("verify my.toml").code, 0);
}

TEST_F(OwnProgram, ColoursInItsOutputAreIgnored) {
  const std::string plain = Ratecheck("verify my.toml").out;
  folder.Write("fault", R"(printf '\033[1merror\033[0m = \033[32m')");
  EXPECT_THAT(plain, HasSubstr("holds"));
  EXPECT_EQ(Ratecheck("verify my.toml").out, plain);
}

TEST_F(OwnProgram, RunsInParallelAndListingRunsNothing) {
  EXPECT_THAT(Ratecheck("list my.toml").out, HasSubstr("RUNS sh run.sh"));
  EXPECT_EQ(Calls(), 0);
  // No run ends before two have begun.
  folder.Write("fault", "echo >>begun; while [ $(wc -l <begun) -lt 2 ]; do sleep 0.01; done");
  EXPECT_EQ(Ratecheck("verify my.toml --threads 2").code, 0);
}

TEST_F(Program, EveryNewClaimFileRunsAsItIsAndOverwritesNothing) {
  for (const std::string source : {"experiment", "command", "table"}) {
    EXPECT_EQ(Ratecheck(fmt::format("new {0}/c.toml --from {0}", source)).code, 0);
    const Outcome outcome = Ratecheck(fmt::format("verify {}/c.toml", source));
    EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  }
  EXPECT_THAT(Ratecheck("new command/other.toml --from command").err,
              HasSubstr("simulate.py: it exists"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "command/other.toml"));
}

TEST_F(Program, AClaimOnATableAgreesWithFit) {
  ASSERT_EQ(Ratecheck("new --from table").code, 0);
  const std::string claims = Contents(folder.path() / "claims.toml");
  EXPECT_EQ(
      Ratecheck("verify claims.toml --json").Json()["claims"][0]["interval"],
      Ratecheck("fit errors.csv --x h --y error --where scheme=central --json").Json()["interval"]);
  folder.Write("faster.toml",
               Replaced(Replaced(Replaced(claims, "rate = \"Theta\"", "compare = 'faster'"),
                                 "exponent = 2", ""),
                        "sweep", "other.parameters.where = 'scheme=forward && h<0.2'\nsweep"));
  EXPECT_EQ(Ratecheck("verify faster.toml --json").Json()["claims"][0]["verdict"], "holds");
  folder.Write("both.toml", Replaced(claims, "parameters.where = \"scheme=central\"", ""));
  EXPECT_THAT(Ratecheck("verify both.toml").err,
              HasSubstr(R"((parameters.where = "scheme=central", or)"));
}

}  // namespace
}  // namespace ratecheck::test
