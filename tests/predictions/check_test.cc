#include "ratecheck/predictions/check.h"

#include <gmock/gmock.h>

#include <cmath>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

using Given = std::vector<std::pair<std::string, std::string>>;

Check CheckOf(const Given& given) {
  Entries entries;
  for (const auto& [key, text] : given) entries.Set(key, {text, "at " + key});
  Meanings meanings;
  return ReadCheck(StatePrediction("y", "here", entries), meanings, meanings);
}

TEST(Keys, ARateInTextIsTheRateThatTheLibraryReads) {
  for (const char* text : {"Theta(1/T)", "O(n log^2 n)", "Omega(h^(1/3)) as h -> 0", "Theta(0.9^k)",
                           "O(t exp(-1000*t))"}) {
    const Rate wanted = ParseRate(text);
    for (const char* key : {"expect", "rate"}) {
      const Rate rate = *CheckOf({{key, text}}).As<Rate>();
      EXPECT_EQ(std::tie(rate.order, rate.exponent, rate.declared.log_power, rate.declared.limit,
                         rate.declared.geometric),
                std::tie(wanted.order, wanted.exponent, wanted.declared.log_power,
                         wanted.declared.limit, wanted.declared.geometric))
          << text;
    }
  }
}

TEST(Keys, AnyOneNameInAFormulaIsTheSize) {
  EXPECT_EQ(CheckOf({{"at_most", "2 / n"}}).As<Value>()->target(8), 0.25);
  const SumOfTerms sum = CheckOf({{"rate", "O"}, {"of", "1/T + T^-2"}}).FormulaAt({2, 4});
  EXPECT_THAT(sum.values, testing::ElementsAre(0.75, 0.3125));
  EXPECT_THAT(sum.terms.at(1).values, testing::ElementsAre(0.25, 0.0625));
}

TEST(Keys, NoneIsPassedOverInSilence) {
  for (const auto& [given, message] : std::vector<std::pair<Given, std::string>>{
           {{{"expect", "O(1/n)"}, {"order", "2"}}, "at order: order does not go with a rate"},
           {{{"expect", "O(1/n)"}, {"exponent", "2"}}, "has the exponent already"},
           {{{"expect", "O(1/n)"}, {"factor", "2"}}, "does not go with factor"},
           {{{"expect", "O(log n)"}, {"log_power", "fit"}}, "has the log_power already"},
           {{{"expect", "O(h) as h -> 0"}, {"limit", "inf"}}, "another limit"},
           {{{"equals", "1"}, {"at_most", "2"}}, "at_most does not go with equals"},
           {{{"shape", "plateau"}, {"floor", "1"}}, "floor does not go with shape"},
           {{{"tolerance", "0.1"}}, "needs a claim"},
           {{{"rate", "O"}}, "lacks the key"},
           {{{"rate", "O"}, {"factor", "-1"}}, "positive and not 1"},
           {{{"order", "n"}}, "one number for all sizes"},
           {{{"order", "2"}, {"quantile", "2"}}, "between 0 and 1"},
           {{{"at_most", "c / n"}}, "both c and n"}}) {
    EXPECT_THAT([&given = given] { CheckOf(given); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

TEST(Advice, HasItsOptionAsEachDoorWritesIt) {
  const Check check = CheckOf({{"order", "2"}});
  const Surface by_level{.curves = {Curve::Exact({1, 2, 3, 4, 5, 6}, {1, 0.25, 0.0625, 0.015625,
                                                                      0.00390625, 0.0009765625})}};
  for (const auto& [door, spelled] : {std::pair(Door::kFlags, "(--levels 2)."),
                                      {Door::kClaimFile, "(levels = 2)."},
                                      {Door::kPython, "(levels=2)."}})
    EXPECT_THAT(JudgeCheck(check, by_level, {}, {}, door).judgement.advice.text,
                testing::EndsWith(spelled));
  EXPECT_THAT(ToString(Judge(by_level.curves[0], OrderOfMethod(2))),
              testing::HasSubstr("(.levels = 2)."));
}

}  // namespace
}  // namespace ratecheck::rates
