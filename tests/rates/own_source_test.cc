#include <gmock/gmock.h>

#include <cmath>

#include "rates/plans.h"
#include "sources/process.h"
#include "sources/program_output.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using test::Replaced;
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
  for (const char* output :
       {"", "100 0.25", "100 250", "0,25", "error = 0,25", "max_error = 1", "error = 10 ms",
        "error = 1 x 10^-3", "train error: 1 val error: 2", "L2 error = 1\nH1 error = 2",
        "error = 10ms", "0.25\ndone", "error = 1\nerror = None", R"({"error": null})"})
    EXPECT_EQ(FindQuantity(output, "error", true), std::nullopt) << output;
  EXPECT_EQ(FindQuantity("0.25", "error", false), std::nullopt);
}

TEST(RunProgram, UsesNoShellAndOutlastsNoLimit) {
  EXPECT_EQ(RunProgram({"echo", "$HOME;", "*", "`a`"}, ".", 60).out, "$HOME; * `a`\n");
  EXPECT_EQ(RunProgram({"cat"}, ".", 60).failure, "");
  EXPECT_EQ(RunProgram({"sh", "-c", "sleep 600 & echo 1"}, ".", 60).out, "1\n");
  EXPECT_THAT(RunProgram({"sh", "-c", "kill -SEGV $$"}, ".", 60).failure, HasSubstr("signal 11"));
  const Finished flood = RunProgram({"yes"}, ".", 0.2);
  EXPECT_TRUE(flood.timed_out);
  EXPECT_LE(flood.out.size(), 2 << 20);
}

TEST(OwnSource, EachMistakeInTheClaimIsNamed) {
  const std::string claim = R"(format = 2
[[claim]]
id = "a"
statement = "b"
expect = "refuted"
command = ["echo", "{n}"]
sweep = "n"
predict.y = { rate = "O", exponent = 0 }
budget.quick.sizes = { from = 10, to = 1000, count = 5 }
)";
  EXPECT_TRUE(test::PlansOf(claim)[0].simulated.sweep.setups.contains(32));
  const std::string command = R"(command = ["echo", "{n}"])";
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {R"(command = "echo {n}")", "my.toml:6: command must be a list"},
           {R"(command = ["echo {n}"])", "an item of its own"},
           {R"(command = ["no-such-program", "{n}"])", "there is no program"},
           {R"(command = ["echo", "{N}"])", "did you mean 'n'?"},
           {R"(command = ["echo", "{{n}}"])", "never gets the size"},
           {"command = []", "must begin with a program"},
           {command + "\nparameters.seed = 1", "each run's own"},
           {command + "\ntimeout = 0", "positive number"},
           {command + "\ndepends = 'absent'", "does not exist"},
           {command + "\nexperiment = 'linear'", "does not go with command"},
           {command + "\ndefine.k = '" + std::string(65, '(') + "'", "limit of 64 brackets"},
           {"file = 'a.csv'", "budget does not go with a file"},
           {"file = 'a.csv'\nwhere = 'a=1'", "write parameters.where"},
           {"", "'experiment', 'command' or 'file'"}}) {
    const std::string file = Replaced(claim, command, line);
    EXPECT_THAT([&] { test::PlansOf(file); },
                testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace ratecheck::rates
