// Runs follow the error theta - theta*, as Eqs. 5 and 6 do: a noiseless run starts at minus its
// teacher with labels of zero, and a run on noise starts at zero. All runs of a training are the
// rows of one matrix, the teachers first.
#include "ratecheck/core/random_features.h"

#include <algorithm>
#include <cmath>

#include <optional>
#include "feature_map.h"
#include "feature_training.h"
#include "ratecheck/core/flush_subnormals.h"

namespace ratecheck::core {
namespace {

// Enough samples at a time for BLAS to reach its speed, and few enough to stay in cache.
constexpr std::uint64_t kTrainingBlock = 256;

// Holds the matrices of one replicate, so that the next one need not allocate them again.
template <typename Real>
class Simulator {
 public:
  Simulator(const FeatureProblem& problem, std::span<const Training> trainings)
      : problem_(problem), trainings_(trainings), map_(problem.space) {}

  std::vector<BiasVariance> Run(const ReplicateRange& range, std::uint64_t replicate) {
    GaussianStream weights(range.seed, replicate, kWeightStream);
    map_.DrawWeights(weights);
    map_.Covariance(covariance_);
    Start(GaussianStream(range.seed, replicate, kTeacherStream));

    GaussianStream inputs(range.seed, replicate, kInputStream);
    GaussianStream noise(range.seed, replicate, kNoiseStream);
    for (std::uint64_t done = 0; done < problem_.samples; done += kTrainingBlock) {
      const auto count = static_cast<Index>(std::min(kTrainingBlock, problem_.samples - done));
      map_.DrawFeatures(inputs, block_.leftCols(count));
      noise.Fill(Entries(noise_.leftCols(count)));
      for (std::size_t k = 0; k < trainings_.size(); ++k) Step(k, done, count);
      range.advance(static_cast<double>(count) / static_cast<double>(problem_.samples) /
                    static_cast<double>(range.count));
    }

    std::vector<BiasVariance> results(trainings_.size());
    for (std::size_t k = 0; k < trainings_.size(); ++k) results[k] = Errors(k);
    return results;
  }

 private:
  void Start(GaussianStream stream) {
    Matrix<Real> teachers(draws_, features_);
    stream.Fill(Entries(teachers));
    teachers /= std::sqrt(static_cast<Real>(features_));
    std::optional<Eigensystem<Real>> spectrum;
    for (std::size_t k = 0; k < trainings_.size(); ++k) {
      iterates_[k].setZero(runs_, features_);
      if (trainings_[k].teacher == Teacher::kWorst) {
        if (!spectrum) spectrum.emplace(covariance_);
        const Index worst = WorstDirection(spectrum->values.template cast<double>(), trainings_[k],
                                           problem_.samples);
        iterates_[k].topRows(draws_).rowwise() = -spectrum->vectors.col(worst).transpose();
      } else {
        iterates_[k].topRows(draws_) = -teachers;
      }
      outputs_[k] = iterates_[k];
    }
  }

  void Step(std::size_t k, std::uint64_t done, Index count) {
    for (Index i = 0; i < count; ++i) {
      const std::uint64_t t = done + i + 1;
      sizes_[i] = static_cast<Real>(trainings_[k].schedule(t));
      shares_[i] = static_cast<Real>(OutputShare(trainings_[k], t, problem_.samples));
    }
    labels_.block(draws_, 0, draws_, count) =
        static_cast<Real>(trainings_[k].noise) * noise_.leftCols(count);
    kernels_.step({static_cast<std::size_t>(count), static_cast<std::size_t>(features_),
                   static_cast<std::size_t>(runs_), block_.data(), sizes_.data(), shares_.data(),
                   labels_.data(), kept_.data(), iterates_[k].data()});
    Blas<Real>::Multiply(kept_.leftCols(count), block_.leftCols(count).transpose(), outputs_[k], 1);
  }

  [[nodiscard]] BiasVariance Errors(std::size_t k) const {
    const Eigen::VectorXd errors = Blas<Real>::QuadraticForms(outputs_[k], covariance_);
    // Teachers have a norm near 1, and the covariance a trace of at most 1.
    const double bias = RiskOrDiverged(errors.head(draws_).mean(), 1);
    const double variance =
        RiskOrDiverged(errors.segment(draws_, draws_).mean(), std::pow(trainings_[k].noise, 2));
    if (bias == kDiverged || variance == kDiverged) return {kDiverged, kDiverged};
    return {bias, variance};
  }

  FeatureProblem problem_;
  std::span<const Training> trainings_;
  FeatureMap<Real> map_;
  FeatureKernels<Real> kernels_ = ChooseFeatureKernels<Real>();
  Index features_ = static_cast<Index>(problem_.space.features());
  Index draws_ = static_cast<Index>(problem_.draws);
  Index runs_ = (2 * draws_ + kRunMultiple - 1) / kRunMultiple * kRunMultiple;
  Matrix<Real> covariance_;
  Matrix<Real> block_ = Matrix<Real>(features_, kTrainingBlock);
  Matrix<Real> noise_ = Matrix<Real>(draws_, kTrainingBlock);
  Matrix<Real> labels_ = Matrix<Real>::Zero(runs_, kTrainingBlock);
  Matrix<Real> kept_ = Matrix<Real>(runs_, kTrainingBlock);
  std::vector<Real> sizes_ = std::vector<Real>(kTrainingBlock);
  std::vector<Real> shares_ = std::vector<Real>(kTrainingBlock);
  std::vector<Matrix<Real>> iterates_ = std::vector<Matrix<Real>>(trainings_.size());
  std::vector<Matrix<Real>> outputs_ = std::vector<Matrix<Real>>(trainings_.size());
};

template <typename Real>
std::vector<std::vector<BiasVariance>> Simulate(const FeatureProblem& problem,
                                                std::span<const Training> trainings,
                                                const ReplicateRange& range) {
  const FlushSubnormals flush;
  Simulator<Real> simulator(problem, trainings);
  std::vector<std::vector<BiasVariance>> results(trainings.size());
  for (std::size_t i = 0; i < range.count; ++i) {
    const std::vector<BiasVariance> replicate = simulator.Run(range, range.first + i);
    for (std::size_t k = 0; k < trainings.size(); ++k) results[k].push_back(replicate[k]);
  }
  return results;
}

}  // namespace

bool HasFastPath(const FeatureSpace& space, const Training& training) {
  return space.data.IsStandardNormal() && training.IsPlainSgd() && training.start == Start::kZero &&
         (space.activation == Activation::kRelu || space.activation == Activation::kFourier);
}

std::vector<std::vector<BiasVariance>> SimulateRandomFeatures(const FeatureProblem& problem,
                                                              std::span<const Training> trainings,
                                                              const ReplicateRange& range) {
  return range.precision == Precision::kSingle ? Simulate<float>(problem, trainings, range)
                                               : Simulate<double>(problem, trainings, range);
}

}  // namespace ratecheck::core
