#include "ratecheck/core/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <lapacke.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace ratecheck::core {
namespace {

void CheckStatus(lapack_int status, const char* task, lapack_int order) {
  if (status == 0) return;
  throw std::runtime_error(
      fmt::format("LAPACK could not {0} a {1} x {1} matrix (status {2})", task, order, status));
}

template <typename Real, typename Solver>
void Solve(Solver solver, std::span<Real> matrix, std::span<Real> eigenvalues, char job = 'V') {
  const auto n = static_cast<lapack_int>(eigenvalues.size());
  CheckStatus(solver(LAPACK_COL_MAJOR, job, 'L', n, matrix.data(), n, eigenvalues.data()),
              "diagonalize", n);
}

}  // namespace

std::string BlasBuild() { return openblas_get_config(); }

std::string BlasKernel() { return openblas_get_corename(); }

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
void MultiplyByLowerTriangle(const Real* triangle, std::ptrdiff_t triangle_stride, Real* matrix,
                             std::ptrdiff_t stride, std::ptrdiff_t rows, std::ptrdiff_t columns) {
  const auto multiply =
      std::get<std::size_t{std::is_same_v<Real, double>}>(std::pair(&cblas_strmm, &cblas_dtrmm));
  multiply(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit,
           static_cast<blasint>(rows), static_cast<blasint>(columns), 1, triangle,
           static_cast<blasint>(triangle_stride), matrix, static_cast<blasint>(stride));
}
template void MultiplyByLowerTriangle(const float*, std::ptrdiff_t, float*, std::ptrdiff_t,
                                      std::ptrdiff_t, std::ptrdiff_t);
template void MultiplyByLowerTriangle(const double*, std::ptrdiff_t, double*, std::ptrdiff_t,
                                      std::ptrdiff_t, std::ptrdiff_t);

void Diagonalize(std::span<float> matrix, std::span<float> eigenvalues) {
  Solve(LAPACKE_ssyevd, matrix, eigenvalues);
}

void Diagonalize(std::span<double> matrix, std::span<double> eigenvalues) {
  Solve(LAPACKE_dsyevd, matrix, eigenvalues);
}

void EigenvaluesOnly(std::span<double> matrix, std::span<double> eigenvalues) {
  Solve(LAPACKE_dsyevd, matrix, eigenvalues, 'N');
}

std::vector<double> LeastSquaresOfLeastNorm(std::span<double> matrix,
                                            std::span<const double> right) {
  constexpr double kSmallestSingularValue = 1e-14;  // Of the largest.
  const auto rows = static_cast<lapack_int>(right.size());
  const auto columns = static_cast<lapack_int>(matrix.size() / right.size());
  std::vector<double> solution(right.begin(), right.end());
  solution.resize(std::max(rows, columns));
  std::vector<double> values(std::min(rows, columns));
  lapack_int rank = 0;
  CheckStatus(
      LAPACKE_dgelsd(LAPACK_COL_MAJOR, rows, columns, 1, matrix.data(), rows, solution.data(),
                     std::max(rows, columns), values.data(), kSmallestSingularValue, &rank),
      "decompose", columns);
  solution.resize(columns);
  return solution;
}

void ReplaceByNearestOrthogonal(std::span<double> matrix, std::size_t order) {
  const auto n = static_cast<lapack_int>(order);
  std::vector<double> values(order);
  std::vector<double> left(matrix.size());
  std::vector<double> right(matrix.size());
  CheckStatus(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'A', n, n, matrix.data(), n, values.data(),
                             left.data(), n, right.data(), n),
              "decompose", n);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, left.data(), n, right.data(),
              n, 0, matrix.data(), n);
}

}  // namespace ratecheck::core
