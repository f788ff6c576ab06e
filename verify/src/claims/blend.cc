#include "claims/blend.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>
#include "ratecheck/verify/lists.h"

namespace ratecheck::internal {
namespace {

std::vector<double> LogsOf(const std::vector<double>& values) {
  return Mapped(values, [](double value) { return std::log(value); });
}

}  // namespace

Blend::Blend(const SumOfTerms& sum, const std::vector<double>& values) : targets_(LogsOf(values)) {
  // Each term starts where it touches the values from below.
  for (const Term& term : sum.terms) {
    const std::vector<double>& logs = logs_.emplace_back(LogsOf(term.values));
    double lowest = HUGE_VAL;
    for (std::size_t c = 0; c < logs.size(); ++c) lowest = std::min(lowest, targets_[c] - logs[c]);
    terms_.push_back({lowest});
  }
  Fit(false);
}

Blend Blend::Tilted() const {
  Blend tilted = *this;
  tilted.Fit(true);
  return tilted;
}

void Blend::Fit(bool tilts) {
  constexpr int kMostSweeps = 30;
  constexpr double kSettled = 1e-3;
  double least = HUGE_VAL;
  const std::vector<Fitted> start = terms_;
  std::pair best(power_, start);
  for (const double power : {1.0, 0.5, 0.7, 1.4, 2.0, 4.0, 16.0}) {
    power_ = power;
    terms_ = start;
    double moved = 1;
    for (int sweep = 0; sweep < kMostSweeps && moved > kSettled; ++sweep) {
      moved = 0;
      for (std::size_t term = 0; term < terms_.size(); ++term)
        moved = std::max(moved, Improve(term, tilts));
    }
    double misses = 0;
    for (std::size_t cell = 0; cell < targets_.size(); ++cell)
      misses += std::pow(targets_[cell] - LogAt(cell), 2);
    if (misses < least) best = {power, terms_};
    least = std::min(least, misses);
  }
  std::tie(power_, terms_) = best;
}

double Blend::Improve(std::size_t term, bool tilts) {
  // Of the term's logarithm u, weighted by its squared share, and of the misses, by its share.
  std::array<double, 3> moments = {std::numeric_limits<double>::min()};
  std::array<double, 2> pulls = {};
  for (std::size_t cell = 0; cell < targets_.size(); ++cell) {
    const double fitted = LogAt(cell);
    const double share = std::exp(power_ * (LogTerm(term, cell) - fitted));
    const double u = logs_[term][cell];
    const double weight = share * share;
    const double pull = share * (targets_[cell] - fitted);
    moments = {moments[0] + weight, moments[1] + weight * u, moments[2] + weight * u * u};
    pulls = {pulls[0] + pull, pulls[1] + pull * u};
  }
  Fitted& own = terms_[term];
  const double centre = moments[1] / moments[0];
  const double shift = std::clamp(pulls[0] / moments[0], -1.0, 1.0);
  double turn = 0;
  if (tilts) {
    // The 1 holds still a term that is constant, or that rules next to nowhere.
    const double step = (pulls[1] - centre * pulls[0]) / (1 + moments[2] - centre * moments[1]);
    turn = std::clamp(own.tilt + std::clamp(step, -0.5, 0.5), -0.8, 4.0) - own.tilt;
  }
  own = {own.log_constant + shift - turn * centre, own.tilt + turn};
  return std::max(std::abs(shift), std::abs(turn));
}

double Blend::LogAt(std::size_t cell) const {
  const double top = LogTerm(Largest(cell), cell);
  double sum = 0;
  for (std::size_t term = 0; term < logs_.size(); ++term)
    sum += std::exp(power_ * (LogTerm(term, cell) - top));
  return top + std::log(sum) / power_;
}

std::size_t Blend::Largest(std::size_t cell) const {
  std::size_t largest = 0;
  for (std::size_t term = 1; term < logs_.size(); ++term) {
    if (LogTerm(term, cell) > LogTerm(largest, cell)) largest = term;
  }
  return largest;
}

double Blend::Lead(std::size_t cell) const {
  const std::size_t largest = Largest(cell);
  double lead = HUGE_VAL;
  for (std::size_t term = 0; term < logs_.size(); ++term) {
    if (term != largest) lead = std::min(lead, LogTerm(largest, cell) - LogTerm(term, cell));
  }
  return lead;
}

}  // namespace ratecheck::internal
