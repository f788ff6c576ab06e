// A claim file that takes under a second, and a way to damage it.
#pragma once

#include <stdexcept>
#include <string>

namespace ratecheck::test {

// Averaged SGD with a constant step reaches 1/T on least squares (Bach and Moulines, 2013).
inline const std::string kSmallClaim = R"(format = 1
[[claim]]
id = "mine/average"
statement = "Averaging gives 1/T."
experiment = "linear"
sweep = "T"
parameters = { alpha = 1.5, beta = 30, M = 2, eta = 0.2, sigma = 10, schedule = "constant", output = "average" }
[claim.predict.excess_risk]
rate = "Theta"
exponent = -1
[claim.budget.quick]
sizes = [400, 800, 1600, 3200, 6400, 12800, 25600]
replicates = 4096
[[claim.control]]
id = "mine/last"
statement = "So does the last iterate."
parameters.output = "last"
)";

inline std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  const std::size_t place = text.find(from);
  if (place == std::string::npos) throw std::logic_error("the text lacks " + from);
  return text.replace(place, from.size(), to);
}

}  // namespace ratecheck::test
