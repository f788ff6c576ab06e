// What a reader sees first: the gallery of papers, and tables of verdicts.
#include <fmt/format.h>

#include <algorithm>

#include "markup.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/lists.h"
#include "sections.h"

namespace ratecheck::reports {
namespace {

// A control listed under its claim needs only the part of its id that is its own.
std::string ShortName(const ClaimResult& claim, const std::vector<ClaimResult>& listed) {
  const std::string prefix = claim.control_of + '/';
  if (!Contains(listed, claim.control_of, &ClaimResult::id) || !claim.id.starts_with(prefix))
    return claim.id;
  return "↳ " + claim.id.substr(prefix.size());
}

Row GalleryRow(const GalleryEntry& entry, const Results& results, const SiteMap& site) {
  const PaperResult& paper = *entry.paper;
  const std::string page = site.Page(paper.title);
  std::string line = fmt::format("**[{}]({})**", MarkdownText(paper.title), page);
  if (paper.summary) line += "<br>" + MarkdownText(*paper.summary);
  if (const std::string outcomes = Outcomes(paper.title, results, "**"); !outcomes.empty())
    line += fmt::format("<br>{}.", outcomes);
  if (entry.plot.empty()) return {"", line};
  return {
      fmt::format(R"(<a href="{}"><img src="{}" width="360" alt="A plot"></a>)", page, entry.plot),
      line};
}

}  // namespace

std::string VerdictTable(const std::vector<ClaimResult>& claims, const SiteMap& site,
                         const std::string& from) {
  std::vector<Row> rows = {{"Claim", "Verdict", "Expected", "Predicted", "Measured"}};
  for (const ClaimResult& claim : claims) {
    std::string verdict = VerdictCell(claim);
    verdict.replace(verdict.find(' '), 1, "&nbsp;");
    rows.push_back({site.Link(MarkdownText(ShortName(claim, claims)), claim.id, from), verdict,
                    std::string(ToString(claim.expected)), MarkdownText(Predicted(claim)),
                    MarkdownText(Measured(claim)) + (claim.cache ? "<br>" + kFromTheCache : "") +
                        (claim.solver ? "<br>solver: " + MarkdownText(Solved(claim)) : "")});
  }
  return MarkdownTable(rows) + '\n';
}

std::string Gallery(std::vector<GalleryEntry> entries, const Results& results,
                    const SiteMap& site) {
  const auto topic_of = [](const GalleryEntry& entry) { return entry.paper->topic.value_or(""); };
  std::ranges::stable_sort(entries, {}, topic_of);
  std::string text;
  std::vector<std::string> links;
  for (auto entry = entries.begin(); entry != entries.end();) {
    const std::string topic = topic_of(*entry);
    std::vector<Row> rows = {{"Picture", "Result"}};
    for (; entry != entries.end() && topic_of(*entry) == topic; ++entry)
      rows.push_back(GalleryRow(*entry, results, site));
    if (!topic.empty()) {
      const std::string anchor = fmt::format("topic--{}", links.size() + 1);
      links.push_back(fmt::format("[{}](#{})", MarkdownText(topic), anchor));
      text += fmt::format("### <a name=\"{}\"></a>{}\n\n", anchor, MarkdownText(topic));
    }
    text += MarkdownTable(rows) + '\n';
  }
  return "## Gallery\n\n" +
         MarkdownParagraph("Topics", links.size() > 1 ? Join(links, " · ") : "") + text;
}

}  // namespace ratecheck::reports
