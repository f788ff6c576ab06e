// The families for claims that are no plain exponent: least orders, meshes, limits that are not
// known, iterations, and factors that are not known.
#include <algorithm>
#include <cmath>
#include <complex>

#include <numbers>
#include <numeric>
#include "calibration/calibration_trials.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::internal {
namespace {

struct Posed {
  Curve curve;
  Claim claim;
};

struct Question {
  Posed truth;
  Posed near;  // False, but only just.
  Posed far;
  Interval slopes;                   // The interval covers if it meets these.
  std::optional<double> limit = {};  // Then the extrapolation must cover this instead.
};

Curve Tabled(const Sizes& sizes, const TrueMean& law) {
  return Curve::Exact(sizes, Mapped(sizes, law));
}

double EitherWay(Bits& bits) { return 2 * Whole(bits, 0, 1) - 1; }

Question AboutOrder(Bits& bits, const Curve& curve, double p, const Declarations& declared) {
  const auto order = [&](double claimed) {
    return Posed{curve, OrderOfMethod(claimed, {.declared = declared})};
  };
  return {order(p), order(p + 0.5 * EitherWay(bits)), order(p + 2), {p, p}};
}

// Half of the methods are better than they claim.
Question LeastOrder(Bits& bits) {
  const double p = Whole(bits, 2, 6);
  const Curve curve = Tabled(Geometric(1, 0.5, Whole(bits, 4, 6)), Series(bits, p));
  const auto at_least = [&](double order) { return Posed{curve, MinOrderOfMethod(order)}; };
  return {at_least(p - Whole(bits, 0, 1)), at_least(p + 0.5), at_least(p + 2), {p, p}};
}

// A mesh of n cells along each axis has (n + 1)^dim unknowns.
Question Unknowns(Bits& bits) {
  const double p = Whole(bits, 1, 4);
  const double dim = Whole(bits, 2, 3);
  const Sizes cells = Geometric(8, 2, Whole(bits, 4, 6));
  const TrueMean law = Series(bits, p);
  return AboutOrder(bits,
                    Curve::Exact(Mapped(cells, [&](double n) { return std::pow(n + 1, dim); }),
                                 Mapped(cells, [&](double n) { return law(8 / n); })),
                    p, {.dim = dim});
}

// Half of the studies refine in uneven ratios.
Question NoExactSolution(Bits& bits) {
  const double p = Whole(bits, 1, 4);
  const bool even = Whole(bits, 0, 1) == 0;
  Sizes steps(Whole(bits, 4, 6));
  std::ranges::generate(steps,
                        [&, h = 0.5]() mutable { return h /= even ? 2 : Uniform(bits, 1.3, 2.3); });
  const TrueMean error = Series(bits, p);
  const double limit = Uniform(bits, -3, 3);
  const double sign = EitherWay(bits);
  Question question =
      AboutOrder(bits, Tabled(steps, [&](double h) { return limit + sign * error(h); }), p,
                 {.unknown_floor = true});
  question.limit = limit;
  return question;
}

// The error at each iteration, up to one or two steps beyond where double precision ends.
Curve Iterated(Bits& bits, const std::function<double()>& next_error) {
  constexpr std::size_t kMostIterations = 40;
  const double stop = LogUniform(bits, 1e-16, 1e-10);
  Sizes errors;
  do errors.push_back(next_error());
  while (errors.back() > stop && errors.size() < kMostIterations);
  if (Whole(bits, 0, 1) == 0) errors.push_back(next_error());
  Sizes steps(errors.size());
  std::iota(steps.begin(), steps.end(), 0);
  return Curve::Exact(steps, errors);
}

// Newton's method and the secant method on x^m = a. Newton's with a slope that is 0.1% to 10% off
// converges only linearly in the end.
Question RootFinder(Bits& bits) {
  const double m = Whole(bits, 2, 5);
  const double a = Uniform(bits, 1.5, 20);
  const double root = std::pow(a, 1 / m);
  const double start = root * Uniform(bits, 1.2, 3);
  const auto f = [=](double x) { return std::pow(x, m) - a; };
  const auto newton = [&](double slip) {
    return Iterated(bits, [=, x = start]() mutable {
      return std::abs(std::exchange(x, x - f(x) / (slip * m * std::pow(x, m - 1))) - root);
    });
  };
  const Curve secant = Iterated(bits, [=, x = start, before = 1.2 * start]() mutable {
    const double step = f(x) == f(before) ? 0 : f(x) * (x - before) / (f(x) - f(before));
    before = std::exchange(x, x - step);
    return std::abs(before - root);
  });
  const Posed linear{newton(1 + LogUniform(bits, 0.001, 0.1)), IterationOrder{2}};
  if (Whole(bits, 0, 1) == 0)
    return {{newton(1), IterationOrder{2}}, linear, {newton(1), IterationOrder{3}}, {2, 2}};
  const double golden = std::numbers::phi;
  return {{secant, IterationOrder{golden}}, {secant, IterationOrder{2}}, linear, {golden, golden}};
}

// Newton's method on x + Q(x, x) = b in two unknowns, where C changes with the error's direction.
Question NewtonInThePlane(Bits& bits) {
  std::array<double, 6> q = {};
  std::ranges::generate(q, [&] { return 0.5 * Normal(bits); });
  const std::complex<double> start =
      std::polar(Uniform(bits, 0.1, 0.3), Uniform(bits, 0, 2 * std::numbers::pi));
  const auto run = [&](double slip) {
    return Iterated(bits, [=, x = start.real(), y = start.imag()]() mutable {
      const double f = (1 + x + q[0] * x * x + q[1] * x * y + q[2] * y * y) - 1;
      const double g = (1 + y + q[3] * x * x + q[4] * x * y + q[5] * y * y) - 1;
      const std::array j = {slip + 2 * q[0] * x + q[1] * y, q[1] * x + 2 * q[2] * y,
                            2 * q[3] * x + q[4] * y, slip + q[4] * x + 2 * q[5] * y};
      const double determinant = j[0] * j[3] - j[1] * j[2];
      x -= (j[3] * f - j[1] * g) / determinant;
      y -= (j[0] * g - j[2] * f) / determinant;
      return std::hypot(f, g);
    });
  };
  const Curve curve = run(1);
  return {{curve, IterationOrder{2}},
          {curve, IterationOrder{2 + 0.4 * EitherWay(bits)}},
          {run(1 + LogUniform(bits, 0.001, 0.1)), IterationOrder{2}},
          {2, 2}};
}

Sizes Iterations(Bits& bits) {
  Sizes steps(Whole(bits, 8, 60));
  std::iota(steps.begin(), steps.end(), 1);
  return steps;
}

// Two to five modes, against a power law with an offset and a stretched exponential that fall as
// far.
Question AnyFactor(Bits& bits) {
  const Sizes steps = Iterations(bits);
  const double fall = Uniform(bits, 4, 20);
  const double rate = fall / steps.back();
  Sizes modes(Whole(bits, 2, 5), rate);
  for (double& mode : std::span(modes).subspan(1)) mode *= LogUniform(bits, 1.2, 20);
  const double wobble = Whole(bits, 0, 1) * LogUniform(bits, 0.002, 0.05);
  const auto posed = [&](const TrueMean& law) {
    return Posed{Tabled(steps, [&](double k) { return law(k) * std::exp(wobble * Normal(bits)); }),
                 ParseRate("geometric")};
  };
  const double power = Uniform(bits, 0.5, 4);
  const double offset = Uniform(bits, 0, steps.back() / 2);
  const bool stretched = Whole(bits, 0, 1) == 0;
  return {posed([&](double k) {
            return std::accumulate(modes.begin(), modes.end(), 0.0, [&](double sum, double mode) {
              return sum + std::exp(-mode * k);
            });
          }),
          posed([&](double k) {
            return stretched ? std::exp(-fall * std::sqrt(k / steps.back()))
                             : std::pow(k + offset, -power);
          }),
          posed(Power(-power)),
          {-rate, -rate}};
}

// Errors whose falls grow by a factor of 1.4 to 3 at each step. The false claim is about one run
// of a squared error, which may do the same by luck.
Question FasterDecay(Bits& bits) {
  const double order = Uniform(bits, 1.4, 3);
  const double first_fall = Uniform(bits, 0.5, 3);
  const Curve curve = Iterated(bits, [&, k = 0.0]() mutable {
    return std::max(std::exp(-first_fall * std::pow(order, k++)), 1e-16 * Uniform(bits, 0.5, 2));
  });
  Sizes steps(Whole(bits, 4, 8));
  std::iota(steps.begin(), steps.end(), 0);
  const Curve ragged = Tabled(
      steps, [&](double k) { return std::exp(-first_fall * k) * std::pow(Normal(bits), 2); });
  const Declarations geometric{.geometric = true};
  return {{curve, Rate{Order::kBigO, std::log(0.9), {}, geometric}},
          {ragged, Rate{Order::kBigO, -1.1 * first_fall, {}, geometric}},
          {curve, Rate{Order::kOmega, std::log(0.9), {}, geometric}},
          {-HUGE_VAL, -first_fall}};
}

bool Covers(const Question& question, const Judgement& judgement) {
  if (!judgement.rate) return false;
  if (const auto& found = judgement.rate->extrapolation; question.limit)
    return found && std::abs(found->value - *question.limit) <= found->uncertainty;
  const Interval& interval = judgement.rate->fit.interval;
  return Compare(interval, interval, question.slopes) != Verdict::kRefuted;
}

QuestionTrials Asking(const char* name, Question (*draw)(Bits&)) {
  return [=](std::size_t curves, Bits& bits) {
    // The two simpler rules have no answer to these.
    const double none = std::nan("");
    const ErrorRates unknown{none, none, none, none, none};
    FamilyRates rates{name, {}, unknown, unknown};
    const auto count = [&](double& rate, bool is_so) {
      rate += is_so ? 100 / static_cast<double>(curves) : 0;
    };
    for (std::size_t i = 0; i < curves; ++i) {
      const Question question = draw(bits);
      const auto judge = [](const Posed& posed) { return Judge(posed.curve, posed.claim); };
      const Judgement truth = judge(question.truth);
      count(rates.method.cover, Covers(question, truth));
      count(rates.method.pass, truth.holds());
      count(rates.method.false_refutation, truth.verdict == Verdict::kRefuted);
      count(rates.method.false_pass, judge(question.near).holds());
      count(rates.method.far, judge(question.far).verdict == Verdict::kRefuted);
    }
    return rates;
  };
}

}  // namespace

std::vector<QuestionTrials> AllQuestionTrials() {
  return {Asking("min order", LeastOrder),
          Asking("dim: unknowns of a mesh", Unknowns),
          Asking("no exact solution, 4-6 grids", NoExactSolution),
          Asking("iteration order: Newton, secant", RootFinder),
          Asking("iteration order: two unknowns", NewtonInThePlane),
          Asking("geometric, any factor", AnyFactor),
          Asking("geometric O, faster decay", FasterDecay)};
}

}  // namespace ratecheck::internal
