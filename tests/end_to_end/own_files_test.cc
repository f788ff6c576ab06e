// What a command may write over, and what it leaves behind when it fails.
#include <gmock/gmock.h>

#include "end_to_end/own_program.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

const std::string kFitErrors = "fit errors.csv --x h --y error --order 2 ";

class OwnFiles : public OwnProgram {
 protected:
  void SetUp() override {
    OwnProgram::SetUp();
    folder.Write("errors.csv", "\nh,error\n0.2,3.595e-3\n0.1,9.001e-4\n0.05,2.251e-4\n");
  }

  void ExpectRefusal(const std::string& arguments, const std::string& message) const {
    const auto before = Snapshot(folder.path());
    const Outcome outcome = Ratecheck(arguments);
    EXPECT_EQ(outcome.code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(Snapshot(folder.path()), before) << arguments;
  }
};

TEST_F(OwnFiles, AnInputIsNeverWrittenUnderAnyName) {
  ASSERT_EQ(Shell("ln -s errors.csv link.csv && ln errors.csv hard.csv && ratecheck " + kFitErrors +
                  "--plot ours.csv")
                .code,
            0);
  for (const char* name : {"errors.csv", "./errors.csv", "link.csv", "hard.csv"})
    ExpectRefusal(kFitErrors + "--plot " + name, "is an input");
  for (const char* input : {"ours.csv", "<ours.csv"}) {
    ExpectRefusal(
        fmt::format("fit {} --x x --y y --where 'panel=error' --repeats last --plot ours.csv",
                    input),
        "is an input");
  }
}

TEST_F(OwnFiles, AFileOfTheUsersIsNeverReplaced) {
  ASSERT_EQ(Shell("ratecheck " + kFitErrors +
                  "--out base --plots figures && mkdir a && ratecheck measure linear T=10 --json "
                  ">a/results.json && for f in figures/*.svg p.svg p.csv j.xml s.md; do echo mine "
                  ">$f; done")
                .code,
            0);
  for (const char* flags : {"--plot p.svg", "--plot p.csv", "--junit j.xml", "--out a"})
    ExpectRefusal(std::string("verify my.toml ") + flags, "would be overwritten");
  ExpectRefusal(kFitErrors + "--plots figures --junit new.xml", "would be overwritten");
  ExpectRefusal("compare base base --markdown s.md", "would be overwritten");
  ExpectRefusal("compare base base --markdown base/index.md", "would be overwritten");
}

TEST_F(OwnFiles, ItsOwnFilesAreReplacedThroughLinks) {
  const Outcome outcome = Shell(fmt::format(
      "touch empty.svg && ln -s target.svg link.svg && for i in 1 2; do ratecheck {} --plot "
      "link.svg "
      "--plot empty.svg --plots all --junit j.xml --out r && ratecheck compare r r --markdown s.md "
      "|| exit 1; done && test -L link.svg && cmp target.svg empty.svg",
      kFitErrors));
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST_F(OwnFiles, ResultsThatAreReadStayAsTheyAre) {
  ASSERT_EQ(Shell("ratecheck verify my.toml --shard 1/1 --out r && echo >>r/results.json").code, 0);
  const std::string results = Contents(folder.path() / "r/results.json");
  EXPECT_EQ(Ratecheck("report r --out r").code, 0);
  EXPECT_EQ(Contents(folder.path() / "r/results.json"), results);
  ExpectRefusal("merge r --out r", "is an input");
  EXPECT_EQ(Ratecheck("merge r --out whole").code, 0);
}

TEST_F(OwnFiles, NoEarlierVerdictPassesForThatOfAFailedCommand) {
  const std::string outputs = " --junit j.xml --out now";
  for (const char* failing : {"verify absent.toml", "verify my.toml --seed x", "verify --typo",
                              "verify my.toml --seed 1 --seed 2", "fit absent.csv --x 1 --y 2",
                              "merge absent", "report absent"}) {
    ASSERT_EQ(Ratecheck(kFitErrors + outputs).code, 0);
    ASSERT_EQ(Ratecheck("compare now now --markdown s.md").code, 0);
    const auto report = Snapshot(folder.path() / "now");
    EXPECT_EQ(Ratecheck(failing + outputs).code, 2) << failing;
    EXPECT_THAT(Ratecheck("compare now now --markdown s.md").err, HasSubstr("is outdated"));
    EXPECT_EQ(Shell("test -e j.xml || test -e s.md").code, 1) << failing;
    EXPECT_EQ(Snapshot(folder.path() / "now"), report);
  }
}

}  // namespace
}  // namespace ratecheck::test
