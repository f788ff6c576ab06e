#include <gmock/gmock.h>

#include <cmath>
#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

class ForAPaper : public Program {
 protected:
  void SetUp() override {
    folder.Write("e.csv", "h,e_1 & 5%\n0.4,0.32\n0.2,0.04\n0.1,0.01\n0.05,0.0025\n");
  }
  [[nodiscard]] Outcome Fit(const std::string& flags) const {
    return Ratecheck("fit e.csv --x h --y 2 " + flags);
  }
};

TEST_F(ForAPaper, TheConvergenceTableHasTheLocalOrders) {
  EXPECT_EQ(
      Fit("--table markdown").out,
      "| h | e_1 \\& 5% | order |\n|---|--:|--:|\n| 0.4 | 3.200e-01 |  |\n"
      "| 0.2 | 4.000e-02 | 3.00 |\n| 0.1 | 1.000e-02 | 2.00 |\n| 0.05 | 2.500e-03 | 2.00 |\n");
  EXPECT_THAT(
      Fit("--table latex").out,
      HasSubstr(
          "h & e\\_1 \\& 5\\% & order \\\\\n\\hline\n$0.4$ & $3.200 \\times 10^{-1}$ &  \\\\\n"));
  folder.Write("e.csv", "h,e\n10,1\n20,0.25\n40,0.0625\n");
  EXPECT_THAT(Fit("--table markdown").out, HasSubstr("| 40 | 6.250e-02 | 2.00 |"));
  EXPECT_THAT(Fit("--table markdown --levels 2").out, HasSubstr("| 20 | 2.500e-01 | 0.20 |"));
  EXPECT_EQ(Fit("--table latex --json").code, 2);
}

TEST_F(ForAPaper, TheNotesOfATableGoToStandardError) {
  folder.Write("e.csv", "h,e\n10,1\n20,\n40,0.0625\n80,0.015625\n");
  const Outcome outcome = Fit("--table markdown");
  EXPECT_THAT(outcome.err, HasSubstr("note: Empty cells of e skipped: line 3."));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("note")));
}

TEST_F(ForAPaper, EachOrderFollowsFromTheColumnBeforeIt) {
  std::string rows = "h,e\n";
  for (int n = 16; n < 5000; n *= 4) rows += fmt::format("{},{}\n", n, std::log(n) / n);
  folder.Write("e.csv", rows);
  // ln(256)/256 is a third of ln(64)/64, and log4(3) = 0.792.
  EXPECT_THAT(Fit("--expect 'O(log(h)/h)' --table markdown").out,
              testing::AllOf(HasSubstr("| h | e | order | e / log(h) | order |"),
                             HasSubstr("| 256 | 2.166e-02 | 0.79 | 3.906e-03 | 1.00 |")));
  ASSERT_EQ(Fit("--expect 'O(log(h)/h)' --plot p.csv").err, "");
  EXPECT_THAT(
      Contents(folder.path() / "p.csv"),
      testing::AllOf(HasSubstr("e,value,64,0.06498"), HasSubstr("local slope without log(h),")));
  folder.Write("e.csv", "h,e\n0.4,3.16\n0.2,3.04\n0.1,3.01\n");
  EXPECT_THAT(Fit("--floor 3 --table markdown").out,
              testing::AllOf(HasSubstr("| h | e | e less 3 | order |"),
                             HasSubstr("| 0.1 | 3.01 | 1.000e-02 | 2.00 |")));
}

TEST_F(ForAPaper, CurvesLieAboveTheGridAndTheClaimBelowThemWithItsTriangle) {
  folder.Write("e.csv", "h,e\n0.4,0.16\n0.2,0.04\n0.1,0.01\n0.05,0.0025\n");
  ASSERT_EQ(Fit("--order 2 --plot p.svg --plot p.csv").code, 0);
  const std::string svg = Contents(folder.path() / "p.svg");
  // The fitted line's pen is first used in the legend.
  EXPECT_GT(svg.rfind(R"(class="ink0" stroke-width="1.8")"), svg.find(R"(<path class="grid")"));
  EXPECT_THAT(svg, HasSubstr(">1</text>"));
  EXPECT_LT(std::stod(Shell("grep 'claimed slope 2.000,0.05,' p.csv | cut -d, -f4").out),
            0.8 * 0.0025);
}

TEST_F(ForAPaper, PdflatexSetsEveryKindOfTable) {
  if (Shell("command -v pdflatex").code != 0) GTEST_SKIP() << "there is no pdflatex";
  folder.Write("e.csv",
               "h,L₂ ‖u⁴‖ x⁻¹ ℓ ∂ ≠ ϵ ϕ Π αβγδεζηθϑικλμνξοπρστυφχψω ΑΒΓΔΘΛΞΣΥΦΨΩ µs 5° ± × · "
               "≤≥≈∼≪≲ ∈⊂∑∫∇√∞→↦⟨⟩⌈⌉ "
               "𝔼 ℝᵈ 𝒪 xᵢⱼ wᵀ x̄ θ̂ f′ é ß — … \\ ^ ~ # $ % & _ {} [x] * ` "
               "|\n0.2,0.04\n0.1,0.01\n0.05,0.0025\n");
  folder.Write(
      "page.tex",
      R"(\documentclass{article}\begin{document}\input{a}\par\input{b}\par\input{c}\par\input{d}\end{document})");
  const Outcome outcome = Shell(
      "ratecheck fit e.csv --x h --y 2 --log-power 2 --table latex >a.tex && "
      "ratecheck fit e.csv --x h --y 2 --order 2 --out r >/dev/null; ratecheck report r "
      "--no-report --table latex >b.tex && "
      "ratecheck explore linear T=10,100,1000 optimizer=sgd,sign alpha=1,2 --looks 1 --predicted "
      "-alpha --table latex >c.tex && "
      "ratecheck verify quadratic/exponent-map --no-report --table latex >d.tex && "
      "pdflatex -interaction=nonstopmode -halt-on-error page");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(Contents(folder.path() / "page.log"), testing::Not(HasSubstr("Missing character")));
  EXPECT_THAT(Contents(folder.path() / "d.tex"),
              HasSubstr("$\\beta$ & $\\alpha$ & slope & low & high & predicted"));
}

TEST_F(ForAPaper, APdfIsAColumnWideAndKeepsItsText) {
  const Outcome outcome = Fit("--plot a.pdf --plot b.pdf");
  if (outcome.err.find("without Cairo") != std::string::npos) GTEST_SKIP() << "there is no Cairo";
  EXPECT_EQ(Contents(folder.path() / "a.pdf"), Contents(folder.path() / "b.pdf"));
  if (Shell("command -v pdftotext").code != 0) GTEST_SKIP() << "there is no pdftotext";
  EXPECT_THAT(
      Shell("pdfinfo a.pdf; pdftotext a.pdf -").out,
      testing::AllOf(HasSubstr(" 234 x "), HasSubstr("e_1 & 5%"), HasSubstr("local slope")));
}

TEST_F(ForAPaper, APlotsDataNeverReplaceMeasurements) {
  EXPECT_THAT(Fit("--plot e.csv").err, HasSubstr("would be overwritten"));
  for (int time = 0; time < 2; ++time)
    EXPECT_THAT(Fit("--plot p.csv").out, HasSubstr("Plot: p.csv"));
  EXPECT_THAT(Contents(folder.path() / "p.csv"), HasSubstr("e_1 & 5%,value,0.2,0.04,0.04,0.04\n"));
}

TEST_F(ForAPaper, EveryPlotOfAReportHasANameThatLasts) {
  ASSERT_EQ(Shell("ratecheck new --from table && ratecheck verify claims.toml").code, 0);
  const Outcome outcome =
      Ratecheck("report ratecheck-report --no-report --plots all --table markdown");
  EXPECT_THAT(outcome.out, testing::StartsWith("| Claim | Predicted | Measured | Verdict |"));
  EXPECT_THAT(outcome.out, HasSubstr("| refuted (control) |"));
  EXPECT_THAT(Ratecheck("report ratecheck-report --no-report --table latex").out,
              HasSubstr("$\\Theta$(h$^{2}$)"));
  EXPECT_EQ(Shell("ls all/*.svg all/*.csv | wc -l").out, "4\n");
}

TEST_F(ForAPaper, NoNameBreaksXmlOrReachesTheTerminalAsAControl) {
  folder.Write("e.csv", "h,a\uFFFE\u009B31m\n0.2,0.04\n0.1,0.01\n0.05,0.0025\n");
  for (const char* flags : {"--order 2 --plot p.svg --junit j.xml", "--json", "--group absent"}) {
    const Outcome outcome = Fit(flags);
    EXPECT_THAT(outcome.out + outcome.err, testing::Not(HasSubstr("\u009B")));
  }
  EXPECT_EQ(Shell("python3 -c \"from xml.etree.ElementTree import parse; parse('p.svg'); "
                  "float(parse('j.xml').find('.//testcase').get('time'))\"")
                .code,
            0);
}

}  // namespace
}  // namespace ratecheck::test
