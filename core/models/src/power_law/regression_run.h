// Runs learners on a Regression.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "ratecheck/core/regression.h"

namespace ratecheck::core {

using DrawRegression = std::function<std::shared_ptr<const Regression>(std::uint64_t replicate)>;

// The learners see the same examples. All but Gaussian inputs without a basis or a training set run
// in double precision, whatever the range asks for.
void RecordRegression(const DrawRegression& draw, const Sampling& sampling,
                      const Recording& recording, std::span<const Learner> learners,
                      const ReplicateRange& range, const SnapshotSink& sink);

}  // namespace ratecheck::core
