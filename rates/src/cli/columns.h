#pragma once

#include <string>
#include <vector>

namespace ratecheck::rates {

// Lines of cells, padded so that the columns line up.
std::string AlignColumns(const std::vector<std::vector<std::string>>& rows);

}  // namespace ratecheck::rates
