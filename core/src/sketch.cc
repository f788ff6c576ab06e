#include "ratecheck/core/sketch.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "flush_subnormals.h"
#include "matrix.h"

namespace ratecheck::core {
namespace {

using Eigen::VectorXd;

constexpr std::uint64_t kBlockSteps = 256;

double Normal(GaussianStream& stream) {
  double draw = 0;
  stream.Fill(std::span(&draw, 1));
  return draw;
}

// ln(chi-squared / samples) for samples - fewer degrees of freedom, by the method of Marsaglia and
// Tsang. As a logarithm it keeps its digits when it is within 1e-16 of zero.
double LogChiSquareRatio(double samples, double fewer, GaussianStream& stream) {
  const double d = (samples - fewer) / 2 - 1.0 / 3;
  // Beyond this fewer than one draw in a billion is rejected, and the test would only cancel.
  constexpr double kAlwaysAccepted = 1e8;
  while (true) {
    const double x = Normal(stream);
    const double uniform = std::erfc(Normal(stream) / std::numbers::sqrt2) / 2;
    const double shift = x / std::sqrt(9 * d);
    if (shift <= -1) continue;
    const double log_v = 3 * std::log1p(shift);
    if (d > kAlwaysAccepted || std::log(uniform) < x * x / 2 + d * (log_v - std::expm1(log_v))) {
      return log_v + std::log1p(-(fewer + 2.0 / 3) / samples);
    }
  }
}

// B - I, where B B' is the sample covariance of standard normal vectors (Bartlett's decomposition).
Matrix<double> WishartRootError(Index order, double samples, GaussianStream& stream) {
  Matrix<double> error = GaussianMatrix(order, order, stream) / std::sqrt(samples);
  error.triangularView<Eigen::Upper>().setZero();
  for (Index i = 0; i < order; ++i) {
    error(i, i) = std::expm1(LogChiSquareRatio(samples, static_cast<double>(i), stream) / 2);
  }
  return error;
}

double SpectralNorm(const Matrix<double>& matrix) {
  return std::sqrt(SymmetricNorm(matrix.transpose() * matrix));
}

// In A's eigenbasis U_A is `roots` and the estimate is U_A B. Procrustes' rotation is the best one
// in the Frobenius norm, but carries the SVD's rounding, which no rotation at all is free of.
double RootDistance(const VectorXd& roots, const Matrix<double>& root_error) {
  const Matrix<double> truth = roots.asDiagonal();
  const Matrix<double> estimate = truth + roots.asDiagonal() * root_error;
  Matrix<double> rotation = estimate.transpose() * roots.asDiagonal();
  ReplaceByNearestOrthogonal(Entries(rotation), static_cast<std::size_t>(roots.size()));
  return std::min(SpectralNorm(estimate * rotation - truth),
                  SpectralNorm(roots.asDiagonal() * root_error));
}

// One learner, whose inputs are those in the estimated basis times `signs`.
class Run {
 public:
  Run(const SketchLearner& setting, const Matrix<double>& rotation)
      : learner_(setting.learner),
        signs_(Eigen::ArrayXd::Ones(rotation.cols())),
        plus_(Eigen::ArrayXd::Constant(rotation.cols(), learner_.start)),
        minus_(plus_) {
    if (setting.signs == Signs::kAligned) {
      signs_ = (rotation.diagonal().array() < 0).select(-signs_, signs_);
    }
    UpdateWeights();
  }

  void Step(std::uint64_t t, const Eigen::Ref<const VectorXd>& input, double label) {
    const double scale = learner_.schedule(t) * (weights_.dot(input) - label);
    const auto push = scale * signs_ * input.array();
    if (learner_.model == Parameterization::kLinear) {
      plus_ -= push;
    } else {
      plus_ -= push * plus_;
      if (learner_.model == Parameterization::kSigned) minus_ += push * minus_;
    }
    UpdateWeights();
  }

  [[nodiscard]] const VectorXd& weights() const { return weights_; }

 private:
  void UpdateWeights() {
    if (learner_.model == Parameterization::kLinear) {
      weights_ = signs_ * plus_;
    } else if (learner_.model == Parameterization::kSigned) {
      weights_ = signs_ * (plus_.square() - minus_.square());
    } else {
      weights_ = signs_ * plus_.square();
    }
  }

  Learner learner_;
  Eigen::ArrayXd signs_;
  Eigen::ArrayXd plus_;
  Eigen::ArrayXd minus_;
  VectorXd weights_;
};

}  // namespace

SketchDraw DrawSketch(const Sketch& sketch, std::uint64_t seed, std::uint64_t replicate) {
  UseOneBlasThread();
  const auto order = static_cast<Index>(sketch.law.dimension);
  GaussianStream sketch_stream(seed, replicate, kSketchStream);
  Matrix<double> scaled = GaussianMatrix(order, static_cast<Index>(sketch.ambient), sketch_stream);
  for (Index j = 0; j < scaled.cols(); ++j) {
    scaled.col(j) *=
        std::sqrt(sketch.law.Eigenvalue(static_cast<double>(j + 1)) / static_cast<double>(order));
  }
  const Eigensystem<double> truth(scaled * scaled.transpose());
  const VectorXd eigenvalues = truth.values.reverse();
  // Assumption 3.2 names one SVD of A among the 2^M that there are. It must not be the one that
  // LAPACK prefers, or the estimate would inherit its signs.
  const VectorXd signs = GaussianMatrix(order, 1, sketch_stream).array().sign();
  const Matrix<double> basis = truth.vectors.rowwise().reverse() * signs.asDiagonal();

  GaussianStream estimate_stream(seed, replicate, kEstimateStream);
  const Matrix<double> root_error = WishartRootError(order, sketch.samples, estimate_stream);
  const VectorXd roots = eigenvalues.cwiseSqrt();
  // Summed without the identity, so that errors below the rounding of A keep their digits.
  const Matrix<double> relative_error =
      root_error + root_error.transpose() + root_error * root_error.transpose();
  const Matrix<double> error = roots.asDiagonal() * relative_error * roots.asDiagonal();
  Matrix<double> estimate = error;
  estimate.diagonal() += eigenvalues;
  const Eigensystem<double> estimated(basis * estimate * basis.transpose());
  const Matrix<double> rotation = basis.transpose() * estimated.vectors.rowwise().reverse();
  return {{eigenvalues.begin(), eigenvalues.end()},
          {rotation.data(), rotation.data() + rotation.size()},
          SymmetricNorm(error),
          RootDistance(roots, root_error)};
}

std::vector<double> SimulateSketch(const Sketch& sketch, const SketchDraw& draw,
                                   std::uint64_t steps, std::span<const SketchLearner> learners,
                                   std::uint64_t seed, std::uint64_t replicate) {
  const FlushSubnormals flush;
  const PowerLaw& law = sketch.law;
  const auto order = static_cast<Index>(law.dimension);
  const Matrix<double> rotation = Matrix<double>::Map(draw.rotation.data(), order, order);
  // With g standard normal, the model sees `mixing` g and the label's signal is `signal` . g.
  const VectorXd roots = VectorXd::Map(draw.eigenvalues.data(), order).cwiseSqrt();
  const Matrix<double> mixing = rotation.transpose() * roots.asDiagonal();
  const VectorXd signal =
      VectorXd::LinSpaced(order, 1, static_cast<double>(order)).array().pow(-law.beta / 2);
  const auto risk_of = [&](const Run& run) {
    return (mixing.transpose() * run.weights() - signal).squaredNorm();
  };

  std::vector<Run> runs;
  std::vector<double> scales;
  for (const SketchLearner& learner : learners) {
    scales.push_back(1 + law.NoiseVariance() + risk_of(runs.emplace_back(learner, rotation)));
  }
  const double tail_deviation = std::sqrt(law.Tail());
  GaussianStream stream(seed, replicate, kExampleStream);
  Matrix<double> draws(order + 2, kBlockSteps);  // For each step g, the tail and the noise.
  Matrix<double> inputs;
  for (std::uint64_t done = 0; done < steps; done += kBlockSteps) {
    const auto count = static_cast<Index>(std::min(kBlockSteps, steps - done));
    stream.Fill(Entries(draws.leftCols(count)));
    inputs.noalias() = mixing * draws.topLeftCorner(order, count);
    for (Index k = 0; k < count; ++k) {
      const double label = signal.dot(draws.col(k).head(order)) + tail_deviation * draws(order, k) +
                           law.sigma * Reshape(law.noise, draws(order + 1, k));
      for (Run& run : runs) run.Step(done + k + 1, inputs.col(k), label);
    }
  }
  std::vector<double> risks(runs.size());
  for (std::size_t k = 0; k < runs.size(); ++k)
    risks[k] = RiskOrDiverged(risk_of(runs[k]), scales[k]);
  return risks;
}

}  // namespace ratecheck::core
