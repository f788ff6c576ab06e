// A result file of airspeed velocity. Each benchmark is a list whose items result_columns names,
// and its results follow the Cartesian product of its parameters, with the last changing fastest.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/json_sheets.h"

namespace ratecheck::rates {
namespace {

using OrderedJson = nlohmann::ordered_json;

// A parameter is saved as Python prints it, so text is in quotes.
std::string CellOf(const OrderedJson& value) {
  if (!value.is_string()) return value.is_number() ? value.dump() : "";
  const std::string text = value;
  if (text == "NaN") return "";  // The benchmark skipped this setting.
  return text.size() > 1 && text[0] == '\'' ? text.substr(1, text.size() - 2) : text;
}

void AddBenchmark(const std::string& benchmark, const OrderedJson& items, Sheet& sheet) {
  const OrderedJson parameters = items.value("params", OrderedJson::array());
  const OrderedJson results = items.value("result", OrderedJson());
  const auto is_numeric = [](const OrderedJson& values) {
    return std::ranges::all_of(values, [](const OrderedJson& v) { return IsNumber(CellOf(v)); });
  };
  const auto size = std::ranges::find_if(parameters, is_numeric) - parameters.begin();
  // If the whole benchmark failed, one row says so.
  for (std::size_t k = 0; k < std::max<std::size_t>(results.size(), 1); ++k) {
    const auto row = static_cast<std::uint32_t>(sheet.rows);
    const auto add = [&](const std::string& column, const std::string& cell) {
      sheet.Add(sheet.ColumnFor(column), row, cell);
    };
    add("benchmark", benchmark);
    std::size_t rest = k;
    for (std::size_t p = parameters.size(); p-- > 0; rest /= parameters[p].size()) {
      const std::string value =
          CellOf(parameters[p].at(rest % std::max<std::size_t>(parameters[p].size(), 1)));
      add(fmt::format("param{}", p + 1), value);
      if (std::cmp_equal(p, size)) add("params", value);
    }
    const bool failed = results.empty() || results.at(k).is_null();
    add("result", failed ? fmt::format("{}no result", kFailedCell) : CellOf(results.at(k)));
    for (const auto& [column, values] : items.items()) {
      if (column.starts_with("stats_") && values.is_array() && k < values.size())
        add(column, CellOf(values[k]));
    }
  }
}

}  // namespace

std::optional<Table> ParseAsvResults(std::string_view text, const std::string& name) {
  if (text.find("\"result_columns\"") == kNone) return std::nullopt;
  const auto shallow = [](int depth, auto, const OrderedJson&) {
    return std::cmp_less(depth, kDeepestJson);
  };
  const auto json = OrderedJson::parse(QuoteNonFinite(std::string(text)), shallow, false);
  if (!json.contains("result_columns") || !json.contains("results")) return std::nullopt;
  Sheet sheet;
  try {
    for (const auto& [benchmark, list] : json["results"].items()) {
      OrderedJson items = OrderedJson::object();
      for (std::size_t k = 0; k < list.size(); ++k)
        items[json["result_columns"].at(k).get<std::string>()] = list.at(k);
      AddBenchmark(benchmark, items, sheet);
    }
  } catch (const OrderedJson::exception& error) {
    RejectData(name, "it is no sound result file of asv: {}", error.what());
  }
  Table table{.name = name, .columns = sheet.Names(), .has_lines = false};
  table.scan = ScanOf(std::move(sheet), 0, {}, name);
  return table;
}

}  // namespace ratecheck::rates
