#include "commands.h"
#include "commit.h"
#include "ratecheck/core/blas.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::rates {

Build ThisBuild() {
  return {RATECHECK_VERSION,    RATECHECK_COMMIT,   RATECHECK_COMPILER,
          core::VectorTarget(), core::BlasKernel(), kMethodVersion};
}

}  // namespace ratecheck::rates
