#include <gmock/gmock.h>

#include "end_to_end/own_program.h"
#include "support/small_claim.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kCrashAt1000 = "if [ $1 = 1000 ]; then exit 1; fi\n";

class StoredRuns : public OwnProgram {
 protected:
  std::size_t CallsAfter(const std::string& file, const std::string& content,
                         const std::string& flags = "--reuse") {
    folder.Write(file, content);
    const std::size_t before = Calls();
    last = Ratecheck("verify my.toml --cache kept --quiet " + flags);
    return Calls() - before;
  }

  Outcome last = {};
};

// No command names the file `fault`, which the script reads.
TEST_F(StoredRuns, AreNotUsedUnlessTheUserSaysSo) {
  EXPECT_EQ(CallsAfter("fault", "", ""), kRuns);
  EXPECT_EQ(CallsAfter("fault", "", ""), kRuns);
  EXPECT_EQ(last.code, 0);
  EXPECT_THAT(last.out, Not(HasSubstr("cache")));
  CallsAfter("fault", "if [ $(($2 % 5)) = 3 ]; then echo nan; exit; fi", "");
  EXPECT_EQ(last.code, 3);
  // They are those of the latest run.
  EXPECT_EQ(CallsAfter("fault", ""), 0);
  EXPECT_EQ(last.code, 3);
  EXPECT_EQ(Ratecheck("verify my.toml --reuse --no-cache").code, 2);
}

TEST_F(StoredRuns, AreReusedWhileNothingThatIsNamedChanges) {
  EXPECT_EQ(CallsAfter("notes.txt", "", ""), kRuns);
  EXPECT_EQ(CallsAfter("unrelated.py", "pass"), 0);
  EXPECT_THAT(last.out, HasSubstr("; reused from the cache\n"));
  EXPECT_THAT(Contents(folder.path() / "ratecheck-report/index.md"), HasSubstr("from the cache"));
  EXPECT_EQ(CallsAfter("my.toml", Replaced(kCommandClaim, "exponent = -1", "exponent = -2")), 0);
  EXPECT_EQ(CallsAfter("my.toml", Replaced(kCommandClaim, "0.5", "0.6")), kRuns / 2);
  EXPECT_EQ(CallsAfter("run.sh", kScript + "\n"), kRuns);
}

TEST_F(StoredRuns, AreDiscardedByAChangeAnywhereUnderDepends) {
  ASSERT_EQ(
      Shell("mkdir -p lib/.hidden lib/__pycache__ elsewhere && ln -s ../elsewhere lib/link && "
            "ln -s ../lib elsewhere/back")
          .code,
      0);
  EXPECT_EQ(CallsAfter("my.toml", Replaced(kCommandClaim, "sweep", "depends = 'lib'\nsweep")),
            kRuns);
  EXPECT_EQ(CallsAfter("lib/__pycache__/a.pyc", ""), 0);
  for (const char* file : {"lib/a", "elsewhere/b", "lib/.hidden/c"})
    EXPECT_EQ(CallsAfter(file, "new"), kRuns) << file;
}

TEST_F(StoredRuns, OfABrokenRunAreResumedOnlyOnRequest) {
  folder.Write("my.toml", Replaced(kCommandClaim, "sweep", "random = true\nsweep"));
  const std::size_t done = CallsAfter("fault", kCrashAt1000, "");
  EXPECT_THAT(last.err, HasSubstr("add --reuse to go on"));
  EXPECT_GT(done, 0);
  EXPECT_EQ(CallsAfter("fault", ""), kRuns - done);
  CallsAfter("fault", kCrashAt1000, "");
  EXPECT_EQ(CallsAfter("fault", "", ""), kRuns);
}

// The figure's runs come after the claim's, so the broken run never gets to ask for them.
TEST_F(StoredRuns, FromBeforeABrokenRunDoNotCompleteIt) {
  folder.Write("my.toml", Replaced(kCommandClaim, "format = 2", "format = 3") + R"([[figure]]
id = "picture"
title = "A picture"
command = ["sh", "run.sh", "{n}", "{seed}", "3"]
sweep = "n"
curve = [{ label = "error", y = "error" }]
budget.quick = { sizes = [2, 4], replicates = 4 }
)");
  EXPECT_EQ(CallsAfter("fault", "", ""), kRuns + 8);
  const std::size_t done = CallsAfter("fault", kCrashAt1000, "--threads 1");
  EXPECT_EQ(CallsAfter("fault", ""), kRuns + 8 - done);
}

TEST_F(StoredRuns, OfTwoCommandsAtOnceDisturbNeither) {
  const Outcome both = Shell(
      "v='ratecheck verify my.toml --cache kept --no-report --json'; $v >a & $v >b && wait $! && "
      "cmp "
      "a b");
  EXPECT_EQ(both.code, 0) << both.err;
  EXPECT_EQ(Calls(), 2 * kRuns);
}

}  // namespace
}  // namespace ratecheck::test
