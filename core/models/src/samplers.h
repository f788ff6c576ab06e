// The gradients of a Regression whose examples cannot be drawn in the lanes.
#pragma once

#include <memory>
#include <optional>
#include <random>

#include "matrix.h"
#include "ratecheck/core/sgd_loop.h"

namespace ratecheck::core {

// The model's weights less the targets, in the basis of x.
std::vector<double> ErrorsOf(const Regression& regression, std::span<const double> weights);

// Fresh examples. Its draws come from GaussianStream(seed, replicate, kExampleStream): for each
// example the inputs, or one that picks a coordinate, then the tail and then the noise.
std::unique_ptr<Sampler> FreshSampler(const Regression& regression, double batch,
                                      std::uint64_t seed, std::uint64_t replicate);

// Goes through examples that are the columns of a matrix.
class SetSampler : public Sampler {
 public:
  // kShuffledOnce keeps the order of the columns, which is as good as any for independent draws.
  SetSampler(const Matrix<double>& inputs, Eigen::RowVectorXd labels, double batch, Order order,
             std::uint64_t shuffling_seed = 0);

  void AddGradients(std::span<const std::vector<double>> weights,
                    std::span<std::vector<double>> gradients) override;

 private:
  Index NextColumn();

  const Matrix<double>& inputs_;
  Eigen::RowVectorXd labels_;
  double batch_;
  Order order_;
  std::mt19937_64 generator_;
  std::vector<Index> columns_;
  std::size_t next_ = 0;
};

// The first examples that a FreshSampler would see.
class TrainingSet {
 public:
  TrainingSet(const Regression& regression, std::size_t examples, std::uint64_t seed,
              std::uint64_t replicate);

  [[nodiscard]] std::unique_ptr<Sampler> MakeSampler(const Sampling& sampling) const;
  // As Learner::ridge.
  std::vector<double> Fit(double ridge);
  [[nodiscard]] double Risk(std::span<const double> weights) const;
  [[nodiscard]] double Gap(std::span<const double> weights) const;

 private:
  [[nodiscard]] const Matrix<double>& inputs() const { return fit_->features(); }

  std::uint64_t shuffling_seed_;
  std::optional<RidgeFit> fit_;
  Eigen::RowVectorXd labels_;
  std::vector<double> best_;
};

}  // namespace ratecheck::core
