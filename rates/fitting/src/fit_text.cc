#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "ratecheck/fitting/fit.h"
#include "ratecheck/reports/summary.h"

namespace ratecheck::rates {
namespace {

std::string OneText(const Fit& fit) {
  std::string text = fmt::format("{} against {}\n{}", fit.Id(), fit.judgement().size_name,
                                 ToString(fit.judgement()));
  if (!fit.law) return text;
  return fmt::format("{}\n{} = E + A {}^-a\n{}", text, fit.result.quantity,
                     fit.judgement().size_name,
                     reports::AlignColumns(reports::EstimateRows(FloorEstimates(*fit.law))));
}

// A line for each group, and then each note once.
std::string GroupsText(const std::vector<Fit>& fits) {
  std::vector<std::vector<std::string>> rows;
  std::map<std::string, std::vector<std::size_t>> rows_by_note;
  for (const Fit& fit : fits) {
    const Judgement& judgement = fit.judgement();
    std::vector<std::string>& row =
        rows.emplace_back(std::vector{std::to_string(rows.size() + 1), fit.Id()});
    if (fit.check.is_claim) row.emplace_back(ToString(judgement.verdict));
    row.push_back(judgement.finding);
    if (fit.law && fit.law->identifies_floor())
      row.back() += fmt::format(", floor {:.4g}", fit.law->law.floor);
    row.back() += '.';
    for (const std::string& more : {WhatIsShown(judgement), judgement.advice.text}) {
      if (!more.empty()) row.back() += ' ' + more;
    }
    for (const std::string& note : judgement.notes) rows_by_note[note].push_back(rows.size());
  }
  std::string text = reports::AlignColumns(rows);
  for (const auto& [note, numbers] : rows_by_note) {
    text += fmt::format(
        "note{}: {}\n",
        numbers.size() == fits.size() ? "" : fmt::format(" on {}", fmt::join(numbers, ", ")), note);
  }
  return text;
}

}  // namespace

std::string FitsText(const std::vector<Fit>& fits) {
  return fits.size() == 1 ? OneText(fits[0]) : GroupsText(fits);
}

std::string FitsTable(const std::vector<Fit>& fits, reports::Markup markup) {
  std::vector<reports::NamedJudgement> curves;
  curves.reserve(fits.size());
  for (const Fit& fit : fits) curves.push_back({fit.Id(), &fit.judgement()});
  return reports::ConvergenceTable(curves, markup);
}

}  // namespace ratecheck::rates
