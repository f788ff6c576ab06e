#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "ratecheck/input/errors.h"
#include "ratecheck/verify/judge.h"
#include "support/property.h"
#include "tables/curves_of_text.h"

namespace ratecheck::rates {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

const std::string kClean = "n,err\n10,0.5\n100,0.25\n1000,0.125\n";

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
TEST(Table, ReadsTheSameHoweverItWasSaved) {
  for (
      const std::string& text : std::vector<std::string>{
          kClean,
          "\xef\xbb\xbfn;err\r\n10;0,5\r\n100;0,25\r\n1.000;0,125\r\n;\r\n",
          "Fehler für n\rn\terr\r10\t0.5\r100\t0.25\r1,000\t0.125\r",
          "sep=,\nResults,\nseed,42\n\nN,ERR\n-,m\n1000,.125\n10,5e-1\n100,+0.25\nTotal,0.875\n",
          "n,err\n10,\"0,5\"\n# a note\nn,err\n100,\"0,25\"\n50,\nerr,n\n\"0,125\",1000",
          "# n err\n1.0D+01 5.0D-01 # coarse\n100 2.5d-1\n1.0E3 0.125\nDone in 3 s\n",
          "# n, err\n10 0,5\n100 0,25\n1000 0,125\n2000\n",
          "Some text.\n\n| **n** | `err` |\n|--:|:-:|\n| 10 | 1/2 |\n| 100 | 2^-2 |\n| 1 000 | "
          "12.5% |\n\nMore.\n",
          "n | err\n--- | ---\n10 | 0.5\n100 | 0.25\n1000 | 0.125\n",
          "      n    err\n0    10  0.500\n1   100  0.250\n2  1000  0.125\n",
          "\"n\" \"err\"\n\"1\" 10 0.5\n\"2\" 100 0.25\n\"3\" 1000 0.125\n",
          "n      other        err\n10 9.0    - 0.5      -\n100 8.0 1.0 0.25  0.30\n1000 7.0 1.0 "
          "0.125 0.30\n",
          "   n  wall time    err\n  10               0.5\n 100        2.0   0.25\n 500        "
          "3.0\n1000        4.0  0.125\n",
          "colour,n,err,note\n#faebdd,10,0.5,\"two\nlines\"\n#123456,100,0.25,5\" "
          "disk\n#ffffff,1000,0.125,\"a \"\"b\"\", c\"\n",
          "n,err,\n10,0.5,\n100,0.25,\n1000,0.125,\n200",
          "# n err time\n10,0.5,1\n100,0.25,1\n1000,0.125,1\n",
          "\\begin{tabular}{rr}\n\\toprule\n$n$ & err \\\\ \\hline\n$10^{1}$ & $5 \\times 10^{-1}$ "
          "\\\\\n100 & 0.25 \\\\\n1000 & 0.125 \\\\\n\\end{tabular}\n",
          "kind    err  other\nn                 \n5              7.0\n10    0.500    7.0\n100   "
          "0.250\n1000  0.125    7.0\n",
          "      count    err  25%\nn                      \n10        3  0.500  0.1\n100       3  "
          "0.250  0.1\n1000      3  0.125  0.1\n",
          "n     err    note\n10    0.5\n50    -      ok\n100   0.25\nn     err    note\n1000  "
          "0.125  ok\n",
          "n,err\n10,500 ms\n100,250000us\n1000,0.125 s\n",
          "n     err\n10    500 ms\n100   0.25 s\n1000  125 ms\n",
          "\x1b[1mn\x1b[0m err\n10 \x1b[31;1m0.5\x1b[0m\n100 0.25\n1000 0.125\x1b[K\n",
          "┏━━━━┳━━━━━┓\n┃ n  ┃ err ┃\n┡━━━━╇━━━━━┩\n│ 10 │ 0.5 │\n│ 100│ "
          "0.25│\n│1000│0.125│\n└────┴─────┘\n",
          "shape: (3, 2)\n│ n ┆ err │\n│ --- ┆ --- │\n│ i64 ┆ f64 │\n╞═╪═╡\n│ 10 ┆ 0.5 │\n│ 100 ┆ "
          "0.25 │\n│ 1000 ┆ 0.125 │\n",
          "        err\nn          \n10    0.500\n100   0.250\n1000  0.125\n",
          R"([{"n": 10, "err": 0.5}, {"err": "0.25", "n": 100}, {"n": 1e3, "err": 0.125, "x": NaN}])",
          "```json\n{\"n\": [10, 100, 500, 1000], \"err\": [0.5, 0.25, null, 0.125]}\n```\n",
          R"({"n": {"0": 10, "1": 100, "2": 1000}, "err": {"2": 0.125, "0": 0.5, "1": 0.25}})",
          R"({"columns": ["n", "err"], "data": [[10, 0.5], [100, 0.25], [1000, 0.125]]})",
          R"([["n", "err"], [10, 0.5], [100, 0.25], [1000, 0.125]])",
          R"({"big": [1, 2, 3, 4, 5, 6, 7, 8], "log": [{"n": 10, "m": {"err": 0.5}}, {"n": 100, "m": {"err": 0.25}}, {"n": 1000, "m": {"err": 0.125}}]})",
          "{\"n\": 10, \"err\": 0.5}\n\n{\"n\": 100, \"err\": 0.25}\n{\"n\": 100}\n{\"n\": 1000, "
          "\"err\": 0.125}\n{\"n\": 20"}) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(Means(Curves(text)[0]), kPoints));
  }
  EXPECT_EQ(Means(Curves("10 0.5\n100 0.25\n1000 0.125", {.x = "1", .y = {"2"}})[0]), kPoints);
  EXPECT_EQ(Means(Curves("[[1.7e9, 10, 0.5], [1.7e9, 100, 0.25], [1.7e9, 1000, 0.125]]",
                         {.x = "step", .y = {"value"}})[0]),
            kPoints);
  EXPECT_EQ(Means(Curves("| n | e |\n|-|-|\n| 10 | 0.5 |\n| 100 | 0.25 |\n| 1000 | 0.125 |",
                         {.x = "1", .y = {"2"}})[0]),
            kPoints);
  EXPECT_THAT(Means(Curves("n err\n1 0.25-100\n")[0]), ElementsAre(Pair(1, 0.25e-100)));
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Table, NamesEachFaultWithItsPlace) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"n,err\n1,0.5\n2,nan\n", "t:3: err is nan"},
           {"n,err\n1,0.5\n2,1e999\n", "t:3: err is inf"},
           {"n,err\n1,0.5\n2,0\n", "t:3: err is 0 at n = 2"},
           {"n,err\n1,1\n1,1.1\n1,1\n2,-3\n2,-3.1\n2,-3\n", "the mean of err is"},
           {"n,err\n0,0.5\n2,1\n", "t:2: n is 0"},
           {"n,err\n1,0.5\n2,#DIV/0!\n", "t:3: err is '#DIV/0!'"},
           {"n,err\n1,0.5\n2x,0.2\n", "t:3: n is '2x'"},
           {"n,err\n1,0.5\nabout 2,0.2\n", "t:3: n is 'about 2'"},
           {"n,err\n1,0.5\nh,other\n2,0.2\n", "a file of its own"},
           {"n,err\n1,0,5\n2,0,25\n", "t:2: this row has 3 cells"},
           {"n;err\n1;1,234\n2;2,345\n", "--decimal comma"},
           {"n other err\n1 2 3\n2 0.5\n3 4 5\n", "t:3: this row has 2 cells"},
           {"n err\n1 2.5 3\n20 4 5.5\n", "unclear which they belong to"},
           {"n err\n1 10 0.1\n2 20 0.2\n", "unclear which they belong to"},
           {"n;err\n500;50\n1.250;100\n", "t:3: '1.250' could be 1250 or 1.25"},
           {"n,err,err\n1,2,3\n", "both named 'err'"},
           {"n,errr\n1,2\n", "did you mean 'errr'?"},
           {"1,2\n3,4\n", "no header; give a number from 1 to 2"},
           {"n,err\n1,\n", "no row has a number for both"},
           {"\n\n", "it is empty"},
           {"PK\x03\x04", "export the table as CSV"},
           {R"([{"n": 1, "err": 2}, {"n": 2, "err": NaN}])", "t, record 2: err is nan"},
           {"{\"n\": 1}\n{\"n\" 2}\n{\"n\": 3}\n", "t:2: it is not valid JSON"},
           {R"({"n": 1})", "no list of records"},
           {"[{'n': 1, 'err': 2}]", "use json.dumps"},
           {"[[10.   0.8]\n [20.   0.4]]", "a printed array"},
           {"     n  err\n0    1  0.5\n..  ..  ...\n99  99  0.1\n", "left out in printing"},
           {"n,err\n1,2 km\n2,3 mm\n3,4\n", "t:2: err is '2 km'"},
           {"n a rate err rate2\n8 0.5  0.31\n16 0.25 1.9 0.08 1.9\n32 0.125 1.9 0.02 1.9\n",
            "t:2: this row has 3 cells"},
           {"n err\n10 5\n100 4\n1 000 3\n", "as in 1 000"},
           {"err\n0.5\n0.25\n", "(--x '@row')"},
           {"Benchmark     Time             CPU   Iterations\nBM_A/8   1 ns   1 ns   9\n",
            "--benchmark_format=json"},
           {"n,err\n1," + std::string(kLongestTableLine, '1'), "t:2: the line is longer"},
           {"n" + std::string(kMostColumns, ',') + "err\n1,2", "limit of 100000 columns"},
           {std::string(100'000, '['), "nested deeper than the limit of 64"}}) {
    const std::string content = text;
    EXPECT_THAT([&] { Curves(content); }, ThrowsMessage<BadData>(HasSubstr(message)))
        << text.substr(0, 80);
  }
}

TEST(Table, ARestartKeepsTheLaterValueAndACounterMayStartAtZero) {
  const TableCurve read =
      Curves("step,err\n0,9\n10,0.5\n100,7\n100,0.25\n1000,0.125\n", {.x = "step"})[0];
  EXPECT_EQ(Means(read), kPoints);
  EXPECT_FALSE(read.curve.has_runs());
  EXPECT_THAT(read.notes, Contains(HasSubstr("restart")));
  EXPECT_THAT(read.notes, Contains(HasSubstr("step = 0")));
}

TEST(Table, WhatARestartOrAFailureLeavesAtTheEndIsNoted) {
  const auto notes = [](const std::string& rows) { return Curves("n,err\n" + rows)[0].notes; };
  EXPECT_THAT(notes("1,1\n2,1\n3,1\n4,1\n2,2\n3,2\n"), Contains(HasSubstr("got only to n = 3")));
  EXPECT_THAT(notes("1,1\n2,1\n3,1\n2,2\n3,2\n4,2\n"), ElementsAre(HasSubstr("later row")));
  EXPECT_THAT(notes("1,1\n2,1\n4,\n8,\n"),
              Contains(HasSubstr("no value beyond n = 2, though its rows go on to 8")));
  EXPECT_THAT(notes("0.4,1\n0.2,1\n0.1,\n"), Contains(HasSubstr("no value beyond n = 0.2")));
  EXPECT_THAT(notes("10,\n100,1\n200,1\n210,\n"), ElementsAre(HasSubstr("Empty cells")));
}

TEST(Table, AHeaderMayHaveSeveralLines) {
  for (const char* text : {",time,time,err,err\n,mean,sem,mean,sem\nn,,,,\n10,9,1,0.5,0.1\n100,9,1,"
                           "0.25,0.1\n1000,9,1,0.125,0.1\n",
                           "{} & time & & err & \\\\\n{} & mean & sem & mean & sem \\\\\nn & & & & "
                           "\\\\\n\\midrule\n10 & 9 & 1 & 0.5 & 0.1 \\\\\n100 & 9 & 1 & 0.25 & 0.1 "
                           "\\\\\n1000 & 9 & 1 & 0.125 & 0.1 \\\\\n",
                           "Results\n;time;;err;\nn;mean;sem;mean;sem\n10;9;1;0,5;0,1\n100;9;1;0,"
                           "25;0,1\n1000;9;1;0,125;0,1\n",
                           "     time        err     \n     mean sem   mean  sem\nn\n10      9   1 "
                           " 0.500  0.1\n100     9   1  0.250  0.1\n1000    9   1  0.125  0.1\n"}) {
    SCOPED_TRACE(text);
    const TableCurve read = Curves(text, {.y = {"err.mean"}, .stderr_column = "err.sem"})[0];
    EXPECT_EQ(Means(read), kPoints);
    EXPECT_EQ(read.curve.points()[0].estimate.standard_error, 0.1);
  }
}

TEST(Table, RowsMayBeTheirOwnSizes) {
  for (const char* text :
       {"err\n0.5\n0.25\n0.125\n", "err\n0,5\n0,25\n0,125\n",
        "err: 0.5\nval_err: 9\nerr: 0.25\nval_err: 9\nerr: 0.125\n",
        R"({"err": [0.5, 0.25, 0.125]})", "start\nerr: 0.5\nerr: 0.25\nsaved\nerr: 0.125\n"}) {
    EXPECT_THAT(Means(Curves(text, {.x = "@row"})[0]),
                ElementsAre(Pair(1, 0.5), Pair(2, 0.25), Pair(3, 0.125)))
        << text;
  }
  for (const char* text : {"1.5\n0.25\n", "1,5\n0,25\n", "0\n1.5\n0.25\n"}) {
    EXPECT_THAT(Means(Curves(text, {.x = "@row", .y = {"1"}})[0]),
                ElementsAre(Pair(1, 1.5), Pair(2, 0.25)))
        << text;
  }
  EXPECT_THAT(Means(Curves("seed,err\n1,2\n1,1\n2,4\n2,3\n", {.x = "@row"})[0]),
              ElementsAre(Pair(1, 3), Pair(2, 2)));
  const std::string settings = "lr,err\n1,9\n1,8\n1,7\n2,6\n2,5\n2,4\n";
  EXPECT_THAT(Curves(settings, {.x = "@row"})[0].notes, ElementsAre(HasSubstr("different lr")));
  EXPECT_THAT(Means(Curves(settings, {.x = "@row", .groups = {"lr"}})[1]),
              ElementsAre(Pair(1, 6), Pair(2, 5), Pair(3, 4)));
}

TEST(Table, APrintedIndexRepeatsItsLabels) {
  for (const char* text : {"          err\nn    m       \n10   a  9.000\n     b  0.500\n100  a  "
                           "9.000\n     b  0.250\n1000 a  9.000\n     b  0.125\n",
                           "          err\nm n          \na 10    9.000\n  100   9.000\n  1000  "
                           "9.000\nb 10    0.500\n  100   0.250\n  1000  0.125\n"}) {
    EXPECT_EQ(Means(Curves(text, {.groups = {"m"}}).at(1)), kPoints) << text;
    EXPECT_EQ(Means(Curves(text, {.conditions = {"m=b"}})[0]), kPoints) << text;
  }
}

TEST(Table, EveryListWithTheWantedNamesIsRead) {
  const std::string text =
      R"({"a": {"n": [10, 100, 1000], "err": [9, 8, 7]}, "b": [{"err": 0.5, "n": 10}, {"n": 100, "err": 0.25}, {"n": 1000, "err": 0.125}]})";
  EXPECT_THAT([&] { Curves(text); }, ThrowsMessage<BadData>(HasSubstr("--group path")));
  EXPECT_EQ(Means(Curves(text, {.conditions = {"path=b"}})[0]), kPoints);
}

TEST(Table, NamedRowsUnderSizesAreNoSeeds) {
  const std::string text = "m,10,100,1000\na,9,8,7\nb,0.5,0.25,0.125\n";
  EXPECT_THAT([&] { Curves(text, {.x = "@header"}); },
              ThrowsMessage<BadData>(HasSubstr("--group m")));
  EXPECT_THAT([] { Curves("100,500,1x\n3.5,2,1\n", {.x = "@header"}); },
              ThrowsMessage<BadData>(HasSubstr("'1x' is no number")));
  EXPECT_EQ(Means(Curves(text, {.x = "@header", .groups = {"m"}}).at(1)), kPoints);
  EXPECT_EQ(Curves(text, {.x = "@header", .seed_column = "m"})[0].curve.points()[0].replicates(),
            2);
}

TEST(Table, EveryLayoutOfReplicatesGivesTheSameEstimates) {
  for (const auto& [text, request] : std::vector<std::pair<std::string, CurveRequest>>{
           {"n,err\n1,1\n2,2\n1,2\n2,4\n1,3\n2,6\n", {}},
           {"n,seed,err\n1,7,1\n2,7,2\n1,8,2\n2,8,4\n2,9,6\n1,9,3\n", {}},
           {"n,who,err\n1,a,1\n2,a,2\n1,b,2\n2,b,4\n2,c,6\n1,c,3\n", {.seed_column = "who"}},
           {"n,seed_1,seed_2,seed_3\n1,1,2,3\n2,2,4,6\n", {.y = {"seed*"}}},
           {"n,a - err,a - err__MIN,b - err,c - err\n1,1,0,2,3\n2,2,0,4,6\n",
            {.wide = Wide::kSeeds}},
           {"seed,1,2\ns7,1,2\ns8,2,4\ns9,3,6\nmean,2,4\nstd,1,2\n", {.x = "@header"}},
           {"fold,1,2,mean\n7,1,2,1.5\n8,2,4,3\n9,3,6,4.5\n", {.x = "@header"}},
           {"run,1,2\n7,1,2\n8,2,4\n9,3,6\n", {.x = "@header"}},
           {R"([{"n": 1, "err": [1, 2, 3]}, {"n": 2, "err": [2, 4, 6]}])",
            {.y = {"err.*"}, .wide = Wide::kSeeds}},
           {"n,err,se\n1,2,0.57735\n2,4,1.1547\n", {.stderr_column = "se"}}}) {
    const std::vector<TableCurve> curves = Curves(text, request);
    ASSERT_EQ(curves.size(), 1) << text;
    EXPECT_THAT(Means(curves[0]), ElementsAre(Pair(1, 2), Pair(2, 4))) << text;
    EXPECT_NEAR(curves[0].curve.points()[1].estimate.standard_error, 2 / std::sqrt(3), 1e-4)
        << text;
  }
}

TEST(Table, CurvesThatShareTheirSizesAreNeverAveragedInSilence) {
  const std::string text =
      "n,a<=b,err\n10,x,0.5\n100,x,0.25\n1000,x,0.125\n10,y,5\n100,y,4\n1000,y,3\n";
  EXPECT_THAT([&] { Curves(text); }, ThrowsMessage<BadData>(HasSubstr("--group 'a<=b'")));
  EXPECT_EQ(Means(Curves(text, {.conditions = {"a<=b=x"}})[0]), kPoints);
  EXPECT_EQ(Means(Curves(text, {.conditions = {"err<1", "n >= 10", "a<=b !~ y*"}})[0]), kPoints);
  EXPECT_THAT(Means(Curves(text, {.groups = {"2"}, .from = 11, .to = 100})[1]),
              ElementsAre(Pair(100, 4)));
  EXPECT_THAT([&] { Curves(text, {.conditions = {"a<=b=z"}}); },
              ThrowsMessage<BadData>(HasSubstr("such as 'x', 'y'")));
  EXPECT_THAT([&] { Curves("n,err\n1,1\n1,2\n1,3\n2,1\n2,2\n2,3\n3,1\n"); },
              ThrowsMessage<BadData>(HasSubstr("--repeats")));
}

TEST(Table, CurvesThatShareNoSizeAreNoted) {
  EXPECT_THAT(Curves("n,m,err\n1,a,1\n2,a,1\n3,a,1\n4,b,1\n5,b,1\n6,b,1\n")[0].notes,
              ElementsAre(HasSubstr("different m")));
}

TEST(Table, GoogleBenchmarksSummariesAndUnitsAreResolved) {
  const std::string text =
      "Run on (4 X 2900 MHz CPU s)\nLoad Average: 2.91, 1.40, 0.77\n"
      "name,iterations,real_time,cpu_time,time_unit\n"
      "\"BM_A/10\",9,0.5,1,us\n\"BM_A/10_stddev\",9,7,1,us\n\"BM_A/100\",9,250,1,ns\n"
      "\"BM_A/1000/threads:2\",9,0.125,1,us\n\"BM_A_BigO\",,3,3,N\n\"BM_B/10\",9,8,1,us\n";
  EXPECT_EQ(Means(Curves(text, {.x = "arg", .y = {"real_time"}, .conditions = {"family=BM_A"}})[0]),
            kPoints);
}

TEST(Table, BinsKeepThePowerOfALongNoisyLog) {
  std::mt19937_64 bits(1);
  std::string exact = "n,err\n";
  std::string noisy = exact;
  for (int n = 1; n <= 20'000; ++n) {
    exact += fmt::format("{},{}\n", n, std::pow(n, -2.0));
    noisy += fmt::format("{},{}\n", n,
                         std::pow(n, -0.5) * (0.8 + static_cast<double>(bits() % 4001) / 1e4));
  }
  const Curve binned = Curves(exact)[0].curve;
  EXPECT_LE(binned.points().size(), 20);
  for (const Point& point : binned.points())
    EXPECT_NEAR(point.estimate.mean * point.size * point.size, 1, 1e-3);
  EXPECT_NEAR(FitSlope(Curves(noisy)[0].curve)->slope, -0.5, 0.01);
}

TEST(Table, AnyNumbersSurviveAnyDialectAndOrder) {
  test::ExpectProperty([] {
    const std::string separator = *rc::gen::element<std::string>(",", ";", "\t", " ", " | ", "   ");
    const bool comma = separator != "," && *rc::gen::arbitrary<bool>();
    const std::string end = *rc::gen::element<std::string>("\n", "\r\n", "\r", "\n\n");
    Points points(*rc::gen::inRange(1, 30));
    std::vector<std::string> rows;
    for (auto& [x, y] : points) {
      x = static_cast<double>(rows.size()) + test::AnyBetween(0.1, 1);
      y = std::exp(test::AnyBetween(-200, 200));
      rows.push_back(fmt::format("{:.17e}{}{:.17e}{}", x, separator, y, end));
      if (comma) std::ranges::replace(rows.back(), '.', ',');
    }
    std::ranges::shuffle(rows, std::mt19937(*rc::gen::arbitrary<unsigned>()));
    std::string text = *rc::gen::element<std::string>("", "# note", "My 2 runs, err by n") + end;
    text += fmt::format("n{}err{}", separator, end);
    for (const std::string& row : rows) text += row;
    RC_ASSERT(Means(Curves(text)[0]) == points);
  });
}

}  // namespace
}  // namespace ratecheck::rates
