// In the docs, a line <!-- from FILE --> promises that the next code block is part of that file.
#include <gmock/gmock.h>

#include <filesystem>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

const std::filesystem::path kSource = RATECHECK_SOURCE;

TEST(Docs, QuoteTheExamplesAsTheyAre) {
  std::vector<std::filesystem::path> pages = {kSource / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(kSource / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry);
  }
  const std::string marker = "<!-- from ";
  int quotes = 0;
  for (const std::filesystem::path& page : pages) {
    const std::string text = Contents(page);
    for (std::size_t at = text.find(marker); at != std::string::npos; at = text.find(marker, at)) {
      at += marker.size();
      const std::string file = text.substr(at, text.find(" -->", at) - at);
      const std::size_t start = text.find('\n', text.find("```", at)) + 1;
      EXPECT_THAT(Contents(page.parent_path() / file),
                  testing::HasSubstr(text.substr(start, text.find("```", start) - start)))
          << page << " quotes " << file;
      ++quotes;
    }
  }
  EXPECT_GE(quotes, 6);
}

TEST_F(Program, TheExampleClaimFileIsAsExpected) {
  const Outcome outcome =
      Ratecheck(fmt::format("verify '{}/docs/examples/claims.toml'", kSource.string()));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace ratecheck::test
