#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "ratecheck/reports/output.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/judge.h"
#include "support/scratch.h"
#include "verify/curves.h"

namespace ratecheck::reports {
namespace {

using enum Verdict;
using testing::HasSubstr;
using testing::Not;

Results Paper() {
  const CheckResult check{"risk",
                          Judge(test::Table(test::Grid(9), test::Power(-1)), Rate{.exponent = -1})};
  Results results{1, "quick"};
  const auto add = [&](const std::string& id, std::optional<Verdict> verdict,
                       Verdict expected = kHolds) -> ClaimResult& {
    return results.claims.emplace_back(ClaimResult{.id = id,
                                                   .paper = "P",
                                                   .statement = "Said of " + id,
                                                   .expected = expected,
                                                   .verdict = verdict,
                                                   .checks = std::vector(verdict ? 1 : 0, check)});
  };
  add("true", kHolds).solver = {true, "", {{"T", "1e30"}}, {check}, {check}};
  add("logs", kHolds).solver = {false, "its step is too large"};
  add("misprint", kRefuted, kRefuted);
  add("mended", kHolds).corrects = "misprint";
  add("surprise", kRefuted);
  add("costly", std::nullopt);
  add("unguarded", kHolds);
  add("lax-control", kInconclusive, kRefuted).control_of = "unguarded";
  results.figures = {{.id = "curves",
                      .paper = "P",
                      .title = "<b>|&",
                      .curves = {{"a<b", false, check.judgement.points}}},
                     {.id = "map",
                      .paper = "P",
                      .map = HeatMap{"n", {1, 2}, {1, 4}, {1, NAN, 3, 4}, {1, 2, 3, 4}, {2, NAN}}}};
  results.papers = {{"P",
                     "../p",
                     {{"S1", "<x>|y", "", "", {"true", "curves"}},
                      {"S2", "", "up to logarithms", "", {"logs"}},
                      {"S3", "", "", "", {"misprint", "mended"}},
                      {"S4", "", "", "", {"surprise"}},
                      {"S5", "", "", "", {"costly"}},
                      {"S6", "", "", "", {"unguarded"}},
                      {"S7", "", "", "A definition."}},
                     {"Why?"}}};
  return results;
}

std::string PageOf(const Results& results) {
  for (const File& file : RenderReport(results)) {
    if (file.path == "paper-p.md") return file.content;
  }
  return "";
}

// The statements that are listed under a heading.
std::string Listed(const std::string& page, const std::string& heading) {
  const std::size_t start = page.find(heading);
  if (start == std::string::npos) return "";
  const std::string section = page.substr(start, page.find("\n## ", start) - start);
  std::string digits;
  for (std::size_t at = section.find("**S"); at != std::string::npos;
       at = section.find("**S", at + 1))
    digits += section[at + 3];
  return digits;
}

TEST(PaperPage, SortsTheStatementsByThisRunsVerdicts) {
  const std::string page = PageOf(Paper());
  EXPECT_EQ(Listed(page, "## What holds\n"), "1");
  EXPECT_EQ(Listed(page, "## What holds with a"), "23");
  EXPECT_EQ(Listed(page, "## What fails"), "34");
  EXPECT_EQ(Listed(page, "## What remains open"), "56");
  for (const char* part :
       {"**Our reading.** Said of misprint", "**Corrected.** Said of mended",
        "| S7 |  | A definition. |", "Why?", "does **not** count, because its step is too large",
        "Simulation against the solver"})
    EXPECT_THAT(page, HasSubstr(part));
}

Results PaperWithKinds() {
  Results results = Paper();
  results.papers[0].citation = "A. Author, <P>, 2020.";
  results.claims[0].solver->approaches = {{"risk", {1, 10, 1e30}, {1, 0.1, 1e-30}}};
  results.claims[0].assumptions = {"m < n"};
  results.claims[2].kind = kErratumKind;
  results.claims[2].quote = {"it is *so*", "Eq. 1"};
  results.claims[3].kind = kExtensionKind;
  results.claims[4].kind = kExtensionKind;
  results.claims[4].expected = kRefuted;
  results.claims[7].verdict = kRefuted;
  return ResultsFromJson(ToJson(results));
}

TEST(PaperPage, CallsOnlyAQuotePrintedAndHoldsNoExtensionAgainstThePaper) {
  EXPECT_THAT(PageOf(Paper()), Not(HasSubstr("As printed")));
  const std::string page = PageOf(PaperWithKinds());
  EXPECT_THAT(page, HasSubstr("# P\n\nA. Author, \\<P>, 2020.\n\n"));
  EXPECT_THAT(page, HasSubstr("**As printed.** “it is \\*so\\*” (Eq. 1)"));
  EXPECT_THAT(page, HasSubstr("`m < n`"));
  EXPECT_EQ(Listed(page, "## What holds with a"), "23");
  EXPECT_EQ(Listed(page, "## What fails"), "3");
  EXPECT_THAT(page, Not(HasSubstr("**Our reading.** Said of surprise")));
  EXPECT_THAT(page.substr(page.find("## Beyond the paper")), HasSubstr("| Said of surprise |"));

  Results unseen = PaperWithKinds();
  unseen.claims[2].kind = kNotReproducedKind;
  EXPECT_EQ(Listed(PageOf(unseen), "## What fails"), "");
  EXPECT_EQ(Listed(PageOf(unseen), "## What we did not reproduce"), "3");
  EXPECT_THAT(PageOf(unseen), Not(HasSubstr("## Errata")));
  EXPECT_THAT(RenderReport(unseen),
              Contains(testing::Field(&File::content, HasSubstr(">misprint: not reproduced<"))));
}

TEST(PaperPage, OpensWithTheAlgorithmAndRepeatsOnlyWhatDiffers) {
  Results results = Paper();
  results.papers[0].read_in = "Theorem *1*.";
  for (ClaimResult& claim : results.claims) {
    claim.setting = {{"step", "a = 1; b = ```"}, {"eta", "0.1"}};
    claim.algorithm = {{"start", "w = 0"}, {"step", "a = 1\nb = ```"}};
  }
  results.claims.back().algorithm[1].text = "a = 2";
  const std::string page = PageOf(ResultsFromJson(ToJson(results)));
  EXPECT_THAT(page, HasSubstr("**Statement read in.** Theorem \\*1\\*."));
  EXPECT_THAT(page, HasSubstr("````python\n# start\nw = 0\n\n# step\na = 1\nb = ```\n````\n"));
  EXPECT_THAT(page, HasSubstr("```python\n# step\na = 2\n```\n"));
  EXPECT_EQ(page.find("# start"), page.rfind("# start"));
  EXPECT_THAT(page, Not(HasSubstr("a = 1; b")));
}

TEST(Closing, SaysWhatAPaperClaimsAndThatItHeldOnlyIfItDid) {
  Results results = Paper();
  results.papers[0].summary = "It is\nfast.";
  results.claims[5].not_run_reason = results.figures[1].not_run_reason = "it is dear";
  EXPECT_THAT(Closing(results), HasSubstr("\n  NOT CONFIRMED: 2 not as expected, 4 claims hold"));

  std::erase_if(results.claims, [](const ClaimResult& c) { return c.verdict && !c.as_expected(); });
  EXPECT_EQ(Closing(results),
            "5 of 5 as expected: 4 held, 1 refuted as intended.\n1 figure drawn.\n"
            "Left out: 1 claim and 1 figure. For each, it is dear.\n\n"
            "P\n  It is fast.\n  It held: 4 claims hold, 1 false as expected, 1 left out.\n\n");
  results.claims[2].kind = kErratumKind;
  EXPECT_THAT(Closing(results),
              HasSubstr("It held, with exceptions: 4 claims hold, 1 false as printed"));
  std::erase_if(results.claims, [](const ClaimResult& c) { return c.verdict.has_value(); });
  EXPECT_THAT(Closing(results), testing::StartsWith("No claim was run."));
  EXPECT_THAT(Closing(results), HasSubstr("Nothing was confirmed: 1 left out."));
}

TEST(FrontPage, HasWhatIsNotAsExpectedAndThenTheGalleryByTopic) {
  Results results = Paper();
  for (const auto& [title, topic] : {std::pair("Q", "Z <i>"), {"R", "Games"}, {"S", "Z <i>"}}) {
    results.papers.push_back({.title = title, .page = title, .topic = topic});
    ClaimResult claim = results.claims[0];
    claim.id = fmt::format("of-{}", title);
    claim.paper = title;
    results.claims.push_back(claim);
  }
  results.claims.push_back(results.claims[0]);
  results.claims.back().id = "loose";
  results.claims.back().paper = "";
  const std::string index = RenderReport(ResultsFromJson(ToJson(results))).back().content;
  std::size_t at = 0;
  for (const char* part :
       {"## Not as expected", "[surprise](paper-p.md#", "[lax-control](paper-p.md#", "## Gallery",
        "[P](paper-p.md)", "2 **not as expected**, 4 claims hold, 1 false as expected, 1 left out.",
        "</a>Games\n", "[R](", "</a>Z \\<i>\n", "[Q](", "[S](", "## Other verdicts", "[loose](#"}) {
    at = index.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << '\n' << index;
  }
  for (const char* row : {"| [true](", "| [costly](", "| [misprint]("}) {
    EXPECT_THAT(index, Not(HasSubstr(row)));
    EXPECT_THAT(PageOf(results), HasSubstr(row));
  }
}

TEST(PaperPage, ListsAnExtensionApartFromTheStatementThatPromptedIt) {
  Results results = PaperWithKinds();
  results.papers[0].statements = {{"S1", "", "", "", {"surprise", "true", "misprint", "mended"}}};
  const std::string page = PageOf(results);
  const std::string row = page.substr(page.find("| S1 |"));
  const std::size_t divide = row.find("Our own statements");
  EXPECT_LT(row.find("[true]"), divide);
  EXPECT_LT(row.find("[mended]"), divide);
  EXPECT_LT(divide, row.find("[surprise]"));
  EXPECT_THAT(PageOf(Paper()), Not(HasSubstr("Our own statements")));
}

TEST(PaperPage, TicksNoFalseSentenceAndDrawsTheSolversApproach) {
  EXPECT_THAT(PageOf(PaperWithKinds()),
              testing::AllOf(HasSubstr("false, and caught"), Not(HasSubstr("✅ refuted"))));
  EXPECT_THAT(RenderReport(PaperWithKinds()),
              testing::Contains(testing::Field(&File::content, HasSubstr("s local slope"))));
}

TEST(PaperPage, KeepsTextAsTextAndSurvivesStorage) {
  EXPECT_THAT(PageOf(Paper()), HasSubstr(R"(| \<x>\|y |)"));
  const std::vector<File> files = RenderReport(Paper());
  const std::vector<File> again = RenderReport(ResultsFromJson(ToJson(Paper())));
  ASSERT_EQ(files.size(), again.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    EXPECT_EQ(files[i].content, again[i].content) << files[i].path;
    if (files[i].path.ends_with(".svg")) {
      EXPECT_THAT(files[i].content, Not(testing::ContainsRegex("<b>|a<b|nan[\" ]")));
    }
  }
}

TEST(PaperPage, GoesWithItsReportAndNeverReplacesAUsersFile) {
  const test::Scratch folder;
  folder.Write("paper-notes.md", "mine");
  Output().WriteReport(folder.path(), RenderReport(Paper()));
  EXPECT_THAT(test::Contents(folder.path() / "index.md"), HasSubstr("(paper-p.md#surprise)"));
  Results partial = Paper();
  partial.papers.clear();
  Output().WriteReport(folder.path(), RenderReport(partial));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "paper-p.md"));
  EXPECT_EQ(test::Contents(folder.path() / "paper-notes.md"), "mine");

  folder.Write("paper-p.md", "mine too");
  const auto before = test::Snapshot(folder.path());
  EXPECT_THROW(Output().WriteReport(folder.path(), RenderReport(Paper())), Unwritable);
  EXPECT_EQ(test::Snapshot(folder.path()), before);
}

}  // namespace
}  // namespace ratecheck::reports
