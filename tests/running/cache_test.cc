#include <gmock/gmock.h>

#include <sstream>

#include "claims/plans.h"
#include "ratecheck/running/runner.h"
#include "support/property.h"
#include "support/scratch.h"

namespace ratecheck::rates {
namespace {

using test::SetupOf;

TEST(Cache, AnyDamageLosesRunsAndNeverChangesOne) {
  const std::vector<Outcome> outcomes = {{1, 2}, {}, {3, -0.5}, {4, 1e-300}, {5, 6}, {7, 8}};
  test::ExpectProperty([&](const std::string& noise) {
    const test::Scratch folder;
    const Cache cache(folder.path());
    for (const std::size_t first : {4, 0, 2})
      cache.Store("key", first, std::span(outcomes).subspan(first, 2));
    const auto [file, sound] = *test::Snapshot(folder.path()).begin();
    std::string bytes = sound;
    bytes.replace(
        static_cast<std::size_t>(test::AnyBetween(0, 1) * static_cast<double>(bytes.size())),
        *rc::gen::inRange(0, 9), noise.substr(0, 8));
    folder.Write(file, bytes);
    const Cache::Found found = cache.Load("key", 0, 7);
    std::size_t kept = 0;
    for (std::size_t r = 0; r < outcomes.size(); ++r) {
      RC_ASSERT(!found.outcomes[r] || *found.outcomes[r] == outcomes[r]);
      kept += found.outcomes[r] ? 1 : 0;
    }
    RC_ASSERT(kept >= 2U && !found.outcomes[6]);
    RC_ASSERT(found.damaged == (bytes != sound));
  });
}

// Released caches have this layout. The checksum is XXH3 of all after it, seeded with that of the
// key.
TEST(Cache, ReadsFormatVersionOne) {
  std::vector<std::optional<Outcome>> outcomes(3);
  EXPECT_TRUE(ReadRecords(RATECHECK_SOURCE "/tests/running/cache/v1/key", "key", 3, outcomes));
  EXPECT_THAT(outcomes, testing::ElementsAre(Outcome{1.5, -2}, Outcome{}, std::nullopt));
}

TEST(Cache, NoTwoWritersShareAFile) {
  const test::Scratch folder;
  Cache(folder.path()).Store("key", 0, std::vector<Outcome>{{1}});
  Cache(folder.path()).Store("key", 1, std::vector<Outcome>{{2}});
  EXPECT_EQ(test::Snapshot(folder.path()).size(), 2);
  EXPECT_THAT(Cache(folder.path()).Load("key", 0, 2).outcomes,
              testing::ElementsAre(Outcome{1}, Outcome{2}));
}

class CachedRunner : public testing::Test {
 protected:
  std::size_t NewRuns(const rates::Setup& setup, std::size_t replicates, std::uint64_t seed = 1) {
    Runner runner({.seed = seed, .warnings = &warnings, .cache = Cache(folder.path())});
    Runner uncached({.seed = seed});
    for (Runner* each : {&runner, &uncached}) {
      each->Request(setup, replicates);
      each->Run("");
    }
    EXPECT_TRUE(std::ranges::equal(runner.OutcomesOf(setup, replicates),
                                   uncached.OutcomesOf(setup, replicates)));
    return runner.new_runs();
  }

  test::Scratch folder;
  std::ostringstream warnings;
};

TEST_F(CachedRunner, RerunsWhatTheSettingTheSeedOrTheEngineChanges) {
  const rates::Setup setup = SetupOf("linear", {"T=50"});
  EXPECT_EQ(NewRuns(setup, 5), 5);
  EXPECT_EQ(NewRuns(setup, 4), 0);
  EXPECT_EQ(NewRuns(setup, 12), 7);
  EXPECT_EQ(NewRuns(setup, 5, 2), 5);
  Experiment edited = test::Linear();
  edited.digest_of_data = [](const rates::Setup&) { return "other"; };
  const SourceSet others = AsSources({edited});
  EXPECT_EQ(NewRuns({others.experiments()[0], setup.parameters}, 5), 5);
  EXPECT_THAT(setup.source->Fingerprint(setup), testing::HasSubstr(EngineVersion()));
  EXPECT_EQ(NewRuns(SetupOf("linear", {"T=50", "sigma=1.0000001"}), 5), 5);
  EXPECT_EQ(NewRuns(SetupOf("linear", {"T=50"}, Method::kSolve), 1), 1);
  EXPECT_EQ(warnings.str(), "");
}

TEST_F(CachedRunner, RedoesADamagedEntryAndNoOther) {
  const rates::Setup setup = SetupOf("linear", {"T=50"});
  NewRuns(setup, 5);
  auto [name, bytes] = *test::Snapshot(folder.path()).begin();
  NewRuns(setup, 12);
  bytes[50] ^= 1;
  folder.Write(name, bytes);
  EXPECT_EQ(NewRuns(setup, 12), 5);
  EXPECT_THAT(warnings.str(), testing::HasSubstr("damaged"));
  EXPECT_EQ(NewRuns(setup, 12), 0);
}

TEST(CacheKey, EveryExperimentOnRealDataDependsOnItsContent) {
  const test::Scratch folder;
  folder.Write("a.csv", "1,2,0\n2,1,1\n3,5,0\n4,1,1\n");
  folder.Write("b.csv", "1,2,0\n2,1,1\n3,5,0\n4,2,1\n");
  for (const Source* experiment : test::Sources().experiments()) {
    if (experiment->FindKey("file") == nullptr) continue;
    const auto digest = [&](const char* file) {
      rates::Setup setup =
          SetupOf("rf-norms", {"data=file", "file=" + (folder.path() / file).string()});
      return experiment->Fingerprint(setup);
    };
    EXPECT_NE(digest("a.csv"), digest("b.csv")) << experiment->name;
  }
}

}  // namespace
}  // namespace ratecheck::rates
