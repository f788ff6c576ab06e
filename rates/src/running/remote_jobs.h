// A job and its outcomes as bytes, for another rank.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "running/jobs.h"

namespace ratecheck::rates {

// `keys` are the cache keys of the job's setups.
std::string EncodeJob(const Job& job, std::uint64_t seed, const std::vector<std::string>& keys);

// Runs the job, unless this rank's keys for it differ. `prepare` comes first, and is to register
// the experiments of claim files. Never throws: a failure becomes the reply.
std::string AnswerJob(const std::string& request, const std::string& engine_version,
                      const std::function<void()>& prepare);

// Throws the failure, if the reply is one.
JobOutcomes DecodeReply(const std::string& reply, int rank);

}  // namespace ratecheck::rates
