// Numbers as tables spell them. NaN and infinity count as numbers, so that they can be named.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace ratecheck::rates {

// Under kUnknown 1.234 is taken to have a decimal point, and under kDoubtful not even that.
enum class Decimal { kUnknown, kPoint, kComma, kDoubtful };

inline constexpr std::array<std::string_view, 4> kPlusMinus = {"\u00b1", "+/-", "+-", "\\pm"};

// What a cell means where only the rest of its column can tell.
struct Spelling {
  double kilo = 1000;
  bool b_is_bytes = false;  // And not billions.
  bool small_m = false;     // m is millions.
  bool counts = false;      // 20/6000 is the twentieth of so many.
  bool has_sides = false;   // 20² is a mesh with a side of 20.
  double aspect = 0;        // Of a mesh such as 40x20, whose first side is its size. 0 for any.
};

// The cell's value under each decimal mark, the other one then grouping thousands. Also reads
// Fortran's exponents, 1/64, 2^-6, 5 x 10^-3, 5.0(-3), 5%, 1.3B, 20x20, and a time such as 5 ms or
// 1m42s, in seconds. An uncertainty or another number in brackets after the value is passed over.
struct Readings {
  std::optional<double> with_point;
  std::optional<double> with_comma;
  bool may_share_power = false;  // As in 2.5 ± 0.4 x 10^-3, where it may be the value's too.
};
Readings ReadingsOf(std::string_view cell, const Spelling& spelling = {});
// Where "± 0.4" or "(2.00)" begins in a cell, or npos.
std::size_t StartOfRemark(std::string_view cell);

// Of a unit from ps to hours.
std::optional<double> SecondsIn(std::string_view unit);

// As 40x20 or 8 × 8 × 8.
struct Mesh {
  double side;
  double aspect;
};
std::optional<Mesh> MeshOf(std::string_view text);

bool IsNumber(std::string_view cell);
// Empty, or a mark such as - or NA.
bool IsMissing(std::string_view cell);

}  // namespace ratecheck::rates
