// Coordinates meet only in the noise N = sigma^2 + risk that all of them feel. With N held fixed
// over a stretch of equal steps each has a closed form, and neighbours are so alike that one can
// stand for a bin of them. States are kept relative to the target, which spans too many decades to
// raise to a fourth power.
#include "quadratic_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "ratecheck/core/pieces.h"

namespace ratecheck::core {
namespace {

// The edge of the learned coordinates is about 0.01 wide in ln i at T = 1e30. The midpoint rule
// converges exponentially on such a smooth step, so bins of twice that width are enough.
constexpr double kBinWidth = 0.02;
constexpr int kSingleCoordinates = 100;

// The limits within which the solver was found to agree with simulation; docs/solvers.md has the
// measurements.
constexpr double kMostQuadraticFeedback = 0.14;
constexpr double kMostJitter = 0.7;
constexpr double kMostTransit = 0.03;
constexpr double kMostCorrection = 0.038;  // By its size, as a share of the risk.

struct Bin {
  double count;
  double eigenvalue;
  double target;

  [[nodiscard]] double Signal() const { return count * eigenvalue * target * target; }
};

std::vector<Bin> Bins(const LongRun& run) {
  std::vector<Bin> bins;
  const auto add = [&](double i, double count) {
    bins.push_back({count, std::pow(i, -run.alpha), std::pow(i, (run.alpha - run.beta) / 2)});
  };
  for (int i = 1; i <= kSingleCoordinates && i < run.dimension + 1; ++i) {
    add(i, std::min(1.0, run.dimension + 1 - i));
  }
  if (run.dimension <= kSingleCoordinates) return bins;
  const double from = kSingleCoordinates + 0.5;
  const double span = std::log((run.dimension + 0.5) / from);
  const int count = static_cast<int>(span / kBinWidth) + 1;
  for (int k = 0; k < count; ++k) {
    const double i = from * std::exp(span * (k + 0.5) / count);
    add(i, i * span / count);
  }
  return bins;
}

// So many steps of one size.
struct Stretch {
  double steps;
  double size;
};

// Short enough for the risk to change smoothly over each. The end of a run forgets all but the sum
// of its early steps, so those go in long strides, and only the last three decades in short ones. A
// polynomial schedule is replaced by its mean over each.
std::vector<Stretch> Stretches(const LongRun& run) {
  constexpr double kEarlyGrowth = 3;
  const Schedule& schedule = run.schedule;
  const double late_growth = schedule.decay() > 0 ? 1.03 : 1.1;
  const double plateau = std::min(schedule.EndOfStage(0), run.until);
  std::vector<Stretch> stretches;
  double done = 0;
  while (done < plateau) {
    const double growth = done * kEarlyGrowth < 1e-3 * plateau ? kEarlyGrowth : late_growth;
    const double end = std::min(plateau, std::max(done + 1, std::floor(done * growth)));
    const double share =
        schedule.decay() > 0
            ? PowerSum(schedule.decay(), done + 1, std::ceil(end)) / std::ceil(end - done)
            : 1;
    stretches.push_back({end - std::exchange(done, end), schedule.full_step() * share});
  }
  for (int halvings = 1; done < run.until; ++halvings) {
    // After twelve halvings the risk moves by little within a stage.
    const int parts = halvings <= 12 ? 4 : 1;
    const double end = std::min(run.until, schedule.EndOfStage(halvings));
    stretches.insert(stretches.end(), end > done ? parts : 0,
                     {(end - done) / parts, std::ldexp(schedule.full_step(), -halvings)});
    done = end;
  }
  return stretches;
}

// A state at the end of a stretch is kept + gain * N.
struct Response {
  double kept = 0;
  double gain = 0;
};

// A sum of terms of second order, and the sum of their sizes, in which none can hide another.
struct Correction {
  double value = 0;
  double size = 0;

  void Renew(double kept, double weight, const Correction& added) {
    value = kept * value + weight * added.value;
    size = kept * size + weight * added.size;
  }
};

// The mean follows u' = -2 eta lambda u (u - u*), so u* / u relaxes to 1 exponentially. The
// variance c follows c' = -4 eta lambda (2u - u*) c + 4 eta^2 lambda u^2 N.
class QuadraticBin {
 public:
  QuadraticBin(const Bin& bin, const LongRun& run)
      : bin_(bin), shortfall_(run.from_target ? 1 : bin.target / (run.start * run.start)) {}

  [[nodiscard]] double Bias() const {
    return std::isinf(shortfall_) ? 1 : std::pow(excess_ / shortfall_, 2);
  }

  Response Advance(const Stretch& stretch) {
    if (std::isinf(shortfall_)) return {};  // v = 0 never moves.
    const double x = 2 * stretch.size * bin_.eigenvalue * bin_.target * stretch.steps;
    const Relaxation r = Relax(x);
    const double before = shortfall_;
    const double remains = before * r.left;
    shortfall_ = r.gone + remains;
    excess_ *= r.left;
    // The derivative of u at the end of the stretch in u at its start.
    const double reach = 1 / shortfall_;
    const double sensitivity = remains * reach * before * reach;
    retained_ = remains * reach;
    const double memory = (remains * reach) * (remains * reach) +
                          (2 * remains * reach * r.mean_lead + r.mean_square_lead * reach) * reach;
    return {spread * sensitivity * sensitivity, 4 * stretch.size * stretch.size * bin_.eigenvalue *
                                                    stretch.steps * memory * reach * reach};
  }

  // Follows what the flow leaves out, which is of second order in a step, and returns what that
  // adds to the risk, over the signal. A step is u <- u (1 - eta r x)^2. With k = 2 eta lambda u,
  // its pull p = k (1 - u* / u), b = 4 eta^2 lambda N and s = c / u^2, it adds
  //   to the mean, over u:        b (1 + 2 own / N) / 4 - k s - (k + p) p / 2,
  //   to the variance, over u^2:  b ((own + the correction of N) / N + k + p + O(s)),
  // where own is the coordinate's part of the risk. These fade at the rates k and 2 k. The term in
  // s rests on higher moments. Fitted to simulation it is about s / 4.
  Correction Correct(const Stretch& stretch, double noise, const Correction& of_noise) {
    if (std::isinf(shortfall_)) return {};
    const double reach = 1 / shortfall_;
    const double k = 2 * stretch.size * bin_.eigenvalue * bin_.target * reach;
    const double p = -k * excess_;
    const double unit = 4 * stretch.size * stretch.size * bin_.eigenvalue;  // b / N.
    const double s = spread * shortfall_ * shortfall_;
    const double own = bin_.eigenvalue * bin_.target * bin_.target * (Bias() + spread);
    // Within 8% of (1 - exp(-z)) / z times the steps.
    const auto lasting = [&](double rate) {
      const double z = std::min(rate * stretch.steps, 1e100);
      return stretch.steps * (2 + z) / (2 + z * (2 + z));
    };
    const double by_noise = unit * (noise + 2 * own) / 4 - k * s;
    const double by_length = (k + p) * p / 2;
    of_mean_.Renew(retained_, lasting(k),
                   {by_noise - by_length, std::abs(by_noise) + std::abs(by_length)});
    of_variance_.Renew(retained_ * retained_, unit * lasting(2 * k),
                       {own + of_noise.value + noise * (s / 4 + k + p),
                        own + of_noise.size + noise * (s + std::abs(k + p))});
    // The mean's terms are known in full, so only half their size counts against the result. Higher
    // orders come in once ln u has spread widely, and they stay. Lost runs are not corrected for at
    // all.
    widest_ = std::max(widest_, s);
    const double size = (of_variance_.size + std::abs(excess_) * of_mean_.size) * reach * reach;
    return {(of_variance_.value - 2 * excess_ * of_mean_.value) * reach * reach,
            size * (1 + 20 * widest_ * widest_) + 2 * TrackLostRuns(stretch, unit * noise)};
  }

  double spread = 0;  // c / u*^2.

 private:
  // With lead(s) = exp(-x s) - exp(-x), its mean and that of its square over s in [0, 1].
  struct Relaxation {
    double left;
    double gone;
    double mean_lead;
    double mean_square_lead;
  };

  // No expansion sees the rare run in which one sample has eta r x near 1, and throws v to nearly
  // 0. With tails no heavier than Laplace's that has a chance below exp(-3 b^(-1/3)) in a step. The
  // run then has the whole signal as its error, and its share falls at half the rate of learning.
  double TrackLostRuns(const Stretch& stretch, double b) {
    constexpr double kNever = 1e-5;
    if (lost_ == 0 && b < kNever) return 0;
    const double fading = stretch.size * bin_.eigenvalue * bin_.target;
    const double kept = std::exp(-fading * stretch.steps);
    lost_ = kept * lost_ + std::min(stretch.steps, 1 / fading) * std::exp(-3 / std::cbrt(b));
    return lost_;
  }

  // Most bins are far ahead of the edge or far behind it, and need no exponential.
  static Relaxation Relax(double x) {
    if (x < 1e-4) return {1 - x * (1 - x / 2), x * (1 - x / 2), x / 2, x * x / 3};
    if (x > 700) return {0, 1, 1 / x, 0.5 / x};
    const double left = std::exp(-x);
    const double mean = (1 - left) / x;
    return {left, 1 - left, mean - left,
            std::max(0.0, mean * (1 + left) / 2 - 2 * left * mean + left * left)};
  }

  Bin bin_;
  double shortfall_;                // u* / u.
  double excess_ = shortfall_ - 1;  // Kept apart, since that difference would cancel.
  double retained_ = 1;             // Of a change in ln u, over the last stretch.
  Correction of_mean_;
  Correction of_variance_;
  double widest_ = 0;  // The greatest s so far.
  double lost_ = 0;
};

double Integrate(const LongRun& run) {
  std::vector<QuadraticBin> states;
  std::vector<double> signals;
  double risk = 0;
  for (const Bin& bin : Bins(run)) {
    const QuadraticBin& state = states.emplace_back(bin, run);
    signals.push_back(bin.Signal());
    risk += signals.back() * (state.Bias() + state.spread);
  }
  const double floor = run.sigma * run.sigma + run.Tail();
  Correction correction;
  std::vector<Response> responses(states.size());
  for (const Stretch& stretch : Stretches(run)) {
    Response total;
    for (std::size_t k = 0; k < states.size(); ++k) {
      responses[k] = states[k].Advance(stretch);
      total.kept += signals[k] * (states[k].Bias() + responses[k].kept);
      total.gain += signals[k] * responses[k].gain;
    }
    // The risk within N is the geometric mean of that at both ends, which suits a power law and an
    // exponential fall alike. That makes a quadratic equation for the root of the new risk.
    const double half = total.gain * std::sqrt(risk) / 2;
    const double root = half + std::sqrt(half * half + total.kept + total.gain * floor);
    const double noise = floor + std::sqrt(risk) * root;
    const Correction of_noise = std::exchange(correction, {});
    for (std::size_t k = 0; k < states.size(); ++k) {
      states[k].spread = responses[k].kept + responses[k].gain * noise;
      correction.Renew(1, signals[k], states[k].Correct(stretch, noise, of_noise));
    }
    risk = root * root;
  }
  return correction.size <= kMostCorrection * risk ? risk + correction.value : kUnsolved;
}

void Require(const LongRun& run, const char* what, double value, double most) {
  if (value <= most) return;
  throw BeyondSolver(fmt::format(
      "the step {:.3g} is too large for the solver to agree with simulation: {} is {:.3g}, above "
      "{:g}",
      run.schedule.full_step(), what, value, most));
}

void RequirePlainSgd(const LongRun& run) {
  if (run.model == Parameterization::kSigned) throw BeyondSolver("the signed form has no solver");
  if (run.output != Output::kLast)
    throw BeyondSolver("the quadratic model's solver knows the last iterate only");
  if (!run.rule.IsPlain() || run.batch != 1 || !run.schedule.NeverRises() || run.spectrum ||
      run.signal || run.one_hot) {
    throw BeyondSolver(
        "the quadratic model's solver knows only plain SGD on single Gaussian examples of a power "
        "law, with a constant, polynomial or tail-geometric schedule");
  }
}

}  // namespace

// Refuses in advance what is plainly beyond the correction. Large steps matter where one sample can
// move the prediction by much (feedback), where the noise shakes ln u by much (jitter), and where
// the risk rests on a few coordinates that the end of the run catches on their way (transit).
void CheckQuadratic(const LongRun& run) {
  RequirePlainSgd(run);
  const double step = run.schedule.full_step();
  const double full_steps = run.schedule.FullSteps(run.steps);
  const double tail = run.Tail();
  const double floor = run.sigma * run.sigma + tail;
  double feedback = 0;
  double jitter = 0;
  double transit = 0;
  double bias = 0;
  double learned = 0;
  double noise_on_the_way = floor;  // From a coordinate itself and all later ones, at their start.
  const std::vector<Bin> bins = Bins(run);
  for (const Bin& bin : std::views::reverse(bins)) {
    const double from = run.from_target ? bin.target : run.start * run.start;
    const double x = 2 * bin.eigenvalue * bin.target * step * full_steps;
    const double to = from == 0 ? 0 : 1 / (-std::expm1(-x) / bin.target + std::exp(-x) / from);
    const double weight = bin.count * bin.eigenvalue;
    const double own_bias = weight * std::pow(to - bin.target, 2);
    const double progress = std::min(1.0, to / bin.target);
    // The variance of ln u grows by 4 eta^2 lambda N a step until the coordinate is learned.
    const double spread =
        2 * step * std::min(x, 1 + std::abs(std::log(bin.target / from))) / bin.target;
    feedback += weight * step * std::max(from, to);
    if (from > 0) jitter = std::max(jitter, spread);
    noise_on_the_way += weight * std::pow(from - bin.target, 2);
    transit += own_bias * progress * spread * noise_on_the_way;
    bias += own_bias;
    learned -= bin.count * progress * std::expm1(-x);
  }
  Require(run, "its feedback", feedback, kMostQuadraticFeedback);
  Require(run, "its jitter", jitter * (floor + bias), kMostJitter);
  if (transit == 0) return;
  Require(run, "its transit", transit / (bias + tail + (floor + bias) * learned / full_steps),
          kMostTransit);
}

double SolveQuadratic(const LongRun& run) {
  CheckQuadratic(run);
  return Integrate(run);
}

}  // namespace ratecheck::core
