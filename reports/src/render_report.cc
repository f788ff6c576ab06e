#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "figure.h"
#include "markup.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/lists.h"
#include "sections.h"
#include "site_map.h"

namespace ratecheck::reports {
namespace {

// A control listed under its claim needs only the part of its id that is its own.
std::string ShortName(const ClaimResult& claim, const SiteMap& site) {
  const std::string prefix = claim.control_of + '/';
  if (site.Claim(claim.control_of) == nullptr || !claim.id.starts_with(prefix)) return claim.id;
  return "↳ " + claim.id.substr(prefix.size());
}

std::string VerdictTable(const Results& results, const SiteMap& site) {
  std::vector<Row> rows = {{"Claim", "Verdict", "Expected", "Predicted", "Measured"}};
  for (const ClaimResult& claim : results.claims) {
    std::string verdict = VerdictCell(claim);
    verdict.replace(verdict.find(' '), 1, "&nbsp;");
    rows.push_back(
        {site.Link(MarkdownText(ShortName(claim, site)), claim.id, std::string(kIndexName)),
         verdict, std::string(ToString(claim.expected)), MarkdownText(Predicted(claim)),
         MarkdownText(Measured(claim)) + (claim.cache ? "<br>" + kFromTheCache : "") +
             (claim.solver ? "<br>solver: " + MarkdownText(Solved(claim)) : "")});
  }
  return MarkdownTable(rows);
}

std::string HowToRead() {
  return "A claim **holds** if its whole interval lies within the tolerance, is **refuted** if "
         "even a wider interval lies outside, and is otherwise **inconclusive**. A control (↳) is "
         "a sentence that we made false on purpose. It is **caught** if it is refuted, which shows "
         "that the check can fail. A verdict speaks for the measured range only, and `ratecheck "
         "calibrate` measures how often one is wrong.\n\n";
}

std::string Provenance(const Results& results) {
  const Build& build = results.build;
  const std::string part = results.shard ? fmt::format("This is shard {} of {}. ",
                                                       results.shard->index, results.shard->count)
                                         : "";
  const std::string budget = results.budget.empty() ? "" : ", budget " + results.budget;
  const std::string commit = build.commit.empty() ? "" : fmt::format(" ({})", build.commit);
  return fmt::format("{}Seed {}{}. The numbers are in [{}]({}).\n\n", part, results.seed,
                     MarkdownText(fmt::format("{}; ratecheck {}{}, {}, {} vectors, {} BLAS kernel",
                                              budget, build.version, commit, build.compiler,
                                              build.vector_target, build.blas_kernel)),
                     kResultsName, kResultsName);
}

class Renderer {
 public:
  explicit Renderer(const Results& results) : results_(results), site_(results) {}

  std::vector<File> Render() && {
    std::string index = fmt::format("{}\n# ratecheck report\n\n", kIndexMarker);
    if (!results_.claims.empty()) index += fmt::format("**{}**\n\n", Tally(results_));
    std::vector<File> pages;
    std::vector<Row> gallery = {{"Picture", "Result"}};
    std::string sections;
    for (const std::string& title : PaperTitles()) {
      const auto* paper = FindIn(results_.papers, title, &PaperResult::title);
      const std::size_t first_plot = files_.size();
      const std::string claims = ClaimSections(title, paper != nullptr);
      const std::size_t first_figure = files_.size();
      const std::string figures = FigureSections(title);
      if (paper == nullptr) {
        const char* untitled = claims.empty() ? "Figures" : "Claims";
        sections += fmt::format("## {}\n\n{}{}", title.empty() ? untitled : MarkdownText(title),
                                claims, figures);
        continue;
      }
      pages.push_back(Page(*paper, claims, figures));
      // A figure is made to be looked at, so one of those comes before a claim's plot.
      const std::size_t shown = files_.size() > first_figure ? first_figure : first_plot;
      gallery.push_back(
          GalleryRow(*paper, pages.back().path, shown < files_.size() ? files_[shown].path : ""));
    }
    if (!pages.empty()) index += fmt::format("## Gallery\n\n{}\n", MarkdownTable(gallery));
    if (!pages.empty() && !results_.claims.empty()) index += "## Verdicts\n\n";
    if (!results_.claims.empty()) index += VerdictTable(results_, site_) + '\n' + HowToRead();
    index += Provenance(results_) + sections;
    if (results_.calibration) index += CalibrationSection(*results_.calibration);
    index.pop_back();  // The blank line after the last paragraph.
    Append(files_, pages);
    files_.push_back({std::string(kResultsName), ToJson(results_)});
    files_.push_back({std::string(kIndexName), index});
    return std::move(files_);
  }

 private:
  // In the order of their first appearance.
  [[nodiscard]] std::vector<std::string> PaperTitles() const {
    std::vector<std::string> titles;
    const auto add = [&](const std::string& title) {
      if (!Contains(titles, title)) titles.push_back(title);
    };
    for (const ClaimResult& claim : results_.claims) add(claim.paper);
    for (const FigureResult& figure : results_.figures) add(figure.paper);
    return titles;
  }

  [[nodiscard]] Row GalleryRow(const PaperResult& paper, const std::string& page,
                               const std::string& plot) const {
    Results own;
    std::ranges::copy_if(results_.claims, std::back_inserter(own.claims),
                         [&](const ClaimResult& claim) { return claim.paper == paper.title; });
    std::string line = fmt::format("**[{}]({})**", MarkdownText(paper.title), page);
    if (paper.summary) line += "<br>" + MarkdownText(*paper.summary);
    if (!own.claims.empty()) line += "<br>" + Tally(own);
    if (plot.empty()) return {"", line};
    return {fmt::format(R"(<a href="{}"><img src="{}" width="360" alt="A plot"></a>)", page, plot),
            line};
  }

  std::string AddPlot(const std::string& id, const Plot& plot) {
    const std::string svg = ToSvg(plot);
    files_.push_back({PlotPath(id, svg), svg});
    return files_.back().path;
  }

  std::string ClaimSections(const std::string& paper, bool on_its_page) {
    std::string text;
    for (const ClaimResult& claim : results_.claims) {
      if (claim.paper != paper) continue;
      ClaimPlots plots;
      if (!IsBrief(claim, on_its_page)) {
        for (const Plot& plot : PlotsOf(claim)) plots.simulated.push_back(AddPlot(claim.id, plot));
      }
      for (const Figure& figure : SolverFigures(claim))
        plots.solved.push_back(AddPlot(claim.id, figure));
      text += fmt::format("{} {}{}\n\n{}", claim.control_of.empty() ? "###" : "####",
                          site_.Anchor(claim.id), MarkdownText(claim.id),
                          ClaimSection(claim, site_.Claim(claim.control_of), plots, on_its_page));
    }
    return text;
  }

  std::string FigureSections(const std::string& paper) {
    std::string text;
    for (const FigureResult& figure : results_.figures) {
      if (figure.paper != paper) continue;
      const std::string plot =
          figure.not_run_reason.empty() ? AddPlot(figure.id, PlotOf(figure)) : "";
      text += fmt::format("### {}{}\n\n{}", site_.Anchor(figure.id), MarkdownText(figure.title),
                          FigureSection(figure, plot));
    }
    return text;
  }

  [[nodiscard]] File Page(const PaperResult& paper, const std::string& claims,
                          const std::string& figures) const {
    std::string text = fmt::format(
        "{}\n# {}\n\n{}Checked by ratecheck at the {} budget. Every line below follows from this "
        "run's verdicts, which "
        "speak for the measured range only. [All verdicts, and how to read them]({}).\n\n{}",
        kIndexMarker, MarkdownText(paper.title),
        paper.citation ? MarkdownText(*paper.citation) + "\n\n" : "", MarkdownText(results_.budget),
        kIndexName, PaperOverview(paper, results_, site_));
    if (!figures.empty()) text += "## Figures\n\n" + figures;
    if (!claims.empty()) text += "## Claims\n\n" + claims;
    text.pop_back();
    return {site_.Page(paper.title), text};
  }

  const Results& results_;
  SiteMap site_;
  std::vector<File> files_;
};

}  // namespace

std::vector<File> RenderReport(const Results& results) { return Renderer(results).Render(); }

}  // namespace ratecheck::reports
