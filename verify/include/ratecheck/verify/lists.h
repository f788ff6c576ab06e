// What C++20 lacks for lists. Unlike std::ranges, these cost the compiler next to nothing. Not part
// of the public API.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace ratecheck {

// The list's size if no item's `part` is the value.
template <typename Part = std::identity>
std::size_t IndexOf(const auto& list, const auto& value, Part part = {}) {
  std::size_t index = 0;
  for (auto item = list.begin(); item != list.end() && std::invoke(part, *item) != value; ++item)
    ++index;
  return index;
}

template <typename Part = std::identity>
bool Contains(const auto& list, const auto& value, Part part = {}) {
  return IndexOf(list, value, part) < list.size();
}

// Null if there is none.
auto* FindIn(auto& list, const auto& value, auto part) {
  const std::size_t index = IndexOf(list, value, part);
  return index < list.size() ? &list[index] : nullptr;
}

auto Mapped(const auto& list, const auto& of) {
  std::vector<std::decay_t<decltype(std::invoke(of, *list.begin()))>> mapped;
  mapped.reserve(list.size());
  for (const auto& item : list) mapped.push_back(std::invoke(of, item));
  return mapped;
}

template <typename Item, typename List = std::vector<Item>>
void Append(std::vector<Item>& list, const List& more) {
  for (const auto& item : more) list.push_back(item);
}

std::string Join(const std::vector<std::string>& words, std::string_view separator);

}  // namespace ratecheck
