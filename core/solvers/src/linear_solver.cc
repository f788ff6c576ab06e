// Follows the second moments of all coordinates, which meet only in the risk.
//
// The recursion C <- C + F(C) is Euler's implicit method with a substep of -1. So a stride of many
// steps is taken implicitly in 1, 2, 3 and 4 substeps, and the results are extrapolated to -1. That
// is stable however fast a coordinate settles, and has no error from treating time as continuous.
// A result counts once it agrees with that of a coarser resolution.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "ratecheck/core/flush_subnormals.h"
#include "ratecheck/core/linear_system.h"
#include "second_moments.h"
#include "slowest_swing.h"

namespace ratecheck::core {
namespace {

constexpr double kShortestStride = 16;
// After a jump in the schedule the coordinates settle anew, each at its own pace.
// An average remembers how they did, and the last iterate does not.
constexpr double kStridesAfterJump = 3;
constexpr double kAveragedStridesAfterJump = 32;
// A stride may change the logarithm of the risk by this, or as much as a steep power law does.
constexpr double kMostChange = 0.12;
constexpr double kSteepestPower = 3;
// A mean that has grown so much does not come back in any run that can be simulated.
constexpr double kHopelessGrowth = 1e12;
constexpr int kMostAttempts = 200000;

template <std::size_t kOrder>
class MomentSolver {
 public:
  explicit MomentSolver(LinearSystem& system) : system_(system) {
    for (const Mode& mode : modes_) {
      const double start = run_.from_target ? mode.signal : run_.start * mode.root;
      typename Moments::Vector z = {start - mode.signal};
      for (std::size_t k = 1; k < variables_; ++k)
        z[k] = system.rule().follows_parameter(k) ? -start : 0;
      if (run_.output == Output::kEma) z[average_] = z[0];
      if (system.drifts()) z[one_] = 1;
      state_.push_back(Moments::Outer(z, 1));
    }
    risk_ = Total(state_, 0);
    scale_ = 1 + system.tail() + floor_ + risk_;
  }

  double Solve() {
    bool after_jump = false;
    for (const Piece& piece : system_.pieces()) {
      const double parts = system_.averages() ? kAveragedStridesAfterJump : kStridesAfterJump;
      if (after_jump) room_ = std::min(room_, std::ceil(piece.count() / parts));
      if (!Cross(piece)) return kDiverged;
      after_jump = piece.ends_branch;
    }
    return RiskOrDiverged(std::max(Total(state_, system_.averages() ? average_ : 0), 0.0), scale_);
  }

  // For a run without noise, whose moments are products of means. Where a stride has passed over
  // an oscillation it has left the mean over the phase, in which the error and the state are no
  // longer in proportion.
  [[nodiscard]] double UnknownSwing() const {
    std::vector<double> swings(modes_.size());
    for (std::size_t j = 0; j < modes_.size(); ++j) {
      const Packed& c = state_[j];
      double& swing = swings[j];
      for (std::size_t k = 1; k < variables_; ++k) {
        const double joint = c[Moments::Place(k, 0)];
        const double own = c[Moments::Place(k, k)];
        if (own != 0) swing = std::max(swing, std::abs(c[0] - joint / own * joint));
      }
    }
    return Joined(swings);
  }

  // For any run: what strides have damped of the oscillations that a jump or a bump set off, as far
  // as that would have lasted to the end.
  [[nodiscard]] double DampedSwing() const { return Joined(damped_); }

 private:
  // The phases of different eigenvalues are as good as independent.
  [[nodiscard]] double Joined(const std::vector<double>& swings) const {
    std::map<double, double> by_eigenvalue;
    for (std::size_t j = 0; j < modes_.size(); ++j) {
      const bool is_flat = j > 0 && modes_[j].eigenvalue == modes_[j - 1].eigenvalue;
      by_eigenvalue[modes_[j].eigenvalue] +=
          swings[j] * (is_flat ? modes_[j].count : std::sqrt(modes_[j].count));
    }
    double total = 0;
    for (const auto& item : by_eigenvalue) total = std::hypot(total, item.second);
    return total;
  }

  // An implicit substep takes out at once what it cannot follow. That shows in the highest
  // difference over a stride's substeps, in which all that is smooth cancels.
  void TrackDamped(const LinearSystem::Moment& moment, double length, bool in_a_stride) {
    for (std::size_t j = 0; tracks_swing_ && j < modes_.size(); ++j) {
      const auto [oscillates, log_kept] =
          SlowestSwing(ChangesOf(DynamicsOf(moment, modes_[j])), variables_);
      if (oscillates && in_a_stride) damped_[j] += std::abs(differences_[j]);
      damped_[j] *= std::exp(std::min(0.0, 2 * log_kept * length));
    }
  }

  using Moments = SecondMoments<kOrder>;
  using Packed = Moments::Packed;
  using Dynamics = Moments::Dynamics;
  using State = std::vector<Packed>;

  [[nodiscard]] double Total(const State& state, std::size_t entry) const {
    double total = 0;
    for (std::size_t k = 0; k < state.size(); ++k)
      total += modes_[k].count * state[k][Moments::Place(entry, entry)];
    return total;
  }

  Dynamics DynamicsOf(const LinearSystem::Moment& moment, const Mode& mode) {
    const LinearRule::Change& change = by_coordinate_ ? system_.ChangeOf(mode) : moment.change;
    Dynamics f;
    for (std::size_t r = 0; r < std::min({kOrder, variables_, LinearRule::kMostVariables}); ++r) {
      for (std::size_t c = 0; c < std::min({kOrder, variables_, LinearRule::kMostVariables}); ++c)
        f.d[r][c] = change.by_variable[c][r];
      if (kOrder > 1 && system_.drifts())
        f.d[r][one_] = change.by_variable[0][r] * mode.signal + change.constant[r] * mode.root;
      f.b[r] = change.by_gradient[r];
      f.d[r][0] += mode.eigenvalue * f.b[r];
    }
    if (kOrder > 1 && system_.averages()) AddAverage(moment.averaged_share, f);
    // An input of kurtosis k has var(xi) = ((k - 2) lambda^2 e^2 + lambda (risk + noise)) / B, and
    // one that comes with probability p has (p (1 - p) e^2 + p noise) / B.
    f.common = mode.eigenvalue * mode.eigenvalue * per_batch_;
    f.own = run_.one_hot ? mode.eigenvalue * (1 - mode.eigenvalue) * per_batch_
                         : (mode.kurtosis - 2) * f.common;
    return f;
  }

  [[nodiscard]] SmallMatrix ChangesOf(const Dynamics& f) const {
    SmallMatrix d = {};
    for (std::size_t r = 0; r < std::min({kOrder, variables_, d.size()}); ++r)
      std::copy_n(f.d[r].begin(), std::min({kOrder, variables_, d.size()}), d[r].begin());
    return d;
  }

  // A plain average takes in the iterate before the step, and a moving one that after it.
  void AddAverage(double share, Dynamics& f) const {
    if (run_.output == Output::kEma) {
      for (std::size_t c = 0; c < kOrder; ++c) f.d[average_][c] = share * f.d[0][c];
      f.d[average_][average_] = -share;
      f.b[average_] = share * f.b[0];
    }
    f.d[average_][0] += share;
  }

  // Neither rounding nor a substep's look ahead may reach across a jump.
  const LinearSystem::Moment& MomentIn(const Piece& piece, double t) {
    return system_.At(std::min(std::max(t, piece.first), piece.end + (piece.ends_branch ? 0 : 1)));
  }

  // False if the run diverges.
  bool Cross(const Piece& piece) {
    for (double done = 0; done < piece.count() && risk_ <= kHopelessGrowth * scale_;) {
      const double left = piece.count() - done;
      const double length = left < 1.25 * room_ ? left : room_;
      if (system_.is_step_by_step() || length < kShortestStride) {
        const double count = system_.is_step_by_step() ? left : std::min(left, kShortestStride);
        TakeSteps(piece, piece.before + done, count);
        TrackDamped(MomentIn(piece, piece.before + done + count), count, false);
        done += count;
        room_ = std::max(room_, kShortestStride);
      } else if (TryStride(piece, piece.before + done, length)) {
        TrackDamped(MomentIn(piece, piece.before + done + length / 2), length, true);
        done += length;
      }
      if (++attempts_ > kMostAttempts) throw BeyondSolver("the mean risk changes for too long");
    }
    return risk_ <= kHopelessGrowth * scale_;
  }

  void TakeSteps(const Piece& piece, double before, double count) {
    for (int k = 0; k < count && risk_ <= kHopelessGrowth * scale_; ++k) {
      const LinearSystem::Moment& moment = MomentIn(piece, before + k + 1);
      const double noise = floor_ + shared_ * risk_;
      const double share = std::min(1.0, count - k);
      double risk = 0;
      for (std::size_t j = 0; j < modes_.size(); ++j) {
        Moments::Step(DynamicsOf(moment, modes_[j]), noise, share, state_[j]);
        risk += modes_[j].count * state_[j][0];
      }
      risk_ = risk;
    }
  }

  // Also sets the room for the next attempt.
  bool TryStride(const Piece& piece, double before, double length) {
    constexpr double kVanished = 1e-290;
    const std::optional<State> next = Extrapolate(piece, before, length);
    const double risk = next ? std::max(Total(*next, 0), 0.0) : kDiverged;
    const double change = std::abs(std::log((risk + kVanished) / (risk_ + kVanished)));
    const double most = std::max(kMostChange / system_.resolution().parts,
                                 kSteepestPower * std::log1p(length / (before + 1)));
    if (!(change <= most)) {
      room_ = std::floor(length / (change < 2 * most ? 2 : 8));
      return false;
    }
    room_ = std::floor(std::max(room_, length * std::min(4.0, 0.8 * most / change)));
    state_ = *next;
    risk_ = risk;
    return true;
  }

  std::optional<State> Extrapolate(const Piece& piece, double before, double length) {
    State result(state_.size());
    for (int parts = 1; parts <= most_substeps_; ++parts) {
      State trial = state_;
      double binomial = 1;
      for (std::size_t j = 0; j < trial.size(); ++j) differences_[j] = trial[j][0];
      for (int k = 1; k <= parts; ++k) {
        const LinearSystem::Moment& moment = MomentIn(piece, before + length * k / parts + 1);
        const bool stable = parts == 1 ? Substep<3>(moment, length, trial)
                                       : Substep<2>(moment, length / parts, trial);
        if (!stable) return std::nullopt;
        binomial *= (k - 1.0 - parts) / k;
        for (std::size_t j = 0; j < trial.size(); ++j) differences_[j] += binomial * trial[j][0];
      }
      double weight = 1;  // Lagrange's, in units of the stride.
      for (int other = 1; other <= most_substeps_; ++other) {
        if (other != parts) weight *= (-1 / length - 1.0 / other) / (1.0 / parts - 1.0 / other);
      }
      for (std::size_t j = 0; j < trial.size(); ++j) {
        for (std::size_t e = 0; e < Moments::kSize; ++e) result[j][e] += weight * trial[j][e];
      }
    }
    return result;
  }

  // An implicit step would damp what in truth grows faster than 1 / length, so that is a failure.
  // By Lyapunov's theorem a coordinate has no such growth of its own if the answer to the identity,
  // the third right side, is positive definite. They have none together if the gain is below 1.
  template <std::size_t kSides>
  bool Substep(const LinearSystem::Moment& moment, double length, State& state) {
    for (std::size_t j = 0; j < modes_.size(); ++j) {
      const Dynamics f = DynamicsOf(moment, modes_[j]);
      std::array<Packed, kSides> sides = {state[j], Moments::Outer(f.b, length * f.common)};
      for (std::size_t k = 0; kSides == 3 && k < variables_; ++k)
        sides.back()[Moments::Place(k, k)] = 1;
      Moments::Resolve(f, length, sides);
      if (kSides == 3 && !Moments::IsPositiveDefinite(sides.back(), variables_)) return false;
      state[j] = sides[0];
      gains_[j] = sides[1];
    }
    const double gain = shared_ * Total(gains_, 0);
    const double noise = (floor_ + shared_ * Total(state, 0)) / (1 - gain);
    for (std::size_t j = 0; j < modes_.size(); ++j) {
      for (std::size_t e = 0; e < Moments::kSize; ++e) state[j][e] += noise * gains_[j][e];
    }
    return gain < 1;
  }

  LinearSystem& system_;
  const LongRun& run_ = system_.run();
  const std::vector<Mode>& modes_ = system_.modes();
  bool by_coordinate_ = system_.rule().Reads(kCoordinate);
  std::size_t variables_ = std::min(kOrder, system_.rule().variables());
  std::size_t average_ = std::min(kOrder - 1, variables_);  // Places in z, if it has them.
  std::size_t one_ = kOrder - 1;
  double per_batch_ = 1 / run_.batch;
  double shared_ = run_.one_hot ? 0 : 1;  // How much of the risk is noise to each coordinate.
  double floor_ = run_.sigma * run_.sigma + system_.tail();
  State state_;
  State gains_ = State(modes_.size());
  // A plain average takes in all phases.
  bool tracks_swing_ = variables_ > 1 && !system_.is_step_by_step() &&
                       !system_.resolution().is_of_lower_order &&
                       (run_.output == Output::kLast || run_.output == Output::kEma);
  std::vector<double> differences_ = std::vector<double>(modes_.size());
  std::vector<double> damped_ = differences_;
  double risk_ = 0;
  double scale_ = 0;
  double room_ = kShortestStride;
  int most_substeps_ = system_.resolution().is_of_lower_order ? 3 : 4;
  int attempts_ = 0;
};

struct MomentSolution {
  double risk;
  double unknown_swing;
  double damped_swing;
};

template <std::size_t kOrder = 1>
MomentSolution SolveMoments(LinearSystem system) {
  constexpr std::size_t kLargest = LinearRule::kMostVariables + 2;
  if constexpr (kOrder < kLargest) {
    // Few rules are so large that they need an order of their own. Spare entries of z stay zero.
    if (system.order() > kOrder)
      return SolveMoments<(kOrder < 5 ? kOrder + 1 : kLargest)>(std::move(system));
  }
  MomentSolver<kOrder> solver(system);
  const double risk = solver.Solve();
  return {risk, solver.UnknownSwing(), solver.DampedSwing()};
}

// NaN unless two resolutions in a row agree.
double InStrides(const LinearSystem& usual, const GivenModes* given) {
  constexpr double kMostDifference = 2e-3;
  constexpr double kVanished = 1e-250;
  constexpr int kMostParts = 4;
  const auto at = [&](const Resolution& resolution) {
    return SolveMoments(LinearSystem(usual.run(), given, resolution));
  };
  double coarser = at({.is_of_lower_order = true}).risk;
  for (int parts = 1; parts <= kMostParts; parts *= 2) {
    const auto [risk, unused, swing] = parts == 1 ? SolveMoments(usual) : at({.parts = parts});
    const double most = kMostDifference * std::min(risk, coarser) + kVanished;
    if ((risk == coarser || std::abs(risk - coarser) <= most) && !(swing > most)) return risk;
    coarser = risk;
  }
  return kUnsolved;
}

// Strides lose the phase of an oscillation at any resolution.
bool HasLostPhase(const LinearSystem& system, const GivenModes* given, double risk) {
  constexpr double kMostSwing = 2e-4;
  if (!system.may_oscillate()) return false;
  LongRun without_noise = system.run();
  without_noise.batch = kExactGradient;
  without_noise.output = Output::kLast;
  return SolveMoments(LinearSystem(without_noise, given, {}, 0)).unknown_swing > kMostSwing * risk;
}

}  // namespace

double SolveLinear(const LongRun& run, const GivenModes* given) {
  constexpr double kPatience = 40;
  const FlushSubnormals flush;
  const LinearSystem system(run, given);
  if (system.is_step_by_step()) return SolveMoments(system).risk;
  try {
    const double risk = InStrides(system, given);
    if (!std::isnan(risk) && !HasLostPhase(system, given, risk)) return risk;
  } catch (const BeyondSolver&) {  // NOLINT(bugprone-empty-catch): Single steps may still do.
  }
  const LinearSystem patient(run, given, {}, kPatience * kMostExactUpdates);
  return patient.is_step_by_step() ? SolveMoments(patient).risk : kUnsolved;
}

}  // namespace ratecheck::core
