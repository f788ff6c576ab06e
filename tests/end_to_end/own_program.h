// A claim on a shell script that logs its calls, and misbehaves as the file `fault` tells it to.
#pragma once

#include <algorithm>
#include <string>

#include "end_to_end/program.h"

namespace ratecheck::test {

inline const std::string kCommandClaim = R"(format = 2
[[claim]]
id = "mine"
statement = "It falls as 1/n."
command = ["sh", "run.sh", "{n}", "{seed}", "{power}"]
sweep = "n"
parameters.power = 1
predict.error = { rate = "Theta", exponent = -1 }
budget.quick = { sizes = [10, 100, 1000, 10000], replicates = 8 }
[[claim.control]]
id = "mine/slower"
statement = "So does a slower one."
parameters.power = 0.5
)";

inline const std::string kScript = R"(if [ -e fault ]; then . ./fault; fi
echo "$*" >>calls
awk "BEGIN { print (1 + ($2 + $1 % 7) % 11 / 1000) / $1^$3 }"
)";

class OwnProgram : public Program {
 protected:
  static constexpr std::size_t kRuns = 2 * 4 * 8;

  void SetUp() override {
    folder.Write("my.toml", kCommandClaim);
    folder.Write("run.sh", kScript);
  }
  [[nodiscard]] std::size_t Calls() const {
    return static_cast<std::size_t>(std::ranges::count(Contents(folder.path() / "calls"), '\n'));
  }
};

}  // namespace ratecheck::test
