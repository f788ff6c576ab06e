// Each file under tests/released was written by the release that its folder is named for: the claim
// files by its `new`, and the baselines and caches by its `verify`. They are never regenerated.
#include <gmock/gmock.h>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

class Released : public Program {
 protected:
  static std::string Stored(const std::string& release, const std::string& source) {
    return fmt::format("{}/tests/released/{}/{}", RATECHECK_SOURCE, release, source);
  }

  static constexpr std::array kReleases = {"ec2e8a8", "531b0bb"};
};

TEST_F(Released, ClaimFilesHoldAndMatchTheirBaselines) {
  for (const char* release : kReleases) {
    for (const char* source : {"experiment", "command", "table"}) {
      const Outcome outcome = Shell(
          fmt::format("cp '{}'/* . && ratecheck verify claims.toml --out now && ratecheck compare "
                      "baseline.json.gz now && ratecheck report baseline.json.gz --out then",
                      Stored(release, source)));
      EXPECT_EQ(outcome.code, 0) << release << source << outcome.out << outcome.err;
      EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("not set")));
    }
  }
}

// A program's key covers the path of its folder, so the runs are found only where they were made.
TEST_F(Released, CachesGiveAProgramsRuns) {
  const std::filesystem::path place = "/tmp/ratecheck-released";
  if (std::filesystem::weakly_canonical(place) != place) GTEST_SKIP() << "/tmp is a link";
  for (const char* release : kReleases) {
    std::filesystem::remove_all(place);
    std::filesystem::copy(Stored(release, "program"), place,
                          std::filesystem::copy_options::recursive);
    const std::string verify =
        fmt::format("cd {} && ratecheck verify claims.toml --cache cache", place.string());
    const Outcome reused =
        Shell(verify + " --reuse && ratecheck compare baseline.json.gz ratecheck-report");
    EXPECT_EQ(reused.code, 0) << reused.out << reused.err;
    EXPECT_EQ(Contents(place / "calls.log"), "") << release;
    EXPECT_EQ(Shell(verify).code, 0);
    EXPECT_EQ(std::ranges::count(Contents(place / "calls.log"), '\n'), 16);
  }
  std::filesystem::remove_all(place);
}

TEST_F(Released, NamesThatAreNowKeysStayAFilesOwn) {
  const std::string file = RATECHECK_SOURCE "/../shared/cases/own_names.toml";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "there is no " << file;
  EXPECT_EQ(Ratecheck(fmt::format("verify '{}' --no-report", file)).code, 0);
}

}  // namespace
}  // namespace ratecheck::test
