#include <gmock/gmock.h>

#include "claims/plans.h"
#include "ratecheck/input/errors.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using test::Replaced;
using testing::HasSubstr;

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
           {"command = []", "must begin with a program"},
           {command + "\nparameters.seed = 1", "each run's own"},
           {command + "\ntimeout = 0", "positive number"},
           {command + "\ndepends = 'absent'", "does not exist"},
           {command + "\nexperiment = 'linear'", "does not go with command"},
           {command + "\ndefine.k = '" + std::string(600, '(') + "'", "nested too deeply"},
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
