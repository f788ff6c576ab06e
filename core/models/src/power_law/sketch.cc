#include "ratecheck/core/sketch.h"

#include <algorithm>
#include <cmath>

#include "matrix.h"
#include "ratecheck/core/distribution.h"
#include "regression_run.h"

namespace ratecheck::core {
namespace {

using Eigen::VectorXd;

double Normal(GaussianStream& stream) {
  double draw = 0;
  stream.Fill(std::span(&draw, 1));
  return draw;
}

// ln(chi-squared / samples) for samples - fewer degrees of freedom. As a logarithm it keeps its
// digits when it is within 1e-16 of zero.
double LogChiSquareRatio(double samples, double fewer, GaussianStream& stream) {
  const double d = (samples - fewer) / 2 - 1.0 / 3;
  while (true) {
    const double s = Normal(stream) / std::sqrt(9 * d);
    if (AcceptsGammaDraw(d, s, -std::log(UniformOf(Normal(stream)))))
      return 3 * std::log1p(s) + std::log1p(-(fewer + 2.0 / 3) / samples);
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
  return std::sqrt(SymmetricNorm(LowerGram(matrix.transpose())));
}

// In A's eigenbasis U_A is `roots` and the estimate is U_A B. Procrustes' rotation is the best one
// in the Frobenius norm, but carries the SVD's rounding, which no rotation at all is free of.
double RootDistance(const VectorXd& roots, const Matrix<double>& root_error) {
  const Matrix<double> truth = roots.asDiagonal();
  const Matrix<double> estimate = truth + roots.asDiagonal() * root_error;
  const Matrix<double> rotation = NearestOrthogonal(estimate.transpose() * roots.asDiagonal());
  return std::min(SpectralNorm(Product(estimate, rotation) - truth),
                  SpectralNorm(roots.asDiagonal() * root_error));
}

// The model sees the inputs in the estimated basis, each with its sign.
Regression RegressionOf(const Sketch& sketch, const SketchDraw& draw) {
  const PowerLaw& law = sketch.law;
  Regression regression{draw.eigenvalues, {}, law.Tail(), law.sigma, law.noise};
  const std::size_t order = law.dimension;
  for (std::size_t j = 0; j < order; ++j) {
    regression.targets.push_back(
        std::sqrt(law.Signal(static_cast<double>(j + 1)) / draw.eigenvalues[j]));
    for (std::size_t i = 0; i < order; ++i) {
      const bool flips = sketch.signs == Signs::kAligned && draw.rotation[i * order + i] < 0;
      regression.basis.push_back((flips ? -1 : 1) * draw.rotation[i * order + j]);
    }
  }
  return regression;
}

}  // namespace

SketchDraw DrawSketch(const Sketch& sketch, std::uint64_t seed, std::uint64_t replicate) {
  const auto order = static_cast<Index>(sketch.law.dimension);
  GaussianStream sketch_stream(seed, replicate, kSketchStream);
  Matrix<double> scaled = GaussianMatrix(order, static_cast<Index>(sketch.ambient), sketch_stream);
  for (Index j = 0; j < scaled.cols(); ++j) {
    scaled.col(j) *=
        std::sqrt(sketch.law.Eigenvalue(static_cast<double>(j + 1)) / static_cast<double>(order));
  }
  const Eigensystem<double> truth(LowerGram(scaled));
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
      root_error + root_error.transpose() + Product(root_error, root_error.transpose());
  const Matrix<double> error = roots.asDiagonal() * relative_error * roots.asDiagonal();
  Matrix<double> estimate = error;
  estimate.diagonal() += eigenvalues;
  const Eigensystem<double> estimated(Product(Product(basis, estimate), basis.transpose()));
  const Matrix<double> rotation = Product(basis.transpose(), estimated.vectors).rowwise().reverse();
  return {{eigenvalues.begin(), eigenvalues.end()},
          {rotation.data(), rotation.data() + rotation.size()},
          SymmetricNorm(error),
          RootDistance(roots, root_error)};
}

void RecordSketch(const Sketch& sketch, const Recording& recording,
                  std::span<const Learner> learners, const ReplicateRange& range,
                  const std::function<void(std::size_t replicate, const SketchDraw&)>& drawn,
                  const SnapshotSink& sink) {
  RecordRegression(
      [&](std::uint64_t replicate) {
        const SketchDraw draw = DrawSketch(sketch, range.seed, replicate);
        drawn(replicate - range.first, draw);
        return std::make_shared<const Regression>(RegressionOf(sketch, draw));
      },
      sketch.law.sampling, recording, learners, range, sink);
}

}  // namespace ratecheck::core
