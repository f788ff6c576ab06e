#include <gmock/gmock.h>

#include "ratecheck/formulas/formula.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double Formula(const std::string& text) {
  return Evaluate({text, "here"}, [](const std::string& name) { return name == "x" ? 3 : 2; });
}

TEST(Formula, FollowsTheRulesOfArithmetic) {
  EXPECT_EQ(Formula("-x^2"), -9);
  EXPECT_EQ(Formula("y^x^y"), 512);
  EXPECT_EQ(Formula("y^-1 * 4"), 2);
  EXPECT_EQ(Formula("1/2 + 010 + 1e1"), 20.5);
  EXPECT_EQ(Formula("max(1, x, y) + ceil(0.1) + log2(8)"), 7);
  EXPECT_EQ(Formula("x > y ? 1 : 5"), 1);
  EXPECT_EQ(Formula("(0.5 && 1) + (0 || 1/x) + (0.5 && 0)"), 2);
}

TEST(Formula, IsSplitOnlyWhereItAdds) {
  EXPECT_THAT(TermsOf("1e+3 / x + (x + y)^+2+y"),
              testing::ElementsAre("1e+3 / x", "(x + y)^+2", "y"));
  EXPECT_THAT(TermsOf("(max(x, min(x, y) + 1))"), testing::ElementsAre("x", "min(x, y)", "1"));
  EXPECT_THAT(TermsOf("(x + 1) * (y + 1)"), testing::ElementsAre("(x + 1) * (y + 1)"));
  EXPECT_THAT(TermsOf("x > 1 ? x + y : 2"), testing::ElementsAre("x > 1 ? x + y : 2"));
}

TEST(Formula, RefusesWhatItCouldMisread) {
  for (const char* text : {"0,5", "x = 1", "2x", "x**2", "log(x)", "1/0", "sqrt(-1)", "min(1, 0/0)",
                           "max(1, 0/0)", "", "(1", "\"a\""}) {
    EXPECT_THAT([&] { Formula(text); }, ThrowsMessage<InputError>(HasSubstr("here: "))) << text;
  }
}

}  // namespace
}  // namespace ratecheck::rates
