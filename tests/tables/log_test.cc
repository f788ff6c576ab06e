#include <gmock/gmock.h>

#include <cmath>

#include "ratecheck/input/errors.h"
#include "support/property.h"
#include "tables/curves_of_text.h"

namespace ratecheck::rates {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

// The line for each of kPoints, after some that are no rows.
std::string Log(const std::string& line) {
  std::string text = "Using 4 threads, lr = 0.1\n# n=5 err=9\n";
  for (const auto& [n, err] : kPoints)
    text += fmt::format(fmt::runtime(line), n, err, 1000 * err) + '\n';
  return text;
}

TEST(Log, ReadsNamedValuesHoweverTheyArePrinted) {
  for (const char* line : {"n={} err={}",
                           "n={},err={},ok=yes",
                           "N = {}; Err = {}.",
                           "n: {} | err: {} | method: adam",
                           "n {} err {}",
                           "n {} LB 3 err {} UB 4",
                           "n {:>6}  h 0.1  k 3  err {:>8.3e}",
                           "n\t{}\terr\t{}",
                           "2024-01-05 12:00:01,123 - root - INFO - n {}: err {} (best), val err 7",
                           "[12:00:01] Finished n={0} in 3.2 s, err=tensor({1}, grad_fn=<Mean>)",
                           "{{'n': {}, 'err': np.float64({}), 'lr': None, 'name': 'a, b: 3'}}",
                           R"(worker 1: {{"n": {}, "err": {}}})",
                           "n [{}], err: {} +/- 0.01",
                           "n={0} err={2} ms",
                           "n={0} err={2} milliseconds",
                           "n={0} err: {2} ms/step",
                           "n={0} err {2} ms 3 retries",
                           "n {} err tensor({})",
                           R"([1] "n = {} err = {}")",
                           "n = {}\n-----\nerr = {}",
                           "n {}\n\r1/9 - err: 7\b\b\r9/9 - err: {}",
                           "n={0} err={1} x 10^0",
                           "n={0} time (s): 3 err={1}",
                           "\x1b[32mn\x1b[0m={} err={}"}) {
    SCOPED_TRACE(line);
    EXPECT_NO_THROW(EXPECT_EQ(Means(Curves(Log(line))[0]), kPoints));
  }
  EXPECT_EQ(Means(Curves("{'err': 0.5, 'n': 10}\n 50%|##  | 5/10\n{'err': 0.25, 'n': 100}\n{'err': "
                         "0.125, 'n': 1e3}\n")[0]),
            kPoints);
  EXPECT_EQ(Means(Curves("n 10 err 0,5\nn 100 err 0,25\nn 1 000 err 0,125\n")[0]), kPoints);
  EXPECT_EQ(
      Means(Curves(Log("step {}: train loss 7, val loss {}"), {.x = "step", .y = {"val_loss"}})[0]),
      kPoints);
  EXPECT_EQ(Means(Curves(Log("Epoch [{}/1000], err: {}"), {.x = "epoch"})[0]), kPoints);
  EXPECT_EQ(Means(Curves(Log("[{}]\ttrain:7\terr:{}"), {.x = "number1"})[0]), kPoints);
  EXPECT_THAT(Means(Curves("h=1/4 err=2\nh=1/8 err=1\n", {.x = "h"})[0]),
              ElementsAre(Pair(0.125, 1), Pair(0.25, 2)));
}

TEST(Log, APartNeverPassesForTheWhole) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"n={} err={} million", "t:3: err is '0.5 million'"},
           {"n={} err={} * 7", "t:3: err is '0.5 * 7'"},
           {"n={0} err={1}\neval: n={0} err=9", "--group label"},
           {"n={} err=[{}, 0.1]", "err.1, err.2"},
           {"n={} a/b err: {}/0.9", "err is '0.5/0.9'"},
           {"lr = 1\nn={0} err={1}\nlr = 2\nn={0} err=9", "--group lr"},
           {"n={} h, err={}", "t:3: n is '10 h'"},
           {"n={0} err={1}\nn={0}1 err=nan", "t:4: err is nan"},
           {"n={0} train: {{err: {1}}} val: {{err: 9}}", "both named 'err'"},
           {"n={} train err={}, val err=9", "train err, val err"},
           {"[adam] n={0} err={1}\n[sgd] n={0} err=9", "--group label"},
           {"n={0} err={1} lr=1\nn={0} err=9 lr=2", "--group lr"},
           {"n={} error={}", "n, error"},
           {"err = {1}\nn = {0}", "no row has a number for both"}}) {
    const std::string text = Log(line);
    EXPECT_THAT([&] { Curves(text); }, ThrowsMessage<BadData>(HasSubstr(message))) << line;
  }
}

TEST(Log, SaysWhatItAssumed) {
  const Notes notes = Curves(Log("n={} val err={}"))[0].notes;
  EXPECT_THAT(notes, Contains("'val err' was taken for err."));
  EXPECT_THAT(notes, Contains("Lines of the log without the wanted names: line 1."));
}

TEST(Log, ALineUnlikeTheOthersIsNoted) {
  const std::string text = Log("n={} err={}") + "[test] n=2000 err=9\n";
  EXPECT_THAT(Curves(text)[0].notes, Contains(HasSubstr("labelled 'none' and 'test'")));
  EXPECT_EQ(Means(Curves(text, {.conditions = {"label=none"}})[0]), kPoints);
}

TEST(Log, ASettingHoldsForTheLinesBelow) {
  const std::string text = "lr = 1\nn=10 err=9\nn=100 err=8\n" + Log("n={} err={}");
  EXPECT_EQ(Means(Curves(text, {.groups = {"lr"}}).at(1)), kPoints);
  EXPECT_EQ(Means(Curves(text, {.conditions = {"lr < 1"}})[0]), kPoints);
  EXPECT_THAT([] { Curves("n=1 err=2\nn=2 err=1\nlr=1\n", {.groups = {"lr"}}); },
              ThrowsMessage<BadData>(HasSubstr("parts no groups")));
}

TEST(Log, OtherMentionsOfTheSizeDoNotMoveIt) {
  const auto means = [](const std::string& text) { return Means(Curves(text, {.x = "epoch"})[0]); };
  EXPECT_EQ(means("Epoch 10/1000\nEpoch 10: saving\nerr: 0.5\nepoch 100/1000\nLoading best, epoch "
                  "10\nerr: 0.25\nEpoch 1000/1000\nerr: 0.125\n"),
            kPoints);
  EXPECT_EQ(means("Namespace(epoch=5000)\n" + Log("Epoch {} err {}")), kPoints);
  EXPECT_THAT([&] { means("epoch: 5000\n" + Log("Starting epoch {}\nerr {}")); },
              ThrowsMessage<BadData>(HasSubstr(
                  "t:1: this is the only line with epoch; did you mean 'Starting epoch'")));
}

TEST(Log, SeedsMayHeadTheirBlocks) {
  EXPECT_THAT(Means(Curves("seed 1\nerr: 4\nerr: 2\nseed 2\nerr: 6\nerr: 4\n", {.x = "@row"})[0]),
              ElementsAre(Pair(1, 5), Pair(2, 3)));
}

TEST(Log, ATableWithTheSameNamesGoesFirst) {
  EXPECT_EQ(Means(Curves("n=1 err=9\nn=2 err=9\nn err\n10 0.5\n100 0.25\n1000 0.125\n")[0]),
            kPoints);
}

TEST(Log, AnyNumbersSurviveAnyPunctuation) {
  test::ExpectProperty([] {
    const auto sign = *rc::gen::element<std::string>("=", " = ", ": ", ":", " ", ":\t");
    const auto gap = *rc::gen::element<std::string>(" ", ", ", ",", " | ", "; ", "\t", " - ");
    const auto prefix = *rc::gen::element<std::string>("", "INFO:root:", "[10:00] ", "at ");
    Points points(*rc::gen::inRange(2, 20));
    std::string text;
    for (double count = 0; auto& [x, y] : points) {
      x = count++ + test::AnyBetween(0.1, 1);
      y = std::exp(test::AnyBetween(-200, 200));
      text += fmt::format("{4}n{0}{2:.17e}{1}s{0}-1{1}err{0}{3:.17e}\n", sign, gap, x, y, prefix);
    }
    RC_ASSERT(Means(Curves(text)[0]) == points);
  });
}

}  // namespace
}  // namespace ratecheck::rates
