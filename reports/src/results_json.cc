#include "ratecheck/reports/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "ratecheck/reports/summary.h"
#include "results_fields.h"

namespace ratecheck::reports {
namespace {

using Json = nlohmann::ordered_json;

class Writer {
 public:
  template <typename T>
  void operator()(const char* key, const T& value) {
    object_[key] = Write(value);
  }

  template <typename T>
  void Added(const char* key, const T& value) {
    Json json = Write(value);
    if (!json.empty()) object_[key] = std::move(json);
  }

  // Repeats a rate's numbers at the top of its claim, for scripts.
  void Headline(const ClaimResult& claim) {
    const CheckResult* check = claim.decisive_check();
    if (check == nullptr || !check->predicted_exponent) return;
    const std::optional<RateEvidence>& rate = check->judgement.rate;
    (*this)("predicted", check->predicted_exponent);
    (*this)("slope", rate ? std::optional(rate->fit.slope) : std::nullopt);
    (*this)("interval", rate ? rate->fit.interval : Interval{});
    Added("holds_within", check->judgement.holds_within);
    Added("ruled_out", check->judgement.ruled_out);
  }

  [[nodiscard]] Json Take() { return std::move(object_); }

 private:
  // The library writes NaN and infinity as null.
  static Json Write(const Interval& interval) { return {interval.lower, interval.upper}; }
  static Json Write(const Verdict& verdict) { return ToString(verdict); }
  static Json Write(const std::optional<Verdict>& verdict) {
    return VerdictName({.verdict = verdict});
  }
  template <typename T>
  static Json Write(const std::optional<T>& value) {
    return value ? Write(*value) : Json();
  }
  template <typename T>
  static Json Write(const std::vector<T>& values) {
    Json array = Json::array();
    for (const T& value : values) array.push_back(Write(value));
    return array;
  }
  template <typename T>
  static Json Write(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
      return value;
    } else {
      Writer fields;
      Fields(fields, value);
      return fields.Take();
    }
  }

  Json object_ = Json::object();
};

template <typename T>
constexpr bool kMayBeAbsent = false;
template <typename T>
constexpr bool kMayBeAbsent<std::optional<T>> = !std::same_as<T, Verdict>;

class Reader {
 public:
  Reader(const Json& json, std::string path) : json_(json), path_(std::move(path)) {}

  template <typename T>
  void operator()(const char* key, T& value) const {
    Require(json_.is_object(), "an object");
    const std::string path = path_.empty() ? key : fmt::format("{}.{}", path_, key);
    const auto member = json_.find(key);
    if (member != json_.end()) {
      Reader(*member, path).Read(value);
    } else if (!kMayBeAbsent<T>) {
      throw MalformedResults(fmt::format("{} is missing", path));
    }
  }

  template <typename T>
  void Added(const char* key, T& value) const {
    if (json_.contains(key)) (*this)(key, value);
  }

  static void Headline(const ClaimResult& /*derived from the checks*/) {}

 private:
  void Require(bool valid, std::string_view what) const {
    if (valid) return;
    throw MalformedResults(fmt::format("{} must be {}", path_.empty() ? "it" : path_, what));
  }

  [[nodiscard]] Reader Element(std::size_t i) const {
    return {json_[i], fmt::format("{}[{}]", path_, i)};
  }

  void Read(std::string& text) const {
    Require(json_.is_string(), "a string");
    text = json_.get<std::string>();
  }
  void Read(bool& flag) const {
    Require(json_.is_boolean(), "true or false");
    flag = json_.get<bool>();
  }
  void Read(double& number) const {
    Require(json_.is_number() || json_.is_null(), "a number or null");
    number = json_.is_null() ? std::numeric_limits<double>::quiet_NaN() : json_.get<double>();
  }
  void Read(Interval& interval) const {
    Require(json_.is_array() && json_.size() == 2, "a pair of numbers");
    if (!json_[0].is_null()) Element(0).Read(interval.lower);
    if (!json_[1].is_null()) Element(1).Read(interval.upper);
  }
  void Read(Verdict& verdict) const {
    for (const Verdict known : {Verdict::kHolds, Verdict::kRefuted, Verdict::kInconclusive}) {
      if (json_ != ToString(known)) continue;
      verdict = known;
      return;
    }
    Require(false, "holds, refuted or inconclusive");
  }
  void Read(std::optional<Verdict>& verdict) const {
    if (json_ != VerdictName({})) Read(verdict.emplace());
  }
  template <typename T>
  void Read(std::optional<T>& value) const {
    if (!json_.is_null()) Read(value.emplace());
  }
  template <typename T>
  void Read(std::vector<T>& values) const {
    Require(json_.is_array(), "an array");
    values.resize(json_.size());
    for (std::size_t i = 0; i < values.size(); ++i) Element(i).Read(values[i]);
  }
  template <typename T>
  void Read(T& value) const {
    if constexpr (std::unsigned_integral<T>) {
      Require(json_.is_number_unsigned(), "a whole number");
      value = json_.get<T>();
    } else {
      Fields(*this, value);
    }
  }

  const Json& json_;
  std::string path_;
};

// Indented, but with one line for each point and each list of numbers.
void Print(const Json& json, std::size_t depth, std::string& text) {
  if (json.contains("size") || std::ranges::all_of(json, &Json::is_primitive)) {
    text += json.dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  text += json.is_object() ? '{' : '[';
  for (auto member = json.begin(); member != json.end(); ++member) {
    text.append(member == json.begin() ? "\n" : ",\n").append(depth + 1, ' ');
    if (json.is_object()) text += fmt::format("\"{}\": ", member.key());
    Print(*member, depth + 1, text);
  }
  text.append("\n").append(depth, ' ') += json.is_object() ? '}' : ']';
}

Json Parse(std::string_view text) {
  // The format nests ten deep. Copying a value recurses, so far deeper ones could crash.
  constexpr int kDeepestNesting = 64;
  try {
    // A view would share its lexer with the tables, whose optimized copy the linker might drop.
    return Json::parse(std::string(text), [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kDeepestNesting) throw MalformedResults("it is nested too deeply");
      return true;
    });
  } catch (const Json::exception& error) {
    throw MalformedResults(fmt::format("it is not JSON: {}", error.what()));
  }
}

// The first release did not mark paths. Its experiments and tables had these.
void MarkPaths(Results& results) {
  for (ClaimResult& claim : results.claims) {
    for (Setting& setting : claim.setting) {
      const bool named =
          setting.name == "mnist" || setting.name == "file" || setting.name == "labels";
      if (named && claim.experiment != kCommandExperiment) setting.is_path = true;
    }
  }
}

}  // namespace

std::string ToJson(const Results& results) {
  Writer writer;
  writer("format_version", kResultsFormatVersion);
  Fields(writer, results);
  std::string text;
  Print(writer.Take(), 0, text);
  return text + '\n';
}

Results ResultsFromJson(std::string_view text) {
  const Json json = Parse(text);
  const Reader reader(json, "");
  std::size_t version = 0;
  reader("format_version", version);
  if (version != kResultsFormatVersion) {
    throw MalformedResults(fmt::format(
        "its format_version is {}, and this ratecheck reads {}; use the release that wrote it",
        version, kResultsFormatVersion));
  }
  Results results;
  Fields(reader, results);
  if (!results.build.method) MarkPaths(results);
  return results;
}

}  // namespace ratecheck::reports
