#include "ratecheck/tables/json_sheets.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

using Json = nlohmann::ordered_json;

class Flattener final : public nlohmann::json_sax<Json> {
 public:
  Flattener(JsonSheets& sheets, const std::string& name) : sheets_(sheets), name_(name) {}

  // `line` is 0 for a whole document.
  void Parse(std::string_view text, std::size_t line) {
    line_ = line;
    path_.clear();
    if (line > 0) path_.push_back({"", line - 1, true});
    floor_ = path_.size();
    Json::sax_parse(text, this, Json::input_format_t::json, true, true);
  }

  // In a record's list, a null is told from the list's end.
  bool null() override {
    const bool is_nested = std::ranges::count(path_, true, &Step::in_array) > 1;
    return Value(is_nested && path_.back().in_array ? "null" : "");
  }
  bool boolean(bool value) override { return Value(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return Value(fmt::format_int(value).c_str()); }
  bool number_unsigned(std::uint64_t n) override { return Value(fmt::format_int(n).c_str()); }
  bool number_float(double /*value*/, const std::string& text) override { return Value(text); }
  bool string(std::string& text) override { return Value(Trim(text)); }
  bool binary(binary_t& /*never in text*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return Open(false); }
  bool start_array(std::size_t /*size*/) override { return Open(true); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(std::string& key) override {
    path_.back().key = key;
    return true;
  }
  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    RejectData(Where(),
               "it is not valid JSON: {:.250}. From Python use json.dumps, and save a printed "
               "array as CSV",
               error.what());
  }

 private:
  struct Step {
    std::string key;
    std::size_t index;
    bool in_array;

    [[nodiscard]] bool is_index() const {
      return in_array || (!key.empty() && key.find_first_not_of("0123456789") == kNone);
    }
  };

  [[nodiscard]] std::string Where() const {
    return line_ > 0 ? fmt::format("{}:{}", name_, line_) : name_;
  }

  bool Open(bool array) {
    if (path_.size() - floor_ >= kDeepestJson)
      RejectData(Where(), "it is nested deeper than the limit of {} levels", kDeepestJson);
    path_.push_back({"", 0, array});
    return true;
  }

  bool Close() {
    path_.pop_back();
    return Advance();
  }

  bool Advance() {
    if (!path_.empty()) ++path_.back().index;
    return true;
  }

  void Join(std::size_t first, std::size_t end, std::string& joined) const {
    constexpr std::size_t kLongestPath = 1000;
    joined.clear();
    for (std::size_t k = first; k < end; ++k) {
      if (k > first) joined += '.';
      joined += path_[k].in_array ? std::to_string(path_[k].index + 1) : path_[k].key;
    }
    if (joined.size() > kLongestPath)
      RejectData(Where(), "a key is longer than the limit of {} bytes", kLongestPath);
  }

  bool Value(std::string_view text) {
    const auto at =
        static_cast<std::size_t>(std::ranges::find_if(path_, &Step::is_index) - path_.begin());
    if (at == path_.size()) return Advance();
    const bool in_list = at + 1 == path_.size() && at > 0;
    Join(0, in_list ? at - 1 : at, sheet_path_);
    Join(in_list ? at - 1 : at + 1, in_list ? at : path_.size(), column_name_);
    Sheet& sheet = sheets_.by_path[sheet_path_];
    auto row = static_cast<std::uint32_t>(path_[at].index);
    if (!path_[at].in_array) {
      auto& rows = rows_by_key_[&sheet];
      const auto [keyed, is_new] =
          rows.emplace(path_[at].key, static_cast<std::uint32_t>(rows.size()));
      row = keyed->second;
      if (is_new) Add(sheet, "key", row, path_[at].key);
    }
    Add(sheet, column_name_, row, text);
    return Advance();
  }

  void Add(Sheet& sheet, const std::string& column, std::uint32_t row, std::string_view text) {
    const std::size_t known = sheet.columns.size();
    sheet.Add(sheet.ColumnFor(column), row, text);
    if (sheet.columns.size() > known && ++columns_ > kMostColumns) RejectTooWide(Where());
  }

  JsonSheets& sheets_;
  const std::string& name_;
  std::size_t line_ = 0;
  std::vector<Step> path_;
  std::size_t floor_ = 0;
  std::size_t columns_ = 0;
  std::map<const Sheet*, std::unordered_map<std::string, std::uint32_t>> rows_by_key_;
  std::string sheet_path_;
  std::string column_name_;
};

bool IsJsonLines(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("[{"), text.size()));
  const std::size_t end = text.find('\n');
  return end != kNone && text.find_first_of("[{", end) != kNone &&
         Json::accept(text.substr(0, end));
}

}  // namespace

std::string QuoteNonFinite(std::string text) {
  if (text.find("NaN") == kNone && text.find("Infinity") == kNone) return text;
  bool in_string = false;
  R"(\\.|"|\n|-?Infinity|NaN)"_re.ReplaceIn(text, [&](const Pattern::Groups& found) {
    in_string = in_string != (found[0] == "\"") && found[0] != "\n";
    return found[0].size() > 2 && !in_string ? fmt::format("\"{}\"", found[0])
                                             : std::string(found[0]);
  });
  return text;
}

JsonSheets FlattenJson(std::string text, const std::string& name) {
  text = QuoteNonFinite(std::move(text));
  JsonSheets sheets{{}, IsJsonLines(text), {}};
  Flattener flattener(sheets, name);
  if (!sheets.has_lines) {
    flattener.Parse(text, 0);
    return sheets;
  }
  // Unused room is never touched and so costs nothing, while growing would copy the whole text.
  sheets.by_path[""].text.reserve(text.size());
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const std::string_view content = Trim(line);
    if (line.size() == rest.size() && !content.empty() && !Json::accept(line)) {
      sheets.notes.push_back(
          fmt::format("A last row that is cut off was skipped: line {}.", number));
    } else if (!content.empty() && content[0] != '#' && !content.starts_with("//")) {
      flattener.Parse(line, number);
    }
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return sheets;
}

std::optional<std::string> JsonMember(std::string_view text, const std::string& name) {
  if (!text.starts_with('{')) return std::nullopt;
  const auto is_wanted = [&](int /*depth*/, Json::parse_event_t event, const Json& key) {
    return event != Json::parse_event_t::key || key == name;
  };
  const auto json = Json::parse(QuoteNonFinite(std::string(text)), is_wanted, false);
  const auto member = json.find(name);
  if (member == json.end()) return std::nullopt;
  if (member->is_number()) return fmt::format("{}", member->get<double>());
  return member->is_string() ? std::optional(member->get<std::string>()) : std::nullopt;
}

}  // namespace ratecheck::rates
