#include "markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "ratecheck/reports/summary.h"

namespace ratecheck::reports {
namespace {

bool IsAlphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

// Longer than any run of backticks in the text.
std::string Fence(std::string_view text, std::size_t shortest) {
  std::size_t length = shortest;
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    length = std::max(length, run + 1);
  }
  std::string fence(length, '`');
  return fence;
}

}  // namespace

std::string MarkdownText(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*_[]<&~$#";  // GitHub reads $ as mathematics.
  const std::string line = OneLine(text);
  std::string escaped;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool within_word = line[i] == '_' && i > 0 && i + 1 < line.size() &&
                             IsAlphanumeric(line[i - 1]) && IsAlphanumeric(line[i + 1]);
    if (kMarkup.find(line[i]) != std::string_view::npos && !within_word) escaped += '\\';
    escaped += line[i];
  }
  return escaped;
}

std::string MarkdownCode(std::string_view text) {
  if (text.empty()) return "";
  const std::string fence = Fence(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", OneLine(text));
}

std::string MarkdownCodeBlock(std::string_view language, std::string_view text) {
  return fmt::format("{0}{1}\n{2}\n{0}\n", Fence(text, 3), language, text);
}

std::string MarkdownParagraph(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("**{}.** {}\n\n", label, text);
}

std::string MarkdownTable(const std::vector<Row>& rows, bool right_aligned) {
  std::string table;
  for (const Row& row : rows) {
    for (const std::string& cell : row) {
      table += "| ";
      for (const char c : cell) table += c == '|' ? "\\|" : std::string(1, c);
      table += ' ';
    }
    table += "|\n";
    if (&row != &rows.front()) continue;
    for (std::size_t i = 0; i < row.size(); ++i) table += right_aligned && i > 0 ? "|--:" : "|---";
    table += "|\n";
  }
  return table;
}

std::string XmlText(std::string_view text) {
  std::string escaped;
  for (const char c : OneLine(text)) {
    const bool markup = c == '<' || c == '>' || c == '&' || c == '"' || c == '\'';
    escaped += markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string LatexText(std::string_view text) {
  // Brackets and stars would be arguments of the \\ before them, and quotes may be active.
  static const std::map<std::string_view, std::string_view> spellings = {
      {"\\", "\\textbackslash{}"},
      {"^", "\\textasciicircum{}"},
      {"~", "\\textasciitilde{}"},
      {"<", "\\textless{}"},
      {">", "\\textgreater{}"},
      {"|", "\\textbar{}"},
      {"&", "\\&"},
      {"%", "\\%"},
      {"$", "\\$"},
      {"#", "\\#"},
      {"_", "\\_"},
      {"{", "\\{"},
      {"}", "\\}"},
      {"[", "{[}"},
      {"*", "{*}"},
      {"`", "\\textasciigrave{}"},
      {"\"", "\\texttt{\\char34}"},
      {"--", "-{}-{}"},
      {"Theta(", "$\\Theta$("},
      {"Omega(", "$\\Omega$("},
      {" -> ", " $\\to$ "},
      {"/", "\\slash{}"},
      {"−", "$-$"},
      {"≤", "$\\le$"},
      {"≥", "$\\ge$"},
      {"∞", "$\\infty$"},
      {"√", "$\\surd$"},
      {"≈", "$\\approx$"},
      {"≍", "$\\asymp$"},
      {"‖", "$\\|$"},
      {"∇", "$\\nabla$"},
      {"α", "$\\alpha$"},
      {"β", "$\\beta$"},
      {"γ", "$\\gamma$"},
      {"δ", "$\\delta$"},
      {"ε", "$\\varepsilon$"},
      {"ζ", "$\\zeta$"},
      {"η", "$\\eta$"},
      {"θ", "$\\theta$"},
      {"κ", "$\\kappa$"},
      {"λ", "$\\lambda$"},
      {"μ", "$\\mu$"},
      {"ν", "$\\nu$"},
      {"ξ", "$\\xi$"},
      {"π", "$\\pi$"},
      {"ρ", "$\\rho$"},
      {"σ", "$\\sigma$"},
      {"τ", "$\\tau$"},
      {"φ", "$\\varphi$"},
      {"χ", "$\\chi$"},
      {"ψ", "$\\psi$"},
      {"ω", "$\\omega$"},
      {"Γ", "$\\Gamma$"},
      {"Δ", "$\\Delta$"},
      {"Θ", "$\\Theta$"},
      {"Λ", "$\\Lambda$"},
      {"Σ", "$\\Sigma$"},
      {"Φ", "$\\Phi$"},
      {"Ω", "$\\Omega$"}};
  const std::string line = OneLine(text);
  std::string latex;
  for (std::string_view rest = line; !rest.empty();) {
    const auto special = std::ranges::find_if(
        spellings, [&](const auto& spelling) { return rest.starts_with(spelling.first); });
    latex += special == spellings.end() ? rest.substr(0, 1) : special->second;
    rest.remove_prefix(special == spellings.end() ? 1 : special->first.size());
  }
  return latex;
}

std::string LatexArithmetic(std::string_view text) {
  std::string latex;
  std::size_t done = 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const bool is_power = text[at - 1] == '^';
    const bool is_negative =
        text[at] == '-' && (is_power || text[at - 1] == ' ' || text[at - 1] == '[');
    const std::size_t digits = at + (is_negative ? 1 : 0);
    const std::size_t end = std::min(text.find_first_not_of("0123456789.", digits), text.size());
    if (end == digits || (!is_power && !is_negative)) continue;
    latex += LatexText(text.substr(done, at - done - (is_power ? 1 : 0)));
    latex += is_power ? fmt::format("$^{{{}}}$", text.substr(at, end - at)) : "$-$";
    done = is_power ? end : digits;
  }
  return latex + LatexText(text.substr(done));
}

std::string CsvText(std::string_view text) {
  std::string cell = OneLine(text);
  if (cell.find_first_of("=+-@") == cell.find_first_not_of(' ') && !cell.empty())
    cell.insert(0, 1, '\'');
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string Slug(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::string slug;
  for (const char c : text.substr(0, kLongest)) {
    if (IsAlphanumeric(c)) {
      slug += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug.empty() ? "claim" : slug;
}

}  // namespace ratecheck::reports
