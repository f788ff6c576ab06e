#include <gmock/gmock.h>

#include "ratecheck/input/digest.h"
#include "ratecheck/running/runner.h"
#include "ratecheck/sources/program_source.h"
#include "support/scratch.h"

namespace ratecheck::rates {
namespace {

// The key is spelled out as the release of format v1 made it, with a script that no command names.
TEST(Cache, FindsAProgramsRunsUnderTheirReleasedKey) {
  namespace fs = std::filesystem;
  const test::Scratch folder;
  const std::string script = "#!/bin/sh\necho 0.5\n";
  folder.Write("run", script);
  folder.Write("helper.py", "pass");
  fs::permissions(folder.path() / "run", fs::perms::owner_all);
  const std::string base = fs::canonical(folder.path());
  const std::string files =
      Digest(fmt::format("{0}\n{0}/././run {1}\n{0}/./run {1}\n{0}/helper.py {2}", base,
                         Digest(script), Digest("pass")));
  const std::string key =
      Digest(fmt::format("\n./run '{{n}}' '{{seed}}'\nerror\n\nfalse\n{}\nfalse\n1\nn=10", files));
  Cache(folder.path() / "cache").Store(key, 0, std::vector<Outcome>{{0.5}, {7}, {0.5}});
  fs::create_directory(folder.path() / "cache/v1");
  fs::rename(*fs::directory_iterator(folder.path() / "cache/v2" / key),
             folder.path() / "cache/v1" / key);

  const auto source = MakeProgramSource({.arguments = {"./run", "{n}", "{seed}"},
                                         .folder = folder.path(),
                                         .keys = {{"n", "1", {}, Role::kData, ""}},
                                         .quantities = {"error"},
                                         .names_of_size = {"n"}});
  const rates::Setup setup{source.get(), {{"n", 10.0}}};
  Runner runner({.cache = Cache(folder.path() / "cache"), .reuse = true});
  runner.Request(setup, 3);
  runner.Run("");
  EXPECT_EQ(runner.OutcomesOf(setup, 3)[1], Outcome{7});
}

}  // namespace
}  // namespace ratecheck::rates
