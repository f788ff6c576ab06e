#include "site_map.h"

#include <fmt/format.h>

#include <set>

#include <cstdint>
#include "markup.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::reports {
namespace {

// No slug has two hyphens in a row.
std::string UniqueSlug(const std::string& text, std::set<std::string>& taken) {
  std::string slug = Slug(text);
  if (taken.contains(slug)) slug += fmt::format("--{}", taken.size());
  taken.insert(slug);
  return slug;
}

constexpr std::size_t kHashDigits = 12;

// FNV-1a. Unlike std::hash it gives the same names in every build.
std::uint64_t Hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

std::string Ending(std::string_view svg) {
  return fmt::format(".{:0{}x}.svg", Hash(svg) >> (64 - 4 * kHashDigits), kHashDigits);
}

}  // namespace

SiteMap::SiteMap(const Results& results) : results_(results) {
  std::set<std::string> pages;
  for (const PaperResult& paper : results.papers)
    pages_.emplace(paper.title, PagePath(UniqueSlug(paper.page, pages)));
  std::set<std::string> anchors;
  for (const ClaimResult& claim : results.claims)
    places_[claim.id] = {Page(claim.paper), UniqueSlug(claim.id, anchors)};
  for (const FigureResult& figure : results.figures)
    places_[figure.id] = {Page(figure.paper), UniqueSlug(figure.id, anchors)};
}

std::string SiteMap::Page(const std::string& paper) const {
  const auto page = pages_.find(paper);
  return page == pages_.end() ? std::string(kIndexName) : page->second;
}

std::string SiteMap::Anchor(const std::string& id) const {
  return fmt::format(R"(<a name="{}"></a>)", places_.at(id).anchor);
}

std::string SiteMap::Link(const std::string& text, const std::string& id,
                          const std::string& from_page) const {
  const auto place = places_.find(id);
  if (place == places_.end()) return text;
  const auto& [page, anchor] = place->second;
  return fmt::format("[{}]({}#{})", text, page == from_page ? "" : page, anchor);
}

const ClaimResult* SiteMap::Claim(const std::string& id) const {
  return FindIn(results_.claims, id, &ClaimResult::id);
}

std::string PlotPath(std::string_view claim_id, std::string_view svg) {
  return fmt::format("{}/{}{}", kPlotFolder, Slug(claim_id), Ending(svg));
}

std::string PagePath(std::string_view slug) { return fmt::format("paper-{}.md", slug); }

bool IsPageName(std::string_view file_name) {
  return file_name.starts_with("paper-") && file_name.ends_with(".md");
}

bool IsPlotPathOf(std::string_view path, std::string_view svg) {
  return path.ends_with(Ending(svg));
}

}  // namespace ratecheck::reports
