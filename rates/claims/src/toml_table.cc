#include "toml_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <sstream>
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

// toml++ recurses once for each part of a dotted key, and sets no limit of its own.
constexpr std::size_t kLongestLine = 4000;

std::string FileAndLine(const toml::source_region& source) {
  return source.path ? fmt::format("{}:{}", *source.path, std::max(source.begin.line, 1U)) : "";
}

std::string JoinWords(const std::string& text) {
  std::istringstream words(text);
  std::string joined;
  for (std::string word; words >> word;) joined += joined.empty() ? word : ' ' + word;
  return joined;
}

Entry ToEntry(const toml::node& node, std::string_view key) {
  const std::string where = FileAndLine(node.source());
  if (const auto* text = node.as_string()) return {JoinWords(text->get()), where};
  if (const auto* integer = node.as_integer()) return {fmt::format("{}", integer->get()), where};
  const auto* real = node.as_floating_point();
  if (real == nullptr || !std::isfinite(real->get())) {
    Reject(where, "{} must be a finite number, or a word or formula in quotes", key);
  }
  return {fmt::format("{}", real->get()), where};
}

// In double quotes TOML reads LaTeX's \beta, \frac and \tau as control characters.
bool HasLatexEscape(const std::string& text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool indents = i == 0 || text[i - 1] == '\n' || text[i - 1] == '\t';
    if (text[i] == '\b' || text[i] == '\f' || (text[i] == '\t' && !indents)) return true;
  }
  return false;
}

std::string Write(const toml::node& node) {
  std::vector<std::string> parts;
  if (const toml::table* table = node.as_table()) {
    const TomlTable keyed(*table);
    for (const std::string& key : keyed.Keys())
      parts.push_back(fmt::format("{} = {}", TomlKey(key), keyed.Written(key)));
    return fmt::format("{{ {} }}", Join(parts, ", "));
  }
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) parts.push_back(Write(item));
    return node.is_array_of_tables() ? fmt::format("[\n  {},\n]", Join(parts, ",\n  "))
                                     : fmt::format("[{}]", Join(parts, ", "));
  }
  if (const auto* text = node.as_string()) return TomlText(text->get());
  if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  return ToEntry(node, "").text;
}

void CheckPlainText(std::string_view text, const std::string& file_name) {
  if (text.find('\0') != std::string_view::npos) {
    Reject(file_name, "it is UTF-16 or not text at all; save it as UTF-8, as TOML requires");
  }
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    if (length > kLongestLine) {
      Reject(fmt::format("{}:{}", file_name, line), "the line is longer than {} bytes; break it",
             kLongestLine);
    }
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

}  // namespace

std::string TomlText(const std::string& text) {
  std::ostringstream written;
  written << toml::toml_formatter(toml::value(text), toml::format_flags::allow_multi_line_strings |
                                                         toml::format_flags::allow_unicode_strings);
  return written.str();
}

std::string TomlKey(const std::string& key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return std::ranges::all_of(key, is_bare) ? key : TomlText(key);
}

toml::table ParseToml(std::string_view text, const std::string& file_name) {
  CheckPlainText(text, file_name);
  try {
    return toml::parse(text, file_name);
  } catch (const toml::parse_error& error) {
    Reject(FileAndLine(error.source()),
           "not valid TOML at column {}: {}. Put a formula in quotes, and text with backslashes in "
           "single quotes",
           error.source().begin.column, error.description());
  }
}

void TomlTable::AllowOnly(const std::vector<std::string>& keys, std::string_view kind) const {
  for (const std::string& key : Keys()) {
    if (!Contains(keys, key)) Reject(Where(key), "{}", Unknown(kind, key, keys));
  }
}

std::vector<std::string> TomlTable::Keys() const {
  std::vector<std::string> keys;
  for (const auto& item : *table_) keys.emplace_back(item.first.str());
  std::ranges::sort(keys, [&](const std::string& a, const std::string& b) {
    return Node(a).source().begin < Node(b).source().begin;
  });
  return keys;
}

std::string TomlTable::Written(std::string_view key) const { return Write(Node(key)); }

std::string TomlTable::Where() const { return FileAndLine(table_->source()); }

std::string TomlTable::Where(std::string_view key) const { return FileAndLine(Node(key).source()); }

const toml::node& TomlTable::Node(std::string_view key) const {
  const toml::node* node = table_->get(key);
  if (node == nullptr) Reject(Where(), "this table lacks the key '{}'; add it", key);
  return *node;
}

std::string TomlTable::Text(std::string_view key) const {
  const auto* text = Node(key).as_string();
  if (text == nullptr) Reject(Where(key), "{} must be text in quotes", key);
  if (HasLatexEscape(text->get()))
    Reject(Where(key), "{} has a control character; put text with backslashes in single quotes",
           key);
  std::string words = JoinWords(text->get());
  if (words.empty()) Reject(Where(key), "{} must not be empty", key);
  return words;
}

std::string TomlTable::TextOr(std::string_view key, const std::string& default_value) const {
  return Has(key) ? Text(key) : default_value;
}

bool TomlTable::FlagOr(std::string_view key, bool default_value) const {
  if (!Has(key)) return default_value;
  const auto* flag = Node(key).as_boolean();
  if (flag == nullptr) Reject(Where(key), "{} must be true or false, without quotes", key);
  return flag->get();
}

double TomlTable::Positive(std::string_view key) const {
  const Entry entry = NumberOrText(key);
  const std::optional<double> number = ParseNumber(entry.text);
  if (!number || *number <= 0)
    Reject(entry.where, "{} is '{}', but must be a positive number", key, entry.text);
  return *number;
}

std::uint64_t TomlTable::Count(std::string_view key, std::uint64_t least,
                               std::uint64_t most) const {
  return ParseCount(fmt::format("{}: {}", Where(key), key), NumberOrText(key).text, least, most);
}

bool TomlTable::IsInfinite(std::string_view key) const {
  return Node(key).value_exact<double>() == HUGE_VAL;
}

Entry TomlTable::NumberOrText(std::string_view key) const { return ToEntry(Node(key), key); }

std::vector<Entry> TomlTable::List(std::string_view key) const {
  if (!Has(key)) return {};
  const toml::array* array = Node(key).as_array();
  if (array == nullptr) return {NumberOrText(key)};
  return Mapped(*array, [&](const toml::node& node) {
    return ToEntry(node, fmt::format("each item of {}", key));
  });
}

std::vector<std::string> TomlTable::Strings(std::string_view key) const {
  std::vector<std::string> texts;
  for (const Entry& entry : List(key)) {
    const toml::node& node =
        Node(key).is_array() ? (*Node(key).as_array())[texts.size()] : Node(key);
    texts.push_back(node.is_string() ? node.as_string()->get() : entry.text);
    if (texts.back().find('\0') != std::string::npos)
      Reject(entry.where, "{} has a NUL character; remove it", key);
  }
  return texts;
}

TomlTable TomlTable::Table(std::string_view key) const {
  static const toml::table empty;
  if (!Has(key)) return TomlTable(empty);
  const toml::table* table = Node(key).as_table();
  if (table == nullptr) Reject(Where(key), "{0} must be a table, as in {0} = {{ name = 1 }}", key);
  return TomlTable(*table);
}

std::vector<TomlTable> TomlTable::Tables(std::string_view key) const {
  if (!Has(key)) return {};
  if (!Node(key).is_array_of_tables()) {
    Reject(Where(key), "{} must be a list of tables; write its heading in double brackets", key);
  }
  std::vector<TomlTable> tables;
  for (const toml::node& node : *Node(key).as_array()) tables.emplace_back(*node.as_table());
  return tables;
}

}  // namespace ratecheck::rates
