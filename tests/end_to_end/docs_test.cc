// The examples and the help that the manual points to. tests/docs checks the pages themselves.
#include <gmock/gmock.h>

#include <filesystem>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

const std::filesystem::path kSource = RATECHECK_SOURCE;

TEST_F(Program, TheExampleClaimFileIsAsExpected) {
  const Outcome outcome =
      Ratecheck(fmt::format("verify '{}/docs/examples/claims.toml'", kSource.string()));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
}

TEST_F(Program, TheExampleProgramIsAsExpected) {
  if (Shell("python3 -c 'import numpy'").code != 0) GTEST_SKIP() << "this needs numpy";
  const Outcome outcome =
      Ratecheck(fmt::format("verify '{}/docs/examples/program/sgd.toml'", kSource.string()));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
}

TEST_F(Program, EveryCommandHasHelpWithExamples) {
  for (const std::string command : {"verify", "new", "list", "measure", "compare", "merge",
                                    "report", "calibrate", "fit", "scaling", "isoflop"}) {
    EXPECT_THAT(Ratecheck(command + " --help").out,
                testing::HasSubstr("Examples:\n  ratecheck " + command));
    EXPECT_THAT(Contents(kSource / "docs/command-line.md"),
                testing::HasSubstr('`' + command + '`'));
  }
}

}  // namespace
}  // namespace ratecheck::test
