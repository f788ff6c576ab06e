#include "ratecheck/reports/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "markup.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::reports {
namespace {

// Makes cells and tables in one markup.
class Typesetter {
 public:
  explicit Typesetter(Markup markup) : latex_(markup == Markup::kLatex) {}

  [[nodiscard]] std::string Text(std::string_view text) const {
    return latex_ ? LatexText(text) : MarkdownText(text);
  }

  // Text with arithmetic in it.
  [[nodiscard]] std::string Statement(const std::string& text) const {
    return latex_ ? LatexArithmetic(text) : Text(text);
  }

  // From the digits that fmt gives.
  [[nodiscard]] std::string Number(const std::string& digits) const {
    if (!latex_ || digits.find_first_of("ni") != std::string::npos) return digits;
    const std::size_t e = digits.find('e');
    if (e == std::string::npos) return '$' + digits + '$';
    const std::string mantissa = digits.substr(0, e);
    return fmt::format("${}10^{{{}}}$", mantissa == "1" ? "" : mantissa + R"( \times )",
                       std::stoi(digits.substr(e + 1)));
  }

  // `columns` is as LaTeX's tabular takes it. A markdown table is all of numbers or all of text.
  [[nodiscard]] std::string Table(const std::vector<Row>& rows, const std::string& columns) const {
    if (!latex_) return MarkdownTable(rows, columns[0] == 'r');
    std::string table = fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n", columns);
    for (const Row& row : rows) {
      table += fmt::format("{} \\\\\n", Join(row, " & "));
      if (&row == &rows.front()) table += "\\hline\n";
    }
    return table + "\\hline\n\\end{tabular}\n";
  }

  [[nodiscard]] std::string Heading(const std::string& id) const {
    return latex_ ? "% " + OneLine(id) + '\n' : fmt::format("**{}**\n\n", MarkdownText(id));
  }

 private:
  bool latex_;
};

bool TendsToZero(const Judgement& judgement) {
  if (!judgement.rate) return !judgement.points.empty() && judgement.points.back().size <= 1;
  const std::vector<FitPoint>& points = judgement.rate->fit.points;
  return !points.empty() && points.back().size < points.front().size;
}

// One curve's cells, by size.
class ConvergenceColumns {
 public:
  explicit ConvergenceColumns(const Judgement& judgement)
      : judgement_(judgement), fit_(judgement.rate ? &judgement.rate->fit : nullptr) {
    for (const MeasuredPoint& point : judgement.points) values_[point.size] = point.estimate;
    if (!judgement.quantile || fit_ == nullptr) return;
    values_.clear();
    for (const FitPoint& point : fit_->points) values_[point.size] = point.adjusted;
  }

  [[nodiscard]] bool is_noisy() const {
    return std::ranges::any_of(values_, [](const auto& v) { return v.second.standard_error > 0; });
  }

  void AddHeadings(const std::string& name, Row& row, const Typesetter& set) const {
    row.push_back(set.Text(judgement_.quantile && fit_ != nullptr
                               ? fmt::format("{}, {:g} quantile", name, *judgement_.quantile)
                               : name));
    if (is_noisy()) row.emplace_back("std. error");
    row.emplace_back(fit_ != nullptr && fit_->factor ? "factor" : "order");
  }

  void AddCells(double size, Row& row, const Typesetter& set) {
    const auto value = values_.find(size);
    const bool has = value != values_.end();
    row.push_back(has ? set.Number(fmt::format("{:.3e}", value->second.mean)) : "");
    if (is_noisy())
      row.push_back(has ? set.Number(fmt::format("{:.1e}", value->second.standard_error)) : "");
    const double order = has && before_ ? Order(*before_, size) : std::nan("");
    const int digits = fit_ != nullptr && fit_->factor ? 4 : 2;
    row.push_back(std::isfinite(order) ? set.Number(fmt::format("{:.{}f}", order, digits)) : "");
    if (has) before_ = size;
  }

 private:
  // An order is positive whether the value falls or grows as the fit says.
  [[nodiscard]] double Order(double from, double to) const {
    double ratio = values_.at(to).mean / values_.at(from).mean;
    double distance = fit_ != nullptr && fit_->factor ? to - from : std::log(to / from);
    if (fit_ == nullptr) return std::log(ratio) / (TendsToZero(judgement_) ? distance : -distance);
    const auto* start = FindIn(fit_->points, from, &FitPoint::size);
    const auto* end = FindIn(fit_->points, to, &FitPoint::size);
    if (start != nullptr && end != nullptr) {
      ratio = end->adjusted.mean / start->adjusted.mean;
      if (!fit_->factor) distance = std::log(end->axis / start->axis);
    } else if (std::ranges::any_of(fit_->points, [&](const FitPoint& p) { return !IsPlain(p); })) {
      return std::nan("");
    }
    const double slope = std::log(ratio) / distance;
    if (fit_->factor) return std::exp(slope);
    return fit_->slope < 0 ? -slope : slope;
  }

  // No clock, floor or logarithm has changed it.
  [[nodiscard]] bool IsPlain(const FitPoint& point) const {
    const auto value = values_.find(point.size);
    return std::abs(point.axis - point.size) <= 1e-9 * point.size && value != values_.end() &&
           std::abs(value->second.mean / point.adjusted.mean - 1) < 1e-9;
  }

  const Judgement& judgement_;
  const SlopeFit* fit_;
  std::map<double, Estimate> values_;
  std::optional<double> before_;
};

}  // namespace

std::string ConvergenceTable(const std::vector<NamedJudgement>& curves, Markup markup) {
  const Typesetter set(markup);
  const Judgement& first = *curves.at(0).judgement;
  std::vector<Row> rows = {{set.Text(first.size_name)}};
  std::vector<ConvergenceColumns> columns;
  std::set<double> distinct;
  for (const auto& [name, judgement] : curves) {
    columns.emplace_back(*judgement).AddHeadings(name, rows[0], set);
    for (const MeasuredPoint& point : judgement->points) distinct.insert(point.size);
  }
  std::vector<double> sizes(distinct.begin(), distinct.end());
  if (TendsToZero(first)) std::ranges::reverse(sizes);
  for (const double size : sizes) {
    Row& row = rows.emplace_back(Row{set.Number(fmt::format("{:.8g}", size))});
    for (ConvergenceColumns& curve : columns) curve.AddCells(size, row, set);
  }
  return set.Table(rows, std::string(rows[0].size(), 'r'));
}

std::string ClaimTables(const Results& results, Markup markup) {
  const Typesetter set(markup);
  std::vector<Row> rows = {{"Claim", "Predicted", "Measured", "Verdict"}};
  std::string convergence;
  const std::string ragged = markup == Markup::kLatex ? "\\raggedright " : "";
  for (const ClaimResult& claim : results.claims) {
    const bool is_control = !claim.control_of.empty();
    rows.push_back({ragged + set.Text(claim.id), ragged + set.Statement(Predicted(claim)),
                    ragged + set.Statement(Measured(claim)),
                    fmt::format("{}{}", VerdictName(claim), is_control ? " (control)" : "")});
    std::vector<NamedJudgement> curves;
    for (const CheckResult& check : claim.checks) {
      if (check.judgement.rate && !is_control && !check.grid)
        curves.push_back(
            {check.quantity + (check.over ? " over the formula" : ""), &check.judgement});
    }
    if (!curves.empty())
      convergence += '\n' + set.Heading(claim.id) + ConvergenceTable(curves, markup);
  }
  const auto paragraph = [](double share) { return fmt::format("p{{{}\\linewidth}}", share); };
  return set.Table(rows, paragraph(0.23) + paragraph(0.24) + paragraph(0.26) + paragraph(0.13)) +
         convergence;
}

}  // namespace ratecheck::reports
