// What engine.py compares ratecheck with in C++. Each mode prints JSON.
//   plain M T REPLICATES       quadratic SGD as one would first write it
//   bits COUNT                 only the random words behind COUNT Gaussian draws
//   products n m REPLICATES    only the two large matrix products of random features
//   kernels                    the instruction set and the BLAS kernel in use
#include <cblas.h>
#include <fmt/format.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "ratecheck/core/blas.h"
#include "ratecheck/core/power_law.h"
#include "ratecheck/core/seeding.h"
#include "ratecheck/verify/curve.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine_baselines.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "gaussian-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {

std::uint32_t DrawBits(std::size_t count) {
  const hn::ScalableTag<std::uint32_t> d;
  const std::size_t lanes = hn::Lanes(d);
  std::vector<std::uint32_t> state(4 * lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) SeedLane(state, lane, 1, lane, 0);
  auto s0 = hn::LoadU(d, state.data());
  auto s1 = hn::LoadU(d, state.data() + lanes);
  auto s2 = hn::LoadU(d, state.data() + 2 * lanes);
  auto s3 = hn::LoadU(d, state.data() + 3 * lanes);
  auto checksum = hn::Zero(d);
  for (std::size_t i = 0; i < count; i += lanes)
    checksum = hn::Xor(checksum, NextBits(s0, s1, s2, s3));
  return hn::GetLane(hn::SumOfLanes(d, checksum));
}

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ratecheck::core {
namespace {

HWY_EXPORT(DrawBits);

void Plain(std::size_t dimension, std::size_t steps, std::size_t replicates) {
  const PowerLaw law{3, 2, dimension, 1};
  const Schedule schedule = Schedule::TailGeometric(0.05, steps);
  const double noise = std::sqrt(law.NoiseVariance());
  std::vector<double> deviations;
  std::vector<double> targets;
  for (std::size_t i = 1; i <= dimension; ++i) {
    deviations.push_back(std::sqrt(law.Eigenvalue(static_cast<double>(i))));
    targets.push_back(law.Target(static_cast<double>(i)));
  }
  std::mt19937_64 bits(1);
  std::normal_distribution<double> normal;
  std::vector<double> x(dimension);
  std::vector<double> risks;
  while (risks.size() < replicates) {
    std::vector<double> v(dimension, 0.5);
    for (std::size_t t = 1; t <= steps; ++t) {
      double residual = noise * normal(bits);
      for (std::size_t i = 0; i < dimension; ++i) {
        x[i] = deviations[i] * normal(bits);
        residual += x[i] * (v[i] * v[i] - targets[i]);
      }
      const double scale = schedule(t) * residual;
      for (std::size_t i = 0; i < dimension; ++i) v[i] -= scale * x[i] * v[i];
    }
    double risk = law.Tail();
    for (std::size_t i = 0; i < dimension; ++i)
      risk += std::pow(deviations[i] * (v[i] * v[i] - targets[i]), 2);
    risks.push_back(risk);
  }
  const auto [mean, error] = Summarize(risks);
  fmt::print(R"({{"quantities": {{"excess_risk": {{"mean": {}, "stderr": {}}}}}}})", mean, error);
}

// W X for a triangular W, in one call. The covariance's W W' adds m / 3n to its operations.
void Products(int n, int m, std::size_t replicates) {
  openblas_set_num_threads(1);
  std::vector<float> identity(static_cast<std::size_t>(m) * m);
  for (std::size_t i = 0; i < identity.size(); i += m + 1) identity[i] = 1;
  std::vector<float> features(static_cast<std::size_t>(m) * n, 0.5F);
  const double calls = static_cast<double>(replicates) * (1 + m / (3.0 * n));
  for (int call = 0; call < calls; ++call) {
    cblas_strmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, m, n, 1,
                identity.data(), m, features.data(), m);
  }
  fmt::print("{}", features[0]);
}

int Main(const std::vector<std::string>& words) {
  const std::string& mode = words.at(1);
  const auto count = [&](std::size_t i) { return std::stoul(words.at(i)); };
  if (mode == "plain") {
    Plain(count(2), count(3), count(4));
  } else if (mode == "bits") {
    fmt::print("{}", HWY_DYNAMIC_DISPATCH(DrawBits)(count(2)));
  } else if (mode == "products") {
    Products(std::stoi(words.at(2)), std::stoi(words.at(3)), count(4));
  } else if (mode == "kernels") {
    fmt::print(R"({{"vectors": "{}", "blas": "{:.15}, {} kernel"}})", VectorTarget(),
               openblas_get_config(), BlasKernel());
  } else {
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace ratecheck::core

int main(int argc, char** argv) { return ratecheck::core::Main({argv, argv + argc}); }
#endif
