#include "matrix.h"

#include <cblas.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <lapacke.h>

#include <cmath>
#include <mutex>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include "ratecheck/core/blas.h"

namespace ratecheck::core {
namespace {

void CheckStatus(lapack_int status, const char* task, lapack_int order) {
  if (status == 0) return;
  throw std::runtime_error(
      fmt::format("LAPACK could not {0} a {1} x {1} matrix (status {2})", task, order, status));
}

// Replicates already occupy every core, and a sum split over threads would round differently.
void UseOneBlasThread() {
  thread_local bool done = false;
  if (std::exchange(done, true)) return;
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
  // The OpenMP build asks OpenMP at each call, which keeps a count for every thread.
  if (void* set = dlsym(RTLD_DEFAULT, "omp_set_num_threads"))
    reinterpret_cast<void (*)(int)>(set)(1);
}

template <typename Real>
auto Routine(auto for_float, auto for_double) {
  UseOneBlasThread();
  return std::get<std::size_t{std::is_same_v<Real, double>}>(std::pair(for_float, for_double));
}

CBLAS_TRANSPOSE Transposed(bool is) { return is ? CblasTrans : CblasNoTrans; }

}  // namespace

std::string BlasBuild() { return openblas_get_config(); }
std::string BlasKernel() { return openblas_get_corename(); }

template <typename Real>
void Blas<Real>::Multiply(Operand<Real> a, Operand<Real> b, Target c, Real kept) {
  const int stride = Operand<Real>(c).stride;
  // gemm would first copy the whole matrix, which costs more than one product with a vector.
  const auto by_vector = [&](Operand<Real> m, bool flipped, const Real* x, int x_step, int y_step) {
    if (m.transposed) std::swap(m.rows, m.columns);
    Routine<Real>(cblas_sgemv, cblas_dgemv)(CblasColMajor, Transposed(m.transposed != flipped),
                                            m.rows, m.columns, 1, m.data, m.stride, x, x_step, kept,
                                            c.data(), y_step);
  };
  if (b.columns == 1) return by_vector(a, false, b.data, b.transposed ? b.stride : 1, 1);
  if (a.rows == 1) return by_vector(b, true, a.data, a.transposed ? 1 : a.stride, stride);
  Routine<Real>(cblas_sgemm, cblas_dgemm)(
      CblasColMajor, Transposed(a.transposed), Transposed(b.transposed), a.rows, b.columns,
      a.columns, 1, a.data, a.stride, b.data, b.stride, kept, c.data(), stride);
}

template <typename Real>
void Blas<Real>::AddGram(Operand<Real> a, Target c, Real weight) {
  Routine<Real>(cblas_ssyrk, cblas_dsyrk)(CblasColMajor, CblasLower, Transposed(a.transposed),
                                          a.rows, a.columns, weight, a.data, a.stride, 1, c.data(),
                                          Operand<Real>(c).stride);
}

template <typename Real>
void Blas<Real>::MultiplyByTriangle(const Matrix<Real>& triangle, Target b) {
  const Operand<Real> shape(b);
  Routine<Real>(cblas_strmm, cblas_dtrmm)(
      CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, shape.rows, shape.columns,
      1, triangle.data(), Operand<Real>(triangle).stride, b.data(), shape.stride);
}

template <typename Real>
Eigen::VectorXd Blas<Real>::QuadraticForms(const Matrix<Real>& rows,
                                           const Matrix<Real>& symmetric) {
  const Operand<Real> r(rows);
  Matrix<Real> weighted(r.rows, r.columns);
  Routine<Real>(cblas_ssymm, cblas_dsymm)(CblasColMajor, CblasRight, CblasLower, r.rows, r.columns,
                                          1, symmetric.data(), r.columns, r.data, r.rows, 0,
                                          weighted.data(), r.rows);
  return weighted.cwiseProduct(rows).template cast<double>().rowwise().sum();
}

template <typename Real>
Eigensystem<Real>::Eigensystem(Matrix<Real> symmetric, bool with_vectors)
    : values(symmetric.rows()), vectors(std::move(symmetric)) {
  const auto n = static_cast<lapack_int>(values.size());
  CheckStatus(
      Routine<Real>(LAPACKE_ssyevd, LAPACKE_dsyevd)(LAPACK_COL_MAJOR, with_vectors ? 'V' : 'N', 'L',
                                                    n, vectors.data(), n, values.data()),
      "diagonalize", n);
}

template struct Blas<float>;
template struct Blas<double>;
template struct Eigensystem<float>;
template struct Eigensystem<double>;

Matrix<double> Product(Operand<double> a, Operand<double> b) {
  Matrix<double> product = Matrix<double>::Zero(a.rows, b.columns);
  Blas<double>::Multiply(a, b, product, 1);
  return product;
}

Matrix<double> LowerGram(Operand<double> a) {
  Matrix<double> gram = Matrix<double>::Zero(a.rows, a.rows);
  Blas<double>::AddGram(a, gram);
  return gram;
}

double SymmetricNorm(Matrix<double> symmetric) {
  return Eigensystem<>(std::move(symmetric), false).values.cwiseAbs().maxCoeff();
}

std::vector<double> LeastSquaresOfLeastNorm(Matrix<double> a, std::span<const double> b) {
  constexpr double kSmallestSingularValue = 1e-14;  // Of the largest.
  const auto rows = static_cast<lapack_int>(a.rows());
  const auto columns = static_cast<lapack_int>(a.cols());
  std::vector<double> solution(b.begin(), b.end());
  solution.resize(std::max(rows, columns));
  std::vector<double> values(std::min(rows, columns));
  lapack_int rank = 0;
  UseOneBlasThread();
  CheckStatus(LAPACKE_dgelsd(LAPACK_COL_MAJOR, rows, columns, 1, a.data(), rows, solution.data(),
                             std::max(rows, columns), values.data(), kSmallestSingularValue, &rank),
              "decompose", columns);
  solution.resize(columns);
  return solution;
}

Matrix<double> NearestOrthogonal(Matrix<double> square) {
  const auto n = static_cast<lapack_int>(square.rows());
  std::vector<double> values(n);
  Matrix<double> left(n, n);
  Matrix<double> right(n, n);
  UseOneBlasThread();
  CheckStatus(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'A', n, n, square.data(), n, values.data(),
                             left.data(), n, right.data(), n),
              "decompose", n);
  return Product(left, right);
}

Matrix<double> RidgeFit::Ridge(double ridge, const Matrix<double>& labels) {
  // Of the two equal forms, the one with the smaller system.
  const bool primal = features_.rows() <= features_.cols();
  const auto n = static_cast<lapack_int>(primal ? features_.rows() : features_.cols());
  if (!factors_.contains(ridge)) {
    Matrix<double>& gram = factors_[ridge] =
        primal ? LowerGram(features_) : LowerGram(features_.transpose());
    gram.diagonal().array() += ridge;
    if (LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', n, gram.data(), n) != 0) gram.resize(0, 0);
  }
  if (factors_[ridge].size() == 0)
    return Matrix<double>::Constant(labels.rows(), features_.rows(), std::nan(""));
  Matrix<double> solved = primal ? Product(features_, labels.transpose()) : labels.transpose();
  LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', n, static_cast<lapack_int>(labels.rows()),
                      factors_[ridge].data(), n, solved.data(), n);
  return primal ? solved.transpose() : Product(solved.transpose(), features_.transpose());
}

}  // namespace ratecheck::core
