// Files that have one right reading, and a wrong one that would look as good.
#include <gmock/gmock.h>

#include "ratecheck/input/errors.h"
#include "tables/curves_of_text.h"

namespace ratecheck::rates {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

void ExpectRefusal(const std::string& text, const char* cause, const CurveRequest& request = {}) {
  EXPECT_THAT([&] { Curves(text, request); }, ThrowsMessage<BadData>(HasSubstr(cause))) << text;
}

TEST(Units, AreAppliedWhereverTheyStand) {
  for (const char* text :
       {"n err\n1 900 ms\n2 2 s\n4 1 min\n", "n,err,unit\n1,900,ms\n2,2,s\n4,1,min\n",
        "(n),err,Units\n1,900,ms/op\n2,2,s/op\n4,60,s/op\n",
        "n=1 err=900 ms\nn=2 err=2 s\nn=4 err=1 min\n",
        "n=1 err=0m0.9s\nn=2 err=0:02\nn=4 err=1min 0s\n",
        "n,err (ms)\n1,900\nn,err (s)\n2,2\n4,60\n"}) {
    const Points read = Means(Curves(text)[0]);
    ASSERT_EQ(read.size(), 3) << text;
    EXPECT_NEAR(read[1].second / read[0].second, 2 / 0.9, 1e-12) << text;
    EXPECT_NEAR(read[2].second / read[0].second, 60 / 0.9, 1e-12) << text;
  }
}

TEST(Units, ThatVaryAndCannotBeConvertedAreRefused) {
  ExpectRefusal("n,err,unit\n1,900,ticks\n2,2,beats\n4,9,beats\n", "t:3: err goes with 'beats'");
  ExpectRefusal("n,err,unit\n1,900,ms\n2,2,kg\n4,9,kg\n", "give err in one unit");
  const std::string blocks = "n,err (ticks)\n10,0.5\n100,0.25\n1000,0.125\nn,err (beats)\n2000,9\n";
  ExpectRefusal(blocks, "t:5: 'err (beats)' heads these rows");
  EXPECT_EQ(Means(Curves(blocks, {.y = {"err (ticks)"}})[0]), kPoints);
}

TEST(Blocks, UnderTheirOwnTitlesAreCurvesOfTheirOwn) {
  const std::string text =
      "Euler\nn err\n10 0.5\n100 0.25\n1000 0.125\n\nHeun\nn err\n10 9\n100 8\n1000 7\n";
  ExpectRefusal(text, "the blocks under 'Euler' and 'Heun'");
  EXPECT_EQ(Means(Curves(text, {.conditions = {"title=Euler"}})[0]), kPoints);
  EXPECT_EQ(Means(Curves(text, {.conditions = {"block=1"}})[0]), kPoints);
}

TEST(Blocks, OfSeveralSolvesAreNotSpliced) {
  ExpectRefusal("n,err\n1,8\n2,4\n3,2\n4,1\n1,9\n2,3\n3,1\n", "n starts again here");
}

TEST(Benchmarks, ThatCrashedCannotHoldOnTheRest) {
  const std::string go = "BenchmarkA/10-8 5 10 ns/op\nBenchmarkA/100-8 5 100 ns/op\n";
  const CurveRequest request{.x = "arg", .y = {"ns/op"}};
  EXPECT_THAT(Means(Curves(go + "PASS\n", request)[0]), ElementsAre(Pair(10, 10), Pair(100, 100)));
  ExpectRefusal(go + "panic: out of memory\n", "t:3: a benchmark failed", request);
  ExpectRefusal(go + "BenchmarkA/1000-8\n", "t:3: a benchmark failed", request);
}

TEST(Spellings, ACounterIsNoFraction) {
  EXPECT_EQ(Means(Curves("n err\n10/6000 0.5\n100/6000 0.25\n1000/6000 0.125\n")[0]), kPoints);
  EXPECT_THAT(Means(Curves("n err\n1/2 2\n1/4 1\n")[0]), ElementsAre(Pair(0.25, 1), Pair(0.5, 2)));
}

TEST(Spellings, APointThatMakesTheSizesJumpIsInDoubt) {
  ExpectRefusal("n,err\n400,0.5\n800,0.25\n1.600,0.125\n3.200,0.0625\n", "could be 1600 or 1.6");
}

TEST(PrintedDigits, ThatRunOutAreLeftOutWithANote) {
  const TableCurve read =
      Curves("n,err\n1,0.1000\n2,0.0250\n4,0.0063\n8,0.0016\n16,0.0004\n32,0.0001\n64,0.0000\n")[0];
  EXPECT_THAT(Means(read).back(), Pair(8, DoubleEq(0.0016)));
  EXPECT_THAT(read.notes, testing::Contains(HasSubstr("printed to 4 decimals")));
}

TEST(PrintedDigits, KeepAFloorThatTheyShow) {
  const std::string text =
      "n,err\n1,0.1000\n2,0.0250\n4,0.0063\n8,0.0016\n16,0.0004\n32,0.0003\n64,0.0001\n";
  EXPECT_EQ(Means(Curves(text)[0]).size(), 7);
}

}  // namespace
}  // namespace ratecheck::rates
