#include "ratecheck/sources/table_source.h"

#include <algorithm>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/table_curves.h"

namespace ratecheck::rates {
namespace {

// A key that may be repeated takes several values, joined by &&.
std::vector<std::string> ValuesIn(std::string_view text, bool repeatable) {
  std::vector<std::string> values;
  while (!text.empty()) {
    const std::size_t end = std::min(repeatable ? text.find("&&") : kNone, text.size());
    values.emplace_back(Trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 2, text.size()));
  }
  return values;
}

Vocabulary VocabularyOfTable(const std::string& size_column) {
  std::vector<Key> keys = {
      {size_column, "1", Domain::AtLeast(0), Role::kData, "the column of sizes"},
      {"file", "", Domain::Path(), Role::kData, "in place of the claim's"}};
  for (const TableKey& key : TableKeys()) {
    if ((key.traits & TableKey::kInClaimFiles) == 0) continue;
    // The ends of the range may be formulas. An empty text keeps the default.
    const bool is_size = key.name == "from" || key.name == "to";
    keys.push_back({key.name, "",
                    is_size ? Domain{.words = {""}, .also_numbers = true} : Domain::Text(),
                    Role::kData, key.meaning});
  }
  return {
      kTableExperiment,
      "A table of your own",
      keys,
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
    return Setting{"file", Join(files_, ", "), true};
  }

  bool is_recorded() const override { return true; }

  RecordedCurve Read(const Setup& setup, const std::string& quantity,
                     const Scales& scales) const override {
    CurveRequest request{
        .x = keys[0].name, .y = {quantity}, .wide = Wide::kSeeds, .scales = scales};
    for (const std::string& pattern :
         setup.Word("file").empty() ? files_ : std::vector{setup.Word("file")})
      Append(request.files, MatchingFiles(pattern));
    for (const TableKey& key : TableKeys()) {
      if ((key.traits & TableKey::kInClaimFiles) == 0) continue;
      for (const std::string& text : ValuesIn(ToText(setup.parameters.at(key.name)),
                                              (key.traits & TableKey::kRepeatable) != 0))
        key.read(text, Spelled({key.name}, Door::kClaimFile), request);
    }
    TableCurve read = ReadCurves(request).at(0);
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
