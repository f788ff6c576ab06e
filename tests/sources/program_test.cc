#include <gmock/gmock.h>

#include <cmath>

#include "program.h"
#include "ratecheck/sources/process.h"

namespace ratecheck::rates {
namespace {

using testing::HasSubstr;

TEST(ProgramOutput, TheLastValueCounts) {
  for (const char* output :
       {"0.25", "starting\n  2.5D-1\r\n\n", "error = 9\nerror: 0.25\ndone",
        "n=4, error=0.25, max_error=7", "{\n \"error\": 0.25,\n \"other\": NaN\n}",
        "log\n{\"error\": 0.25}\n", "{'error': 0.25}", "error = 0.25\nval error = 7",
        "Final error: tensor(0.25)", "n=3 error=0.25 t=2", "50%\rerror=0.25"})
    EXPECT_EQ(FindQuantity(output, "error", true), 0.25) << output;
  EXPECT_TRUE(std::isnan(*FindQuantity("error = nan", "error", true)));
}

TEST(ProgramOutput, NothingIsGuessed) {
  for (const char* output : {"", "100 0.25", "100 250", "0,25", "error = 0,25", "max_error = 1",
                             "error = 10 ms", "error = 1 x 10^-3", "train error: 1 val error: 2",
                             "L2 error = 1\nH1 error = 2", "error = 10ms", "0.25\ndone",
                             "error = 1\nerror = None", "error = 1\nerror: failed to converge",
                             "error = 3 meters", "error 404", R"({"error": null})"})
    EXPECT_EQ(FindQuantity(output, "error", true), std::nullopt) << output;
  EXPECT_EQ(FindQuantity("0.25", "error", false), std::nullopt);
}

TEST(PrintedTable, GivesEachSizeAndSeedItsValue) {
  const WantedRows wanted{{"loss"}, "step", {10, 100}, {7, 8}};
  const Outcomes right = {{{0.5}, {0.6}}, {{0.25}, {}}};
  for (const char* output :
       {"seed,step,loss\n7,0,1\n7,10,0.5\n7,10,0.5\n7,100,0.25\n8,10,0.6\n8,100,nan\n",
        "seed=7\nstep 10 loss 0.5\nstep 100 loss 0.25\nseed=8\nstep 10 loss 0.6\nstep 20 loss "
        "inf\n"})
    EXPECT_EQ(ReadPrintedTable(output, wanted), right) << output;
  EXPECT_EQ(ReadPrintedTable("h e\n0.3333 1\n0.1 2\n", {{"e"}, "h", {1.0 / 3}, {}}),
            (Outcomes{{{1}}}));
  EXPECT_THAT([&] { ReadPrintedTable("seed,step,loss\n7,10,1\n8,10,1\n7,99,1\n", wanted); },
              testing::ThrowsMessage<std::exception>(
                  HasSubstr("step = 100 for the seed 7, and the nearest is at 99")));
}

TEST(RunProgram, UsesNoShellAndOutlastsNoLimit) {
  EXPECT_EQ(RunProgram({"echo", "$HOME;", "*", "`a`"}, ".", 60).out, "$HOME; * `a`\n");
  EXPECT_EQ(RunProgram({"cat"}, ".", 60).failure, "");
  EXPECT_EQ(RunProgram({"sh", "-c", "sleep 600 & echo 1"}, ".", 60).out, "1\n");
  EXPECT_THAT(RunProgram({"sh", "-c", "kill -SEGV $$"}, ".", 60).failure, HasSubstr("signal 11"));
  EXPECT_EQ(RunProgram({"sh", "-c", "pwd >/dev/stderr"}, "/", 60).err, "/\n");
  const Finished flood = RunProgram({"sh", "-c", "yes >&2"}, ".", 0.2);
  EXPECT_TRUE(flood.timed_out);
  EXPECT_LE(flood.err.size(), 2 << 20);
  const Finished wordy =
      RunProgram({"sh", "-c", "echo error = 0.25; yes done | head -c 3000000"}, ".", 60);
  EXPECT_EQ(FindQuantity(wordy.out, "error", true), 0.25);
}

}  // namespace
}  // namespace ratecheck::rates
