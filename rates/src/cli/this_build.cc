#include "cli/commands.h"
#include "commit.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::rates {

Build ThisBuild() {
  return {RATECHECK_VERSION, RATECHECK_COMMIT, RATECHECK_COMPILER, core::VectorTarget(),
          core::BlasKernel()};
}

}  // namespace ratecheck::rates
