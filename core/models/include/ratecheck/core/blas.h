// Which OpenBLAS does the dense linear algebra.
#pragma once

#include <string>

namespace ratecheck::core {

// The kernel that was chosen for this processor.
[[nodiscard]] std::string BlasKernel();
// The release of OpenBLAS and how it was built.
[[nodiscard]] std::string BlasBuild();

}  // namespace ratecheck::core
