#include "ratecheck/reports/report.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "ratecheck/reports/output.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/judge.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/small_claim.h"
#include "verify/curves.h"

namespace ratecheck::reports {
namespace {

using test::Grid;
using test::Power;
using test::Replaced;
using test::Table;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

ClaimResult ClaimWith(const std::string& id, const Judgement& judgement) {
  return {.id = id,
          .statement = "It falls.",
          .verdict = judgement.verdict,
          .setting = {{"alpha", "3"}},
          .checks = {{.quantity = "risk", .judgement = judgement}},
          .command = "ratecheck verify x"};
}

// Every kind of evidence, with an open interval and with missing numbers.
Results EveryKind(std::uint64_t seed = 7) {
  const Curve curve = Curve::FromRuns(test::NoisyRuns(Grid(9), Power(-1), 0.02, 32, seed));
  const Curve crossover = Table(
      Grid(11), [](double x) { return 1 / x + 1e-5; }, 0.001);
  Results results{seed, "quick", {"1.2.3", "abc", "GNU 12", "AVX2", "Zen"}};
  results.claims = {ClaimWith("rate", Judge(curve, Rate{.exponent = -1})),
                    ClaimWith("open", Judge(crossover, Rate{.exponent = -1})),
                    ClaimWith("shape", Judge(curve, Shape{Form::kUnimodal})),
                    ClaimWith("value", Judge(curve, Value{Relation::kAtMost, 1})),
                    ClaimWith("pair", Judge(curve, crossover, Comparison{})),
                    ClaimWith("broken", Judge(Table(Grid(4), Power(NAN)), Rate{})),
                    {.id = "costly", .not_run_reason = "it has no quick budget"}};
  return results;
}

std::map<std::string, std::string> Rendered(const Results& results) {
  std::map<std::string, std::string> files;
  for (const File& file : RenderReport(results)) files[file.path] = file.content;
  return files;
}

TEST(ResultsJson, HoldsAllThatTheReportNeeds) {
  EXPECT_EQ(Rendered(ResultsFromJson(ToJson(EveryKind()))), Rendered(EveryKind()));
}

// The file is never regenerated: it stands for what users have stored.
TEST(ResultsJson, OpensFormatVersionOne) {
  const Results stored =
      ResultsFromJson(test::Contents(RATECHECK_SOURCE "/tests/reports/results-v1.json"));
  EXPECT_EQ(Tally(stored), "4 of 4 as expected: 1 held, 3 refuted as intended.");
  EXPECT_EQ(stored.calibration.value().families.size(), 18);
  EXPECT_EQ(RenderReport(stored).size(), 4 + 2);
}

TEST(ResultsJson, NamesThePlaceOfAFault) {
  const std::string json = ToJson(EveryKind());
  const auto expect_fault = [](const std::string& text, const std::string& message) {
    EXPECT_THAT([&] { std::ignore = ResultsFromJson(text); },
                ThrowsMessage<MalformedResults>(HasSubstr(message)));
  };
  expect_fault(json.substr(0, 500), "line");
  expect_fault("[]", "must be an object");
  expect_fault(std::string(1'000'000, '['), "nested too deeply");
  expect_fault(Replaced(json, R"("format_version": 1)", R"("format_version": 2)"),
               "format_version is 2");
  expect_fault(Replaced(json, R"("verdict": "holds")", R"("verdict": "maybe")"),
               "claims[0].verdict");
  expect_fault(Replaced(json, R"("window")", R"("door")"),
               "claims[0].checks[0].rate.window is missing");
}

TEST(ResultsJson, AnyDamagedNumberStillRendersOrIsRefused) {
  const std::string json = ToJson(EveryKind());
  test::ExpectProperty([&] {
    const auto from =
        static_cast<std::size_t>(test::AnyBetween(0, 0.9) * static_cast<double>(json.size()));
    const std::size_t first = json.find_first_of("0123456789", from);
    std::string damaged = json;
    damaged.replace(
        first, json.find_first_of(",\n", first) - first,
        *rc::gen::element<std::string>("0", "null", "1e308", "1e-320", "99999999999", "[]"));
    try {
      for (const auto& [path, content] : Rendered(ResultsFromJson(damaged))) {
        RC_ASSERT(!path.ends_with(".svg") || content.find("nan\"") == std::string::npos);
      }
    } catch (const MalformedResults&) {
      RC_SUCCEED("refused");
    }
  });
}

TEST(Report, OpensWithTheVerdictsAndShowsEachClaim) {
  const auto files = Rendered(EveryKind());
  const std::string& index = files.at("index.md");
  EXPECT_LT(index.find("| Claim | Verdict |"), index.find("## "));
  for (const char* part : {"2 of 6 as expected", "Left out of this run: 1.", "a wider interval",
                           "It falls.", "`alpha = 3`", "ratecheck verify x", "What would settle it",
                           "it has no quick budget", "Seed 7", "1.2.3"}) {
    EXPECT_THAT(index, HasSubstr(part));
  }
  int plots = 0;
  for (const auto& [path, content] : files) {
    if (!path.ends_with(".svg")) continue;
    ++plots;
    EXPECT_THAT(index, HasSubstr("](" + path + ")"));
    EXPECT_THAT(content, HasSubstr("prefers-color-scheme:dark"));
  }
  EXPECT_EQ(plots, 6);
}

TEST(Report, RatePlotHasEveryPointAndEveryLocalSlope) {
  const std::string svg = RenderReport(EveryKind())[0].content;
  int dots = 0;
  for (std::size_t at = svg.find("h0.1"); at != std::string::npos; at = svg.find("h0.1", at + 1))
    ++dots;
  EXPECT_EQ(dots, 9 + 8 + 1 + 2);  // With the fitted slope, and two in the legend.
  for (const char* part : {"fitted window", "claimed slope -1.000", "local slope"})
    EXPECT_THAT(svg, HasSubstr(part));
}

TEST(Report, UsersTextStaysText) {
  const std::string hostile = "../<b>|*x*&\"[y](z)`\n# h\x1b";
  Results results = EveryKind();
  results.claims.resize(1);
  ClaimResult& claim = results.claims[0];
  claim.id = claim.paper = claim.statement = claim.source = claim.checks[0].judgement.size_name =
      hostile;
  claim.command = "```";
  const std::vector<File> files = RenderReport(results);
  EXPECT_THAT(files[0].path, testing::MatchesRegex("plots/[a-z-]+\\.[0-9a-f]+\\.svg"));
  EXPECT_THAT(files[0].content, HasSubstr("../&#60;b&#62;|*x*&#38;&#34;"));
  EXPECT_THAT(files.back().content,
              HasSubstr(R"(| [../\<b>\|\*x\*\&"\[y\](z)\` \# h ](#b-x-y-z-h) |)"));
  EXPECT_THAT(files.back().content, HasSubstr("````sh\n```\n````"));
  EXPECT_THAT(files.back().content, Not(HasSubstr("\n# h")));
  EXPECT_EQ(std::ranges::count(TerminalSummary(results, false), '\n'), 2);
  EXPECT_EQ(ResultsFromJson(ToJson(results)).claims[0].id, hostile);
}

TEST(WriteReport, ReplacesTheEarlierReportAndNothingElse) {
  const test::Scratch folder;
  Output().WriteReport(folder.path(), RenderReport(EveryKind(1)));
  folder.Write("notes.txt", "mine");
  folder.Write("plots/mine.svg", "mine");
  // A name like a plot's, a copy of a plot, and a plot that was edited.
  folder.Write("plots/loss.202612311430.svg", "mine");
  const File plot = RenderReport(EveryKind(1))[0];
  const std::string copy = "plots/copy" + plot.path.substr(plot.path.find('.'));
  folder.Write(copy, plot.content);
  folder.Write(plot.path, "mine");
  Output().WriteReport(folder.path(), RenderReport(EveryKind(2)));
  auto expected = Rendered(EveryKind(2));
  expected["notes.txt"] = expected["plots/mine.svg"] = "mine";
  expected["plots/loss.202612311430.svg"] = expected[plot.path] = "mine";
  expected[copy] = plot.content;
  EXPECT_EQ(test::Snapshot(folder.path()), expected);
}

TEST(WriteReport, AFailureLeavesTheEarlierReportWhole) {
  const test::Scratch folder;
  Output().WriteReport(folder.path(), RenderReport(EveryKind(1)));
  std::vector<File> files = RenderReport(EveryKind(2));
  files.push_back({"no-such-folder/file", ""});
  EXPECT_THROW(Output().WriteReport(folder.path(), files), Unwritable);
  EXPECT_EQ(test::Snapshot(folder.path()), Rendered(EveryKind(1)));
}

TEST(WriteReport, RefusesToOverwriteSomeoneElsesIndex) {
  const test::Scratch folder;
  folder.Write("index.md", "# My site");
  EXPECT_THAT([&] { Output::CheckFolder(folder.path()); },
              ThrowsMessage<Unwritable>(HasSubstr("index.md")));
  EXPECT_EQ(test::Contents(folder.path() / "index.md"), "# My site");
}

}  // namespace
}  // namespace ratecheck::reports
