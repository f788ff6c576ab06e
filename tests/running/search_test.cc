// Searches, on sources whose optimum has a closed form.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "claims/plans.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/running/check_claims.h"
#include "support/property.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using testing::HasSubstr;

// Of the keys F, x and y, and a standard normal draw. NaN is a run that diverged.
using LossFunction = std::function<double(double, double, double, double)>;

// Measures `loss`, and `x_seen`, which is x itself. Each setting has noise of its own.
class Landscape final : public Source {
 public:
  Landscape(const LossFunction& loss, bool exact)
      : Source({"landscape",
                "",
                {{"F", "1", Domain::Above(0), Role::kData, ""},
                 {"x", "1", Domain::Above(0), Role::kData, ""},
                 {"y", "1", Domain::Above(0), Role::kData, ""}},
                {{"loss", ""}, {"x_seen", ""}}}) {
    const auto run = [loss](std::span<const Setup> setups, const Replicates& replicates) {
      Outcomes outcomes(setups.size());
      for (std::size_t k = 0; k < setups.size(); ++k) {
        const double x = setups[k].Number("x");
        const double size = setups[k].Number("F");
        for (std::uint64_t r = replicates.first; r < replicates.first + replicates.count; ++r) {
          std::mt19937_64 bits(std::hash<double>()(x + size) + 1'000'003 * replicates.seed + r);
          const double value =
              loss(size, x, setups[k].Number("y"), std::normal_distribution<double>()(bits));
          outcomes[k].push_back(std::isnan(value) ? Outcome() : Outcome{value, x});
        }
      }
      return outcomes;
    };
    engine_ = {run, [](auto) { return Cost{1e-4}; }, [](const Setup&) { return 1.0; }, exact};
  }

  const Engine* EngineFor(const Setup& /*setup*/) const override { return &engine_; }

 private:
  Engine engine_;
};

struct Searching {
  LossFunction loss;
  std::string search;
  std::string quantity = "loss";
  std::string more = {};
  bool exact = true;
  std::uint64_t seed = 1;
  int format = 3;

  // At F = 100.
  [[nodiscard]] Judgement Run() const {
    SourceSet sources;
    sources.AddExperiment(std::make_unique<Landscape>(loss, exact));
    const std::string file = fmt::format(
        "format = {}\n[[claim]]\nid = 'a'\nstatement = 'b'\nexpect = 'refuted'\nsweep = 'F'\n"
        "experiment = 'landscape'\nsearch = {{ {} }}\npredict.{}.at_most = -1\n{}\n"
        "budget.quick = {{ sizes = [100], looks = 1 }}",
        format, search, quantity, more);
    const Plans plans = MakePlans({{ParseClaimFile(file, "my.toml", sources).claims[0]}}, {});
    Runner runner({.seed = seed});
    return CheckClaims(plans.claims, runner)[0].checks[0].judgement;
  }
  [[nodiscard]] Estimate Of(const std::string& name) const {
    Searching asked = *this;
    asked.quantity = name;
    return asked.Run().points.at(0).estimate;
  }
};

// Least at x = sqrt(F), where it is 2 / sqrt(F).
double TradeOff(double size, double x, double /*y*/, double /*z*/) { return 1 / x + x / size; }
const std::string kOverX = "over = 'x', minimize = 'loss', from = 1, to = 1000";

TEST(Optimum, IsFoundFromAnyRangeAndEverythingIsReadThere) {
  test::ExpectProperty([] {
    const double from = std::exp(test::AnyBetween(-7, 9));
    const double to = from * std::exp(test::AnyBetween(0.2, 6));
    const Searching searching{
        .loss = TradeOff,
        .search = fmt::format("over = 'x', minimize = 'loss', from = {}, to = {}", from, to),
        .more = "observe.product = 'loss * x'"};
    RC_ASSERT(std::abs(searching.Of("best_x").mean - 10) < 1e-2);
    RC_ASSERT(std::abs(searching.Of("product").mean - 2) < 1e-3);
  });
}

TEST(Optimum, IsReadInFilesOfEveryFormat) {
  const Judgement judgement = Searching{.loss = TradeOff, .search = kOverX, .format = 2}.Run();
  EXPECT_EQ(judgement.points[0].estimate.mean, (Searching{TradeOff, kOverX}.Of("loss").mean));
}

TEST(Optimum, IsNoPartOfAPrediction) {
  const Searching searching{.loss = TradeOff,
                            .search = kOverX,
                            .more =
                                "define.time = 'F * x'\npredict.x_seen = { rate = 'O', "
                                "exponent = 0, clock = 'time' }"};
  EXPECT_THAT([&] { std::ignore = searching.Run(); },
              testing::ThrowsMessage<InputError>(HasSubstr("x is searched")));
}

TEST(Optimum, FollowsASlantedValleyInTwoKeysPastSettingsThatDiverge) {
  const Searching searching{
      [](double, double x, double y, double) {
        const double along = std::log(x * y / 600);
        const double across = std::log(x / y / 1.5);
        return x > 45 ? std::nan("") : 1 + along * along + 20 * across * across;
      },
      "over = ['x', 'y'], minimize = 'loss', from = [1, 0.1], to = [1000, 2]"};
  EXPECT_NEAR(searching.Of("best_x").mean, 30, 0.1);
  EXPECT_NEAR(searching.Of("best_y").mean, 20, 0.1);
  EXPECT_NEAR(searching.Of("loss").mean, 1, 1e-3);
}

TEST(Optimum, ReachesTheEndOfAVeryNarrowValley) {
  const Searching searching{[](double, double x, double y, double) {
                              return 1 + std::pow(std::log(x / 30), 2) +
                                     1e4 * std::pow(std::log(y / 20) - 0.37 * std::log(x / 30), 2);
                            },
                            "over = ['x', 'y'], minimize = 'loss', from = 1, to = 1000"};
  EXPECT_NEAR(searching.Of("best_x").mean, 30, 0.1);
}

TEST(Optimum, IsNeverBelowWhatCanBeHadAtAKinkAJumpOrAWholeNumber) {
  // Fifty steps of gradient descent on the eigenvalues 1 and 16, at the step x / 100.
  const auto descent = [](double, double x, double, double) {
    return std::pow(std::max(std::abs(1 - x / 100), std::abs(1 - 16 * x / 100)), 100);
  };
  EXPECT_NEAR((Searching{descent, kOverX}.Of("loss").mean / std::pow(15.0 / 17, 100)), 1.002,
              0.003);
  const auto cliff = [](double, double x, double, double z) {
    return x > 7 ? 1e6 : (1 + z / 100) / x;
  };
  EXPECT_NEAR((Searching{.loss = cliff, .search = kOverX, .exact = false}.Of("loss").mean), 1.0 / 7,
              0.003);
  const auto between = [](double, double x, double, double) { return 1 / x + x / 2.5; };
  EXPECT_EQ((Searching{between, kOverX + ", whole = 'x'"}.Of("loss").mean), between(0, 2, 0, 0));
}

TEST(Optimum, MayMaximizeAFormulaOfAnySign) {
  const Searching searching{TradeOff, "over = 'x', maximize = '0.3 - loss', from = 1, to = 1000"};
  EXPECT_NEAR(searching.Of("best_x").mean, 10, 0.01);
}

TEST(Optimum, StaysWithinTheAssumptionsAndBelowDivergence) {
  const Searching bounded{.loss = TradeOff,
                          .search = "over = 'x', minimize = 'loss', from = 0.1, to = 50",
                          .more = "assumes = 'x <= 4'"};
  const Searching unstable{
      [](double size, double x, double, double) { return x > 4 ? std::nan("") : 1 / x + x / size; },
      kOverX};
  for (const Searching& searching : {bounded, unstable}) {
    EXPECT_THAT(searching.Of("best_x").mean, testing::AllOf(testing::Le(4), testing::Gt(3.9)));
    EXPECT_THAT(searching.Run().notes, testing::Contains(HasSubstr("at the edge of")));
  }
}

TEST(Optimum, ThatDoesNotExistDecidesNothing) {
  for (const auto& [loss, finding] : std::vector<std::pair<LossFunction, std::string>>{
           {[](double, double x, double, double) { return 1 / x; }, "an end of the searched range"},
           {[](double, double, double, double) { return 1; }, "the same for every x"},
           {[](double, double, double, double) { return std::nan(""); }, "every setting in"}}) {
    const Judgement judgement = Searching{loss, kOverX}.Run();
    EXPECT_EQ(judgement.verdict, Verdict::kInconclusive);
    EXPECT_THAT(judgement.finding, HasSubstr(finding));
  }
}

// The least of 41 noisy means lies about two standard errors too low, and x itself has no noise but
// that of the place.
TEST(Optimum, NoiseNeitherFlattersTheLossNorHidesInThePlace) {
  constexpr int kSeeds = 200;
  std::vector<double> losses;
  int covered = 0;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const auto flat = [](double, double, double, double z) { return 1 + 0.1 * z; };
    losses.push_back(
        Searching{.loss = flat, .search = kOverX + ", count = 41", .exact = false, .seed = seed}
            .Of("loss")
            .mean);
    const auto bowl = [](double size, double x, double, double z) {
      return (1 / x + x / size) * (1 + 0.1 * z);
    };
    const auto [place, error] =
        Searching{.loss = bowl, .search = kOverX, .exact = false, .seed = seed}.Of("x_seen");
    covered += std::abs(place - 10) < 2 * error ? 1 : 0;
  }
  const Estimate loss = Summarize(losses);
  EXPECT_NEAR(loss.mean, 1, 3 * loss.standard_error);
  EXPECT_THAT(covered, testing::AllOf(testing::Gt(0.85 * kSeeds), testing::Lt(kSeeds)));
}

double Falling(double size, double x, double /*y*/, double /*z*/) { return size / std::sqrt(x); }

TEST(Threshold, IsFoundFromAnyRange) {
  test::ExpectProperty([] {
    const double from = std::exp(test::AnyBetween(-3, 14));
    const Searching searching{
        Falling, fmt::format("over = 'x', until = 'loss <= 3', from = {0}, to = '9 * {0}'", from)};
    RC_ASSERT(std::abs(searching.Of("least_x").mean / (1e4 / 9) - 1) < 1e-9);
  });
}

TEST(Threshold, OfAWholeKeyIsTheFirstThatMeetsIt) {
  const auto least = [](const std::string& condition) {
    return Searching{Falling, "over = 'x', whole = 'x', from = 3, to = 70, until = " + condition}
        .Of("least_x")
        .mean;
  };
  EXPECT_EQ(least("'loss <= 3'"), 1112);
  EXPECT_EQ(least("'loss <= 25'"), 16);
  EXPECT_EQ(least("'25 > loss'"), 17);
  EXPECT_EQ(least("'loss < 1000'"), 1);
}

// At its best y = x^-1/2 the loss is 2 F / sqrt(x).
TEST(Threshold, TunesTheOtherKeysAtEachValue) {
  const Searching searching{
      [](double size, double x, double y, double) { return size * (1 / (x * y) + y); },
      "over = ['x', 'y'], until = 'loss <= 1', from = [10, 0.1], to = [1000, 1]"};
  EXPECT_NEAR(searching.Of("least_x").mean, 4e4, 4);
  EXPECT_NEAR(searching.Of("best_y").mean, 5e-3, 1e-5);
  EXPECT_NEAR(searching.Of("loss").mean, 1, 1e-6);
}

TEST(Threshold, FindsWhereRunsBeginToDiverge) {
  const auto loss = [](double, double x, double, double z) {
    return std::log(x / 7) > z / 5 ? std::nan("") : 1.0;
  };
  const std::string range = "over = 'x', from = 1, to = 100, until = ";
  const auto [median, error] =
      Searching{.loss = loss, .search = range + "'diverged >= 0.5'", .exact = false}.Of("least_x");
  EXPECT_NEAR(median, 7, 3 * error);
  EXPECT_LT(error, 1);
  EXPECT_THAT(
      (Searching{.loss = loss, .search = range + "'loss > 5'", .exact = false}.Run().advice.text),
      HasSubstr("diverged >= 0.5"));
  const auto sharp = [&](double size, double x, double y, double) { return loss(size, x, y, 0); };
  EXPECT_NEAR((Searching{sharp, range + "'loss > 5'"}.Of("least_x").mean), 7, 0.01);
}

TEST(Threshold, ThatIsNeverMetDecidesNothing) {
  const Judgement judgement =
      Searching{TradeOff, "over = 'x', until = 'loss <= 0.1', from = 1, to = 100"}.Run();
  EXPECT_EQ(judgement.verdict, Verdict::kInconclusive);
  EXPECT_THAT(judgement.finding, HasSubstr("no x up to"));
}

TEST(SearchTable, NamesItsFault) {
  for (const auto& [search, message] : std::vector<std::pair<std::string, std::string>>{
           {kOverX + ", until = 'loss < 1'", "either minimize or maximize"},
           {"over = 'x', until = 'loss', from = 1, to = 2", "one comparison"},
           {"over = 'x', until = 'loss < 1 && x > 2', from = 1, to = 2", "one comparison"},
           {"over = 'x', until = 'los < 1', from = 1, to = 2", "did you mean 'loss'?"},
           {"over = 'x', minimize = 'x', from = 1, to = 2", "no measured quantity"},
           {"over = ['x', 'y'], minimize = 'loss', from = [1], to = 2", "one for each"},
           {"over = ['x', 'x'], minimize = 'loss', from = 1, to = 2", "comes twice"},
           {"over = ['x', 'F'], minimize = 'loss', from = 1, to = 2", "F is swept"},
           {kOverX + ", whole = true", "whole takes names"},
           {kOverX + ", whole = 'y'", "unknown searched key"}}) {
    const Searching searching{TradeOff, search};
    EXPECT_THAT([&] { std::ignore = searching.Run(); },
                testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

// With exact gradients, gradient descent on one input diverges from the step 2 on.
TEST(Figures, DrawWhatASearchFindsThroughTheSolver) {
  const std::string file = R"(format = 3
[[figure]]
id = "stable"
title = "The largest stable step"
experiment = "linear"
method = "solve"
sweep = "scale"
parameters = { M = 1, spectrum = "scale", signal = "1", batch = inf, schedule = "constant", T = 100 }
search = { over = "eta", until = "excess_risk > 1", from = 0.1, to = 1 }
budget.quick.sizes = [1, 8]
curve = [{ label = "found", y = "least_eta" }, { label = "known", y = "2 / scale" }]
)";
  Runner runner({});
  const FigureResult figure = MeasureFigures(test::AllPlansOf(file).figures, runner)[0];
  EXPECT_NEAR(figure.curves[0].points[0].estimate.mean, 2, 1e-4);
  EXPECT_NEAR(figure.curves[0].points[1].estimate.mean, 0.25, 1e-4);
  EXPECT_TRUE(figure.curves[1].reference);
}

}  // namespace
}  // namespace ratecheck::rates
