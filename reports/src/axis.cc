#include "axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "canvas.h"

namespace ratecheck::reports {
namespace {

constexpr double kMargin = 0.06;
// Keeps differences between values finite.
constexpr double kLargestShown = 1e300;

std::string PowerOfTen(int digit, int exponent, bool plain) {
  if (plain) return fmt::format("{:g}", digit * std::pow(10.0, exponent));
  constexpr std::array<std::string_view, 10> kRaised = {"⁰", "¹", "²", "³", "⁴",
                                                        "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string label = digit == 1 ? "10" : fmt::format("{}×10", digit);
  for (const char c : std::to_string(exponent)) label += c == '-' ? "⁻" : kRaised.at(c - '0');
  return label;
}

// About five multiples of 1, 2 or 5 times a power of ten.
std::vector<Tick> EvenTicks(double low, double high) {
  const double rough = (high - low) / 6;
  double step = std::pow(10.0, std::floor(std::log10(rough)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (step < rough) step *= factor;
  }
  std::vector<Tick> ticks;
  const double first = std::ceil(low / step);
  for (int i = 0; i <= 6 && (first + i) * step <= high; ++i) {
    const double value = (first + i) * step + 0.0;  // Adding 0 turns -0 into 0.
    std::string label = fmt::format("{:g}", value);
    if (label.starts_with('-')) label.replace(0, 1, "−");
    ticks.push_back({value, label});
  }
  return ticks;
}

}  // namespace

Axis::Axis(bool logarithmic, const std::vector<double>& values, double from_pixel, double to_pixel)
    : logarithmic_(logarithmic), from_pixel_(from_pixel), to_pixel_(to_pixel) {
  std::vector<double> shown;
  for (const double value : values) {
    if (Shows(value)) shown.push_back(Transformed(value));
  }
  if (shown.empty()) return;
  const auto [low, high] = std::ranges::minmax(shown);
  const double least_span = 1e-3 * std::max({std::abs(low), std::abs(high), 1e-30});
  const double margin = high > low ? kMargin * std::max(high - low, least_span)
                                   : std::max(0.2, std::abs(high) * kMargin);
  low_ = low - margin;
  high_ = high + margin;
}

bool Axis::Shows(double value) const {
  return std::abs(value) < kLargestShown && (!logarithmic_ || value > 0);
}

double Axis::Transformed(double value) const {
  if (!logarithmic_) return value;
  return value > 0 ? std::log10(value) : -HUGE_VAL;
}

double Axis::Pixel(double value) const {
  const double share = (Transformed(value) - low_) / (high_ - low_);
  return std::lerp(from_pixel_, to_pixel_, std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0));
}

std::vector<Tick> Axis::Ticks() const {
  std::vector<Tick> ticks = AllTicks();
  const auto overlap = [&](const Tick* a, const Tick* b) {
    const double room =
        to_pixel_ < from_pixel_ ? kFontSize + 2 : TextWidth(a->label + b->label) / 2 + 4;
    return std::abs(Pixel(a->value) - Pixel(b->value)) < room;
  };
  for (;;) {
    std::vector<Tick*> labelled;
    for (Tick& tick : ticks) {
      if (!tick.label.empty()) labelled.push_back(&tick);
    }
    if (std::ranges::adjacent_find(labelled, overlap) == labelled.end()) return ticks;
    for (std::size_t i = 1; i < labelled.size(); i += 2) labelled[i]->label.clear();
  }
}

std::vector<Tick> Axis::AllTicks() const {
  if (!logarithmic_) return EvenTicks(low_, high_);
  // Under a factor of five there may be only one of the usual 1, 2 and 5.
  if (high_ - low_ < std::log10(5.0)) return EvenTicks(std::pow(10.0, low_), std::pow(10.0, high_));
  return LogTicks();
}

std::vector<Tick> Axis::LogTicks() const {
  const double decades = high_ - low_;
  const bool plain = low_ > -4 && high_ < 4;
  const int labelled_every = static_cast<int>(decades / 8) + 1;
  std::vector<Tick> ticks;
  for (auto exponent = static_cast<int>(std::floor(low_)); exponent <= high_; ++exponent) {
    for (int digit = 1; digit <= (decades < 8 ? 9 : 1); ++digit) {
      const double place = exponent + std::log10(digit);
      if (place < low_ || place > high_) continue;
      const bool labelled =
          digit == 1 ? exponent % labelled_every == 0 : decades < 2.2 && (digit == 2 || digit == 5);
      ticks.push_back({std::pow(10.0, place), labelled ? PowerOfTen(digit, exponent, plain) : ""});
    }
  }
  return ticks;
}

}  // namespace ratecheck::reports
