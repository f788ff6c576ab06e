#include <gmock/gmock.h>
#include <zlib.h>

#include <tuple>

#include "data_sets.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string Idx(const std::vector<std::uint32_t>& shape, const std::string& values) {
  std::string bytes = {0, 0, 8, static_cast<char>(shape.size())};
  for (const std::uint32_t size : shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(size >> shift);
  }
  return bytes + values;
}

const std::string kImages = Idx({4, 1, 2}, "\x01\x03\xff\x01\x05\x05\x02\x09");
const std::string kLabels = Idx({4}, "\x03\x07\x01\x03");

class Data : public testing::Test {
 protected:
  // Each in a file of its own, since a source is read only once.
  std::string Saved(const std::string& content) {
    const std::string name = std::to_string(++files_);
    folder.Write(name, content);
    return folder.path() / name;
  }

  std::string Gzipped(const std::string& content) {
    const std::string path = Saved("");
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, content.data(), static_cast<unsigned>(content.size()));
    gzclose(file);
    return test::Contents(path);
  }

  test::Scratch folder;

 private:
  int files_ = 0;
};

TEST_F(Data, ImagesAreStandardizedAndLabelledByClass) {
  folder.Write("t10k-images-idx3-ubyte.gz", Gzipped(kImages));
  folder.Write("t10k-labels-idx1-ubyte", kLabels);
  const auto examples = LoadExamples({.file = ImagesIn(folder.path()), .classes = "3,7"});
  EXPECT_THAT(examples->labels, ElementsAre(1, -1, 1));
  EXPECT_THAT(examples->inputs,
              testing::Pointwise(testing::FloatEq(), {-1.0F, 1.0F, 1.0F, -1.0F, -1.0F, 1.0F}));
}

TEST_F(Data, EachFaultOfAnImageFileIsNamed) {
  const std::string packed = Gzipped(kImages);
  std::string corrupt = packed;
  corrupt[packed.size() - 6] ^= 1;
  for (const auto& [images, labels, message] :
       std::vector<std::tuple<std::string, std::string, std::string>>{
           {kImages.substr(0, 20), kLabels,
            "truncated: its header promises 8 values and it holds 4"},
           {kImages.substr(0, 9), kLabels, "truncated within its header"},
           {kImages + "x", kLabels, "too long"},
           {packed.substr(0, packed.size() - 3), kLabels, "the gzip stream ends early"},
           {corrupt, kLabels, "gzip stream is damaged"},
           {kLabels, kImages, "are the files swapped?"},
           {kImages, kImages, "images where labels are wanted"},
           {kImages, Idx({3}, "\x03\x07\x01"), "3 labels for the 4 images"},
           {Idx({~0U, ~0U, ~0U}, "x"), kLabels, "above the limit of 256 MiB"},
           {Idx({0, 28, 28}, ""), kLabels, "no values at all"},
           {test::Replaced(kImages, "\x08", "\x0d"), kLabels, "only unsigned bytes"},
           {"<html>Not found</html>", kLabels, "no IDX file"},
           {"", kLabels, "it is empty"},
           {kImages, Idx({4}, "\x03\x02\x01\x03"), "no example has the class 7"}}) {
    const DataSource source{Saved(images), Saved(labels), "", "3,7"};
    EXPECT_THAT([&] { LoadExamples(source); }, ThrowsMessage<BadData>(HasSubstr(message)));
  }
}

TEST_F(Data, AClassWithTooFewImagesIsNamed) {
  const DataSource source{Saved(kImages), Saved(kLabels), "", "3,7"};
  EXPECT_THAT([&] { CheckEnough(source, *LoadExamples(source), 2); },
              ThrowsMessage<BadData>(HasSubstr("class 7 has 1 examples, too few")));
}

TEST_F(Data, ASmallFileThatUnpacksToTooMuchIsRefused) {
  const std::string member = Gzipped(std::string(1 << 20, '0'));
  std::string bomb;
  for (int i = 0; i < 300; ++i) bomb += member;
  EXPECT_THAT([&] { ReadDataFile(Saved(bomb)); },
              ThrowsMessage<BadData>(HasSubstr("limit of 256 MiB")));
}

TEST_F(Data, ATableGivesStandardizedColumnsAndItsChosenLabels) {
  const auto examples =
      LoadExamples({.file = Saved("a,y,b\n10,0,5\n30,1,5\n"), .label_column = "y"});
  EXPECT_THAT(examples->labels, ElementsAre(-1, 1));
  EXPECT_THAT(examples->inputs, testing::Pointwise(testing::FloatEq(), {-1.0F, 0.0F, 1.0F, 0.0F}));
}

TEST(NumberTable, ReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"1.5,2\n-3,4e1", "x,y\n1.5,2\n-3,40\n", "\xef\xbb\xbfx;y\r\n1,5;2\r\n-3;40\r\n;\r\n",
        "# a note\n\n 1.5  +2 \r-3 40", "\"a;b\",\"y\"\n\"1.5\", \"2\"\n-3,40",
        ",x,y\n0,1.5,2\n1,-3,40\n", ",0,1\n0,1.5,2\n1,-3,40\n", "sep=,\nx,y,\n1.5,2,\n−3,40,",
        "x\ty\n1.5\t2\n-3\t40"}) {
    const NumberTable table = ParseNumberTable(text, "t.csv");
    EXPECT_EQ(table.columns, 2) << text;
    EXPECT_THAT(table.values, ElementsAre(1.5, 2, -3, 40)) << text;
  }
}

TEST(NumberTable, NamesTheLineOfAFault) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"x,y\n1,2\n3", "t.csv:3: this row has 1 cells"},
           {"1,2\n3,nan", "t.csv:2: cell 2 is 'nan'"},
           {"1,NA\n3,4", "t.csv:1: cell 2 is 'NA'"},
           {"x,y\n1,\n", "t.csv:2: cell 2 is ''"},
           {"x,y\n#N/A,1", "t.csv:2: cell 1 is '#N/A'"},
           {"x,y\n", "no row of numbers"},
           {std::string("1,2\n\0", 5), "not text in utf-8"}}) {
    const std::string content = text;
    EXPECT_THAT([&] { ParseNumberTable(content, "t.csv"); },
                ThrowsMessage<BadData>(HasSubstr(message)));
  }
}

TEST(DataReaders, AnyDamageGivesAWholeResultOrAnError) {
  test::ExpectProperty([](const std::string& noise) {
    const auto damaged = [&](std::string text) {
      return text.replace(
          static_cast<std::size_t>(test::AnyBetween(0, 1) * static_cast<double>(text.size())),
          *rc::gen::inRange(0, 3), noise.substr(0, 2));
    };
    try {
      if (*rc::gen::arbitrary<bool>()) {
        const NumberTable table = ParseNumberTable(damaged("x,y\n1,2\n3,4\n"), "file");
        RC_ASSERT(table.columns > 0U && table.values.size() % table.columns == 0U);
      } else {
        const std::string content = damaged(kImages);
        const IdxArray array = ParseIdx(content, "file");
        RC_ASSERT(array.values.size() % array.shape.at(0) == 0U);
      }
    } catch (const BadData& error) {
      RC_ASSERT(std::string(error.what()).starts_with("file"));
    }
  });
}

}  // namespace
}  // namespace ratecheck::rates
