#include "ratecheck/sources/table_source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/table_curves.h"

namespace ratecheck::rates {
namespace {

std::vector<std::string> Conditions(std::string_view text) {
  std::vector<std::string> conditions;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find("&&"), text.size());
    conditions.emplace_back(Trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 2, text.size()));
  }
  return conditions;
}

Vocabulary VocabularyOfTable(const std::string& size_column) {
  const auto key = [](const char* name, const char* default_value, Domain domain,
                      const char* meaning) {
    return Key{name, default_value, std::move(domain), Role::kData, meaning, kFormat2};
  };
  return {
      kTableExperiment,
      "A table of your own",
      {{size_column, "1", Domain::AtLeast(0), Role::kData, "the column of sizes"},
       key("file", "", Domain::Path(), "in place of the claim's"),
       key("where", "", Domain::Text(), "conditions on the rows, joined by &&"),
       key("from", "0", {}, "the least size"),
       key("to", "1e308", {}, "the greatest size"),
       key("seed_column", "", Domain::Text(), "tells the runs apart"),
       key("stderr_column", "", Domain::Text(), "the standard error of each value"),
       key("repeats", "auto", Domain::OneOf({"auto", "last", "replicates"}),
           "what rows of one size are"),
       key("decimal", "auto", Domain::OneOf({"auto", "point", "comma"}), "the decimal mark")},
      {},
      {{"x", "the size", [size_column](const Setup& setup) { return setup.Number(size_column); }}}};
}

class TableSource final : public Source {
 public:
  TableSource(std::vector<std::string> files, const std::string& size_column,
              const std::vector<std::string>& columns)
      : Source(VocabularyOfTable(size_column)), files_(std::move(files)) {
    for (const std::string& column : columns) quantities.push_back({column, "a column"});
  }

  std::string Identity() const override {
    return fmt::format("table\n{}\n{}\n{}", ShellCommand(files_), keys[0].name,
                       ShellCommand(Names(quantities)));
  }

  std::optional<Setting> Origin() const override {
    return Setting{"file", fmt::to_string(fmt::join(files_, ", ")), true};
  }

  bool is_recorded() const override { return true; }

  RecordedCurve Read(const Setup& setup, const std::string& quantity,
                     const Scales& scales) const override {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    std::vector<std::string> files;
    for (const std::string& pattern :
         setup.Word("file").empty() ? files_ : std::vector{setup.Word("file")})
      std::ranges::copy(MatchingFiles(pattern), std::back_inserter(files));
    TableCurve read =
        ReadCurves({.files = files,
                    .x = keys[0].name,
                    .y = {quantity},
                    .seed_column = setup.Word("seed_column"),
                    .stderr_column = setup.Word("stderr_column"),
                    .conditions = Conditions(setup.Word("where")),
                    .from = setup.Number("from") == 0 ? -kInfinity : setup.Number("from"),
                    .to = setup.Number("to") == 1e308 ? kInfinity : setup.Number("to"),
                    .repeats = ParseRepeats(setup.Word("repeats"), ""),
                    .wide = Wide::kSeeds,
                    .decimal = ParseDecimal(setup.Word("decimal"), ""),
                    .values = {scales.of_one_sign, scales.of_quantile},
                    .even = scales.even,
                    .option = {.of_claim_file = true}})
            .at(0);
    return {std::move(read.curve), std::move(read.notes)};
  }

 private:
  std::vector<std::string> files_;
};

}  // namespace

std::unique_ptr<Source> MakeTableSource(const std::vector<std::string>& files,
                                        const std::string& size_column,
                                        const std::vector<std::string>& quantities,
                                        const std::string& where) {
  auto table = std::make_unique<TableSource>(files, size_column, quantities);
  if (std::ranges::count(table->keys, size_column, &Key::name) > 1)
    Reject(where, "'{}' is also a parameter's name; sweep that column by its number", size_column);
  return table;
}

}  // namespace ratecheck::rates
