// A TOML table read strictly. toml++ alone lets a wrong type or a misspelt key pass in silence.
#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/predictions/entry.h"

namespace ratecheck::rates {

// Everything here throws InputError with the file and line. Reading a key that is absent is an
// error, except where a function says otherwise.
toml::table ParseToml(std::string_view text, const std::string& file_name);

// In TOML's own notation.
std::string TomlText(const std::string& text);
std::string TomlKey(const std::string& key);

class TomlTable {
 public:
  explicit TomlTable(const toml::table& table) : table_(&table) {}

  void AllowOnly(const std::vector<std::string>& keys, std::string_view kind = "key") const;

  [[nodiscard]] bool Has(std::string_view key) const { return table_->contains(key); }
  [[nodiscard]] bool HasTable(std::string_view key) const { return (*table_)[key].is_table(); }
  [[nodiscard]] bool IsText(std::string_view key) const { return (*table_)[key].is_string(); }
  [[nodiscard]] bool IsList(std::string_view key) const { return (*table_)[key].is_array(); }
  [[nodiscard]] bool IsFalse(std::string_view key) const {
    return (*table_)[key].value_exact<bool>() == false;
  }
  // A value in TOML's own notation, with tables on one line.
  [[nodiscard]] std::string Written(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> Keys() const;  // In the order written.
  [[nodiscard]] std::string Where() const;
  [[nodiscard]] std::string Where(std::string_view key) const;

  // Runs of white space, line breaks included, become one space.
  [[nodiscard]] std::string Text(std::string_view key) const;
  [[nodiscard]] std::string TextOr(std::string_view key, const std::string& default_value) const;
  [[nodiscard]] bool FlagOr(std::string_view key, bool default_value) const;
  [[nodiscard]] double Positive(std::string_view key) const;
  [[nodiscard]] std::uint64_t Count(std::string_view key, std::uint64_t least,
                                    std::uint64_t most) const;
  [[nodiscard]] bool IsInfinite(std::string_view key) const;
  [[nodiscard]] Entry NumberOrText(std::string_view key) const;
  // Empty if absent. A single value counts as a list of one.
  [[nodiscard]] std::vector<Entry> List(std::string_view key) const;
  // The same, with text exactly as it is written.
  [[nodiscard]] std::vector<std::string> Strings(std::string_view key) const;
  // Empty if absent.
  [[nodiscard]] TomlTable Table(std::string_view key) const;
  [[nodiscard]] std::vector<TomlTable> Tables(std::string_view key) const;

 private:
  [[nodiscard]] const toml::node& Node(std::string_view key) const;

  const toml::table* table_;
};

}  // namespace ratecheck::rates
