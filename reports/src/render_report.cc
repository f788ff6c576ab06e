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
    if (!results_.claims.empty()) {
      const auto left_out = std::ranges::count_if(
          results_.claims, [](const ClaimResult& claim) { return !claim.verdict; });
      index +=
          fmt::format("**{}**{}\n\n", Tally(results_),
                      left_out == 0 ? "" : fmt::format(" Left out of this run: {}.", left_out));
    }
    std::vector<File> pages;
    std::vector<GalleryEntry> gallery;
    std::string sections;
    for (const std::string& title : PaperTitles()) {
      const auto* paper = FindIn(results_.papers, title, &PaperResult::title);
      const ClaimResult* lead =
          paper == nullptr ? nullptr : FindIn(results_.claims, title, &ClaimResult::paper);
      const std::size_t first_plot = files_.size();
      const std::string claims = ClaimSections(title, lead);
      const std::size_t first_figure = files_.size();
      const std::string figures = FigureSections(title, lead);
      if (paper == nullptr) {
        const char* untitled = claims.empty() ? "Figures" : "Claims";
        sections += fmt::format("## {}\n\n{}{}", title.empty() ? untitled : MarkdownText(title),
                                claims, figures);
        continue;
      }
      // A figure is made to be looked at, so one of those comes before a claim's plot.
      const std::size_t shown = files_.size() > first_figure ? first_figure : first_plot;
      gallery.push_back({paper, shown < files_.size() ? files_[shown].path : ""});
      pages.push_back(Page(gallery.back(), lead, claims, figures));
    }
    if (pages.empty()) {
      index += Verdicts("", kIndexName, [](const ClaimResult&) { return true; });
    } else {
      index += Verdicts("Not as expected", kIndexName, [](const ClaimResult& claim) {
        return claim.verdict && !claim.as_expected();
      });
      index += Gallery(gallery, results_, site_);
      index += Verdicts("Other verdicts", kIndexName, [&](const ClaimResult& claim) {
        return site_.Page(claim.paper) == kIndexName;
      });
      index += "## How to read this report\n\n";
    }
    if (!results_.claims.empty()) index += HowToRead();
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

  // Empty if no claim is selected.
  template <typename Selects>
  [[nodiscard]] std::string Verdicts(const std::string& heading, std::string_view page,
                                     Selects selects) const {
    std::vector<ClaimResult> claims;
    std::ranges::copy_if(results_.claims, std::back_inserter(claims), selects);
    if (claims.empty()) return "";
    return (heading.empty() ? "" : fmt::format("## {}\n\n", heading)) +
           VerdictTable(claims, site_, std::string(page));
  }

  std::string AddPlot(const std::string& id, const Plot& plot) {
    const std::string svg = ToSvg(plot);
    files_.push_back({PlotPath(id, svg), svg});
    return files_.back().path;
  }

  std::string ClaimSections(const std::string& paper, const ClaimResult* lead) {
    std::string text;
    for (const ClaimResult& claim : results_.claims) {
      if (claim.paper != paper) continue;
      ClaimPlots plots;
      if (!IsBrief(claim, lead != nullptr)) {
        for (const Plot& plot : PlotsOf(claim)) plots.simulated.push_back(AddPlot(claim.id, plot));
      }
      for (const Figure& figure : SolverFigures(claim))
        plots.solved.push_back(AddPlot(claim.id, figure));
      text += fmt::format("{} {}{}\n\n{}", claim.control_of.empty() ? "###" : "####",
                          site_.Anchor(claim.id), MarkdownText(claim.id),
                          ClaimSection(claim, site_.Claim(claim.control_of), plots, lead));
    }
    return text;
  }

  std::string FigureSections(const std::string& paper, const ClaimResult* lead) {
    std::string text;
    for (const FigureResult& figure : results_.figures) {
      if (figure.paper != paper) continue;
      const std::string plot =
          figure.not_run_reason.empty() ? AddPlot(figure.id, PlotOf(figure)) : "";
      text += fmt::format("### {}{}\n\n{}", site_.Anchor(figure.id), MarkdownText(figure.title),
                          FigureSection(figure, plot, lead));
    }
    return text;
  }

  [[nodiscard]] File Page(const GalleryEntry& entry, const ClaimResult* lead,
                          const std::string& claims, const std::string& figures) const {
    const PaperResult& paper = *entry.paper;
    std::string text = fmt::format("{}\n# {}\n\n", kIndexMarker, MarkdownText(paper.title));
    if (paper.citation) text += MarkdownText(*paper.citation) + "\n\n";
    text += MarkdownParagraph("Statement read in", MarkdownText(paper.read_in.value_or("")));
    text += MarkdownParagraph("In short", MarkdownText(paper.summary.value_or("")));
    if (!entry.plot.empty()) text += fmt::format("![The main picture]({})\n\n", entry.plot);
    if (lead != nullptr && !lead->algorithm.empty()) {
      text += fmt::format(
          "## The algorithm\n\n{}{} That is the setting of {}, and each claim gives its own.\n\n",
          AlgorithmBlock(lead->algorithm),
          SettingSentence(lead->experiment, BesideAlgorithm(lead->setting, *lead)),
          site_.Link("the first claim", lead->id, site_.Page(paper.title)));
    }
    text += fmt::format(
        "Checked by ratecheck at the {} budget. Every line below follows from this run's verdicts, "
        "which speak for the measured range only. [The first page]({}) says how to read them.\n\n",
        MarkdownText(results_.budget), kIndexName);
    text += PaperOverview(paper, results_, site_);
    text += Verdicts("Verdicts", site_.Page(paper.title),
                     [&](const ClaimResult& claim) { return claim.paper == paper.title; });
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
