// Opens a claim file. Nothing else knows that there are several formats.
#include <limits>

#include "ratecheck/input/errors.h"
#include "spec_reader.h"

namespace ratecheck::rates {
namespace {

std::uint64_t ReadFormat(const TomlTable& file, const std::string& name) {
  if (!file.Has("format"))
    Reject(name, "begin the file with the line format = {}", kClaimFormatVersion);
  const std::uint64_t format = file.Count("format", 1, std::numeric_limits<int>::max());
  if (format > kClaimFormatVersion) {
    Reject(file.Where("format"), "this ratecheck reads formats up to {}, not {}; upgrade it",
           kClaimFormatVersion, format);
  }
  return format;
}

// A file could vary a name of its own that has since become a key.
void KeepOwnNames(std::uint64_t format, ClaimSpec& spec) {
  if (spec.has_own_source() || format >= 3) return;
  spec.own_names = {"batch",     "beta1",   "beta2",    "cooldown", "depth",
                    "ema_decay", "epsilon", "examples", "momentum", "optimizer",
                    "prefix",    "signal",  "spectrum", "warmup",   "weight_decay"};
  if (spec.source->FindKey("examples") != nullptr) spec.own_names.insert("ridge");
  // No key that takes only words can have been meant.
  for (const Key& key : spec.source->keys) {
    if (!key.domain.TakesNumbers() && key.domain.formula.empty()) spec.own_names.insert(key.name);
  }
  const std::set<std::string> of_format_2 = {
      "at", "box", "coordinate", "data_decay", "holdout", "index", "ridge", "since", "w0"};
  if (format == 1 && of_format_2.contains(spec.sweep)) spec.own_names.insert(spec.sweep);
}

}  // namespace

ClaimFile ParseClaimFile(std::string_view text, const std::string& name, SourceSet& sources) {
  const toml::table root = ParseToml(text, name);
  const std::uint64_t format = ReadFormat(TomlTable(root), name);
  ClaimFile file = ReadClaimFile(TomlTable(root), name, sources);
  for (ClaimSpec& spec : file.claims) KeepOwnNames(format, spec);
  return file;
}

}  // namespace ratecheck::rates
