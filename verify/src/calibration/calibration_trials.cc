// Every kind of claim, on Gaussian, chi-squared and lognormal runs. A false claim is two tolerances
// off, or a bound that is 20% too tight.
#include "calibration/calibration_trials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "curves/screening.h"
#include "ratecheck/verify/baseline.h"
#include "ratecheck/verify/surface.h"
#include "rates/slope.h"

namespace ratecheck::internal {
namespace {

using enum Verdict;

// A run over its mean, as a function of a standard normal draw.
struct RunLaw {
  const char* name;
  double (*of)(double z);
  double ninth_decile;
};

// The normal law's 0.9 and 0.95 quantiles are 1.28155 and 1.64485.
double Gaussian(double z) { return 1 + 0.3 * z; }
double ChiSquared(double z) { return z * z; }
double Lognormal(double z) { return std::exp(z - 0.5); }
double WideLognormal(double z) { return std::exp(2 * z - 2); }
const std::array<RunLaw, 3> kRunLaws = {{{"Gaussian", Gaussian, Gaussian(1.28155)},
                                         {"χ²", ChiSquared, ChiSquared(1.64485)},
                                         {"lognormal", Lognormal, Lognormal(1.28155)}}};
const RunLaw kWideLognormal = {"lognormal, σ = 2", WideLognormal, WideLognormal(1.28155)};

// Only `share` of each value is random.
Curve Runs(Bits& bits, const Sizes& sizes, const TrueMean& law, const RunLaw& noise,
           std::size_t count, double share = 1) {
  std::normal_distribution<double> normal;
  std::vector<Replicate> runs;
  runs.reserve(sizes.size() * count);
  for (const double x : sizes) {
    const double mean = law(x);
    for (std::uint64_t seed = 0; seed < count; ++seed) {
      runs.push_back({x, seed, mean * std::lerp(1, noise.of(normal(bits)), share)});
    }
  }
  return Curve::FromRuns(std::move(runs));
}

// How the curves of one trial are measured.
struct Measuring {
  std::size_t sizes;
  std::function<Curve(Bits&, const Sizes&, const TrueMean&)> measure;
};

// A few wholly random runs never decide a rate or a shape, which would test nothing. So the random
// share of each value varies from trial to trial.
Measuring ManyRuns(Bits& bits, const RunLaw& noise, std::size_t count) {
  return {9, [&noise, count, share = LogUniform(bits, 0.03, 1)](Bits& own, const Sizes& sizes,
                                                                const TrueMean& law) {
            return Runs(own, sizes, law, noise, count, share);
          }};
}

template <typename Miss>
Measuring OneRun(std::size_t count, Miss miss) {
  return {count, [miss](Bits& bits, const Sizes& sizes, const TrueMean& law) {
            std::vector<double> values;
            double error = 0;
            for (const double x : sizes) {
              error = miss(bits, error);
              values.push_back(law(x) * std::exp(error));
            }
            return Curve::Exact(sizes, values);
          }};
}

Measuring WanderingRun(Bits& bits) {
  const double step = Uniform(bits, 0.1, 0.5);
  return OneRun(Whole(bits, 3, 7),
                [step](Bits& own, double before) { return before + step * Normal(own); });
}

// The squared error of a running mean, as if each size had twice the draws of the one before.
Measuring SquaredError(Bits& bits) {
  return {static_cast<std::size_t>(Whole(bits, 3, 7)),
          [](Bits& own, const Sizes& sizes, const TrueMean& law) {
            std::vector<double> values;
            double error = Normal(own);
            for (const double x : sizes) {
              error = (error + Normal(own)) / std::numbers::sqrt2;
              values.push_back(law(x) * error * error);
            }
            return Curve::Exact(sizes, values);
          }};
}

// One timing in ten is disturbed, and then too long.
Measuring Timings(Bits& bits) {
  const double jitter = LogUniform(bits, 0.01, 0.1);
  return OneRun(Whole(bits, 5, 12), [jitter](Bits& own, double /*before*/) {
    const double delay = Uniform(own, 0, 1) < 0.1 ? Uniform(own, 0.05, 0.4) : 0;
    return delay + jitter * Normal(own);
  });
}

class Tally {
 public:
  Tally(std::string noise, std::size_t runs) : noise_(std::move(noise)), runs_(runs) {}

  // `of_easy` is about a true claim with room to spare, where the tightest true one cannot hold.
  void Count(const std::string& kind, Verdict of_truth, std::optional<Verdict> of_falsehood,
             std::optional<Verdict> of_easy = {}) {
    auto row = std::ranges::find(rows_, kind, &KindRates::kind);
    if (row == rows_.end()) row = rows_.insert(row, {kind, noise_, runs_});
    row->false_refutation += of_truth == kRefuted ? 1 : 0;
    row->pass += of_easy.value_or(of_truth) == kHolds ? 1 : 0;
    if (of_falsehood)
      row->false_pass = row->false_pass.value_or(0) + (of_falsehood == kHolds ? 1 : 0);
  }

  std::vector<KindRates> InPercent(std::size_t trials) && {
    const double scale = 100 / static_cast<double>(trials);
    for (KindRates& row : rows_) {
      row.false_refutation *= scale;
      row.pass *= scale;
      if (row.false_pass) *row.false_pass *= scale;
    }
    return std::move(rows_);
  }

 private:
  std::string noise_;
  std::size_t runs_;
  std::vector<KindRates> rows_;
};

double Side(Bits& bits) { return Whole(bits, 0, 1) == 0 ? -1 : 1; }
Sizes Growing(const Measuring& how) { return Geometric(10, 2.2, how.sizes); }

void CountRate(const char* kind, const std::optional<SlopeAnalysis>& fit, const Rate& truth,
               double side, Tally& tally) {
  Rate wrong = truth;
  wrong.tolerance = ToleranceOf(truth);
  wrong.exponent += 2 * side * *wrong.tolerance;
  tally.Count(kind, fit ? VerdictOn(*fit, truth).verdict : kInconclusive,
              fit ? VerdictOn(*fit, wrong).verdict : kInconclusive);
}

void TryRates(Bits& bits, const Measuring& how, Tally& tally) {
  constexpr double kTolerance = 0.1;  // Of a comparison.
  const double p = Uniform(bits, -1, -0.3);
  const auto fit = [&](double exponent) {
    return TryFit(how.measure(bits, Growing(how), Power(exponent)));
  };
  const std::optional<SlopeAnalysis> first = fit(p);
  const std::optional<SlopeAnalysis> twin = fit(p);
  const std::optional<SlopeAnalysis> slower = fit(p + 2 * kTolerance);
  CountRate("Theta", first, {Order::kTheta, p}, Side(bits), tally);
  CountRate("O", first, {Order::kBigO, p}, -1, tally);
  CountRate("Omega", first, {Order::kOmega, p}, 1, tally);
  const auto against = [&](const std::optional<SlopeAnalysis>& other, Pace pace) {
    if (!first || !other) return kInconclusive;
    return VerdictOn(WeighComparison(first->fit, other->fit, {pace, kTolerance}), kTolerance);
  };
  tally.Count("same rate", against(twin, Pace::kSameRate), against(slower, Pace::kSameRate));
  tally.Count("faster", against(slower, Pace::kFaster), against(twin, Pace::kFaster));

  // A second, faster mode fades, as in gradient descent on a quadratic.
  Sizes steps(how.sizes);
  std::ranges::generate(steps, [k = -10.0]() mutable { return k += 10; });
  const double rate = -Uniform(bits, 3, 15) / steps.back();
  const double second = Uniform(bits, 0, 2);
  const double ratio = Uniform(bits, 1.5, 4);
  const TrueMean law = [=](double k) {
    return std::exp(rate * k) + second * std::exp(ratio * rate * k);
  };
  const Rate geometric{.exponent = rate, .declared = {.geometric = true}};
  CountRate("geometric", TryFit(how.measure(bits, steps, law), geometric.declared), geometric,
            Side(bits), tally);
}

void TryQuantile(Bits& bits, const Measuring& how, Tally& tally) {
  const Rate median{.exponent = Uniform(bits, -1, -0.3), .declared = {.quantile = 0.5}};
  const Curve curve = how.measure(bits, Growing(how), Power(median.exponent));
  CountRate("rate of the median", TryFit(curve, median.declared), median, Side(bits), tally);
}

void TryShapes(Bits& bits, const Measuring& how, Tally& tally) {
  const auto judge = [&](Form form, const std::array<double, 5>& heights) {
    const TrueMean law = [&](double x) { return heights.at(static_cast<std::size_t>(x) - 1); };
    return Judge(how.measure(bits, {1, 2, 3, 4, 5}, law), Shape{form}).verdict;
  };
  tally.Count("non-increasing", judge(Form::kNonIncreasing, {2, 1.4, 1, 1, 1}),
              judge(Form::kNonIncreasing, {3, 2, 1.4, 1, 1.1}));
  tally.Count("plateau", judge(Form::kPlateau, {1, 1, 1, 1, 1}),
              judge(Form::kPlateau, {1, 1, 1, 1, 1.1}));
  tally.Count("unimodal", judge(Form::kUnimodal, {1, 2, 2, 2, 1}),
              judge(Form::kUnimodal, {1, 2.2, 2, 2.2, 1}));
}

// A bound must hold at every size, so a single size is the hardest test of it.
void TryValues(Bits& bits, const RunLaw& noise, std::size_t count, Tally& tally) {
  const Curve five = Runs(bits, {1, 2, 3, 4, 5}, Power(0), noise, count);
  tally.Count("equals", Judge(five, Value{Relation::kEqual, 1}).verdict,
              Judge(five, Value{Relation::kEqual, 1 + 0.1 * Side(bits)}).verdict);
  const Curve one = Runs(bits, {1}, Power(0), noise, count);
  const auto judge = [&](Relation relation, double bound, std::optional<double> probability = {}) {
    return Judge(one, Value{.relation = relation, .target = bound, .probability = probability})
        .verdict;
  };
  using enum Relation;
  tally.Count("at most", judge(kAtMost, 1), judge(kAtMost, 0.8), judge(kAtMost, 2));
  tally.Count("at least", judge(kAtLeast, 1), judge(kAtLeast, 1.25), judge(kAtLeast, 0.5));
  const double decile = noise.ninth_decile;
  tally.Count("probability", judge(kAtMost, decile, 0.9), judge(kAtMost, 0.8 * decile, 0.9),
              judge(kAtMost, 2 * decile, 0.9));
}

// A false alarm counts as a false refutation, and a doubled constant that is noticed as a pass.
void TryBaseline(Bits& bits, const RunLaw& noise, std::size_t count, Tally& tally) {
  const double share = std::min(LogUniform(bits, 0.1, 3), 1.0);
  const auto results = [&](double constant) {
    const TrueMean law = [=](double x) { return constant / x; };
    const Curve curve = Runs(bits, Geometric(10, 3, 5), law, noise, count, share);
    CheckResult value{"value", Judge(curve, Value{.target = law})};
    value.noise = NoiseOf(curve);
    CheckResult rate = value;
    rate.quantity = "rate";
    if (const auto fit = TryFit(curve)) rate.judgement.rate = {.fit = fit->fit};
    return Results{.claims = {{.verdict = value.judgement.verdict, .checks = {value, rate}}}};
  };
  const Results baseline = results(1);
  const auto moved = [&](double constant) {
    return CompareResults(baseline, results(constant)).Count(Change::kMoved) > 0;
  };
  const bool false_alarm = moved(1);
  tally.Count("compare", false_alarm ? kRefuted : kHolds, {}, moved(2) ? kHolds : kInconclusive);
}

// Two terms with unknown constants, which join as anything from a sum to a maximum. One has a
// correction that fades. The false claim has one exponent wrong.
void TryGrid(Bits& bits, const RunLaw& noise, std::size_t count, Tally& tally) {
  const std::array exponents = {Uniform(bits, -1, -0.5), Uniform(bits, -1, -0.5)};
  const double constant = LogUniform(bits, 0.3, 3);
  const double power = LogUniform(bits, 1, 8);
  const double correction = Uniform(bits, -0.3, 0.3);
  const double share = LogUniform(bits, 0.03, 1);
  const Sizes sizes = Geometric(10, 3, 8);
  Surface surface{"y", sizes};
  for (const double y : sizes) {
    const TrueMean law = [&](double x) {
      const double first = constant * std::pow(x / 300, exponents[0]) * (1 + correction * 10 / x);
      return std::pow(std::pow(first, power) + std::pow(y / 300, power * exponents[1]), 1 / power);
    };
    surface.curves.push_back(Runs(bits, sizes, law, noise, count, share));
  }
  const auto judge = [&](const std::array<double, 2>& claimed) {
    SumOfTerms sum{"", {{"x"}, {"y"}}};
    for (const double y : sizes) {
      for (const double x : sizes) {
        sum.terms[0].values.push_back(std::pow(x, claimed[0]));
        sum.terms[1].values.push_back(std::pow(y, claimed[1]));
      }
    }
    return JudgeRatio(surface, {}, sum).judgement.verdict;
  };
  std::array wrong = exponents;
  wrong.at(Whole(bits, 0, 1)) += 2 * DefaultTolerance(0) * Side(bits);
  tally.Count("two variables", judge(exponents), judge(wrong));
}

Trials Repeated(const char* noise, std::size_t runs, std::function<void(Bits&, Tally&)> trial) {
  return [noise, runs, trial = std::move(trial)](std::size_t count, Bits& bits) {
    Tally tally(noise, runs);
    for (std::size_t i = 0; i < count; ++i) trial(bits, tally);
    return std::move(tally).InPercent(count);
  };
}

}  // namespace

std::optional<SlopeAnalysis> TryFit(const Curve& curve, const Declarations& declared, int looks) {
  try {
    return AnalyzeSlope(curve, declared, {looks});
  } catch (const Undecidable&) {
    return std::nullopt;
  }
}

std::vector<Trials> AllTrials() {
  constexpr std::array<std::size_t, 3> kCounts = {8, 32, 256};
  std::vector<Trials> trials;
  for (const RunLaw& noise : kRunLaws) {
    for (const std::size_t count : kCounts) {
      trials.push_back(Repeated(noise.name, count, [&noise, count](Bits& bits, Tally& tally) {
        const Measuring how = ManyRuns(bits, noise, count);
        TryRates(bits, how, tally);
        TryQuantile(bits, how, tally);
        TryShapes(bits, how, tally);
        TryValues(bits, noise, count, tally);
        TryBaseline(bits, noise, count, tally);
      }));
    }
  }
  for (const std::size_t count : kCounts) {
    trials.push_back(Repeated(kWideLognormal.name, count, [count](Bits& bits, Tally& tally) {
      TryValues(bits, kWideLognormal, count, tally);
    }));
  }
  for (const auto& [name, draw] : {std::pair("random walk", &WanderingRun),
                                   {"one squared error", &SquaredError},
                                   {"timings", &Timings}}) {
    trials.push_back(Repeated(
        name, 1, [draw = draw](Bits& bits, Tally& tally) { TryRates(bits, draw(bits), tally); }));
  }
  // A grid costs as much as ten curves, so it gets only the runs of a squared error.
  for (const std::size_t count : kCounts) {
    trials.push_back(Repeated(kRunLaws[1].name, count, [count](Bits& bits, Tally& tally) {
      TryGrid(bits, kRunLaws[1], count, tally);
    }));
  }
  return trials;
}

}  // namespace ratecheck::internal
