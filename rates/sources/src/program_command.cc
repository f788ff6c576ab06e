#include "program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

// Replaces each {name} by value(name), and {{name}} by {name}. Other braces are just braces.
template <typename Value>
std::string Substituted(std::string_view text, Value value) {
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string result;
  for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    const bool doubled = text.substr(open).starts_with("{{");
    const std::string_view after = text.substr(open + (doubled ? 2 : 1));
    const std::string name(after.begin(), std::ranges::find_if_not(after, in_name));
    const bool closed = after.substr(name.size()).starts_with(doubled ? "}}" : "}");
    result += text.substr(0, open);
    if (!closed || name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0) {
      result += '{';
      text.remove_prefix(open + 1);
    } else {
      result += doubled ? '{' + name + '}' : value(name);
      text = after.substr(name.size() + (doubled ? 2 : 1));
    }
  }
  return result.append(text);
}

}  // namespace

CommandShape ShapeOf(const ProgramSpec& spec) {
  std::vector<std::string> own = Names(spec.keys);
  Append(own, spec.definitions);
  if (Contains(own, "seed"))
    Reject(spec.where,
           "{{seed}} is each run's own; give your parameter another name, and use --seed");
  std::vector<std::string> known = own;
  Append(known, {"seed", "seeds", "sizes"});
  std::set<std::string> used;
  for (const std::string& argument : spec.arguments) {
    Substituted(argument, [&](const std::string& name) {
      if (!Contains(known, name))
        Reject(spec.where, "write {{{{{}}}}} for plain braces, or mend the {}", name,
               Unknown("placeholder", name, known));
      return *used.insert(name).first;
    });
  }
  // A claim may have these names for something of its own.
  const auto takes = [&](const char* name) { return used.contains(name) && !Contains(own, name); };
  const auto is_used = [&](const std::string& name) { return used.contains(name); };
  const bool gets_size = std::ranges::any_of(spec.names_of_size, is_used);
  CommandShape shape{used, takes("sizes") || (spec.needs_size && !gets_size), takes("sizes"),
                     takes("seeds")};
  if ((shape.takes_sizes && gets_size) || (shape.takes_seeds && is_used("seed")))
    Reject(spec.where,
           "give the command one size or {{sizes}}, and {{seed}} or {{seeds}}; not both");
  return shape;
}

std::vector<std::string> ArgumentsFor(const ProgramSpec& spec, const Setup& setup,
                                      std::span<const std::uint64_t> seeds) {
  return Mapped(spec.arguments, [&](const std::string& argument) {
    return Substituted(argument, [&](const std::string& name) {
      for (const std::string& key : {name, HiddenKey(name)}) {
        if (setup.parameters.contains(key)) return ToText(setup.parameters.at(key));
      }
      return fmt::format("{}", fmt::join(seeds, ","));
    });
  });
}

}  // namespace ratecheck::rates
