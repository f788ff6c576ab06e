#include <gmock/gmock.h>

#include <cstdint>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

TEST(Input, CountsMeanWhatTheySay) {
  EXPECT_EQ(ParseCount("n", "010", 0, 100), 10);
  EXPECT_EQ(ParseCount("n", "1e2", 0, 100), 100);
  EXPECT_EQ(ParseCount("n", "18446744073709551615", 0, UINT64_MAX), UINT64_MAX);
  for (const char* text : {"-1", "1.5", "", "nan", "1e30", "0x10", "7 runs"}) {
    EXPECT_THROW(ParseCount("n", text, 0, UINT64_MAX), InputError) << text;
  }
}

TEST(Input, PatternsFindGroupsAndReplaceEveryMatch) {
  EXPECT_THAT(R"(^(\w+)=(\d+)?$)"_re.Find("a b\nn=\n"), testing::ElementsAre("n=", "n", ""));
  EXPECT_FALSE(R"(\An=)"_re.IsIn("a b\nn=\n"));
  std::string text = "1x2 30x4";
  R"((\d+)x(\d+))"_re.ReplaceIn(text, "$2x$1");
  EXPECT_EQ(text, "2x1 4x30");
  // What a function returns is taken as it is.
  "x"_re.ReplaceIn(text, [](const Pattern::Groups&) { return "$0"; });
  EXPECT_EQ(text, "2$01 4$030");
  EXPECT_TRUE(R"(\Aa*b)"_re.IsIn(std::string(10'000'000, 'a') + 'b'));
}

TEST(Input, ListsSplitOnlyOutsideBrackets) {
  EXPECT_THAT(ParseAssignments({"M=min(T, 8), 16"})[0].values,
              testing::ElementsAre("min(T, 8)", "16"));
}

TEST(Input, ReadsTheEncodingThatIsNamedAndGuessesNone) {
  using namespace std::string_literals;
  struct Saved {
    std::string encoding;
    std::string bytes;
    std::string text;
  };
  for (const Saved& saved : {Saved{"latin-1", "n\n\xb5s", "n\nµs"},
                             {"cp1252", "n\n\x80", "n\n€"},
                             {"cp1251", "n\n\xf8\xe0\xe3", "n\nшаг"},
                             {"shift_jis", "n\n\x8c\xeb\x8d\xb7", "n\n誤差"},
                             {"utf-16", "\xfe\xff\0n\0\n\0\xb5"s, "n\nµ"},
                             {"utf-16-le", "n\0\n\0s\0"s, "n\ns"}}) {
    EXPECT_EQ(ToUtf8(saved.bytes, saved.encoding, "t.csv"), saved.text);
    EXPECT_EQ(ToUtf8(saved.text, kUtf8, "t.csv"), saved.text);
    EXPECT_THAT([&] { ToUtf8(saved.bytes, kUtf8, "t.csv"); },
                testing::ThrowsMessage<BadData>(
                    testing::ContainsRegex("^t.csv:[12]: .*not text in utf-8.*--encoding")));
  }
  for (const char* unknown : {"", "klingon"}) EXPECT_THROW(ToUtf8("a", unknown, "t.csv"), BadData);
}

TEST(Input, AnErrorHasItsOptionsAsEachDoorWritesThem) {
  const InputError error("a.csv", "a --where b; mend it",
                         {{"seed_column", "my run"}, {"from"}, {"limit", "0"}});
  EXPECT_STREQ(error.what(),
               "a.csv: a --where b; mend it (--seed-column 'my run', or --from, or --limit 0)");
  EXPECT_EQ(error.In(Door::kPython),
            R"(a.csv: a --where b; mend it (seed_column="my run", or from_, or limit=0))");
  EXPECT_EQ(
      error.In(Door::kClaimFile),
      R"(a.csv: a --where b; mend it (parameters.seed_column = "my run", or parameters.from, or limit = 0))");
}

}  // namespace
}  // namespace ratecheck::rates
