#include "layout.h"

#include <fmt/format.h>

#include <cstdint>

#include "markup.h"

namespace ratecheck::reports {
namespace {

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
