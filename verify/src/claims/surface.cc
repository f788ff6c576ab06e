// Judges a claim of the order of a formula along the rays of rays.cc. On each, the blend says what
// share of a measurement is the ruling term's, and that share over the claimed term is judged as a
// rate with the exponent 0. The claim is refuted if any ray is, and holds if all do.
//
// It is inconclusive if some term has no ray of three cells along each name, or for a bound no
// border of three cells. Nor is it refuted if a border may be hidden: where one term's exponent in
// one name changes by 0.3 with the other name, as that of a min does, and the ratio changes by less
// than a factor of 100, or where a bound is strained no more in the grid's last row and column than
// before them. Cells off the rays enter only the fit and the map.
#include "ratecheck/verify/surface.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "claims/blend.h"
#include "curves/screening.h"
#include "ratecheck/verify/baseline.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck {
namespace {

using internal::Blend;
using internal::GridAxes;
using internal::RayPlan;

// A measured point, to be shown at `size` and divided by `divisor`.
struct Quotient {
  const Point* point;
  double size;
  double divisor;
};

Curve CurveOfQuotients(const std::vector<Quotient>& quotients, double floor, const Curve& like,
                       const std::string& size_name) {
  std::vector<Replicate> runs;
  std::vector<double> sizes;
  std::vector<double> means;
  std::vector<double> errors;
  for (const auto& [point, size, divisor] : quotients) {
    for (const Replicate& run : point->runs)
      runs.push_back({size, run.seed, (run.value - floor) / divisor});
    for (std::size_t lost = 0; lost < point->diverged; ++lost) runs.push_back({size, 0, 0, true});
    sizes.push_back(size);
    means.push_back((point->estimate.mean - floor) / divisor);
    errors.push_back(point->estimate.standard_error / divisor);
  }
  return (like.has_runs() ? Curve::FromRuns(runs)
                          : Curve::FromMeans(sizes, means, errors, like.degrees_of_freedom()))
      .Named(size_name);
}

// The default tolerance is that of a claim of the formula's own slope. If that is below
// `least_slope`, the formula counts as a constant.
Rate BoundedRatio(Rate claim, const std::vector<Quotient>& quotients, double least_slope) {
  if (!claim.tolerance && quotients.size() > 1 && !claim.declared.clock) {
    const Quotient& first = quotients.front();
    const Quotient& last = quotients.back();
    const double slope = std::log(last.divisor / first.divisor) / std::log(last.size / first.size);
    if (std::isfinite(slope) && std::abs(slope) >= least_slope) claim.exponent_of_formula = slope;
  }
  claim.exponent = 0;
  claim.declared.floor = 0;
  return claim;
}

std::string OrderText(const Rate& claim, const SumOfTerms& of) {
  const char* order = claim.order == Order::kTheta ? "Theta" : "O";
  const double floor = claim.declared.floor;
  return fmt::format("{}({}){}", claim.order == Order::kOmega ? "Omega" : order, of.text,
                     floor == 0 ? "" : fmt::format(" above the floor {:g}", floor));
}

CheckResult JudgeInOneVariable(const Curve& curve, const Rate& claim, const SumOfTerms& of,
                               const JudgeOptions& options) {
  constexpr double kLeastSlope = 0.02;  // That of a logarithm at 10^21.
  std::vector<Quotient> quotients;
  for (const Point& point : curve.points())
    quotients.push_back({&point, point.size, of.At(quotients.size())});
  const Curve ratio = CurveOfQuotients(quotients, claim.declared.floor, curve, curve.size_name());
  CheckResult result{
      .judgement = Judge(ratio, BoundedRatio(claim, quotients, kLeastSlope), options),
      .noise = NoiseOf(ratio),
      .over = of.text};
  Judgement& judgement = result.judgement;
  judgement.claim = fmt::format("{}, so the ratio is {}", OrderText(claim, of), judgement.claim);
  if (judgement.rate) judgement.finding.insert(0, "the ratio has the ");
  return result;
}

class GridJudge {
 public:
  GridJudge(const Surface& surface, const Rate& claim, const SumOfTerms& of,
            const JudgeOptions& options)
      : surface_(surface), claim_(claim), of_(of), options_(options) {
    const Curve& last = surface.curves.back();
    axes_ = {{{last.size_name(), {}}, {surface.row_name, surface.rows}}};
    result_.judgement = {.claim = OrderText(claim, of) + " over the grid",
                         .size_name = last.size_name()};
    result_.noise = NoiseOf(last);
    result_.over = of.text;
    for (const Point& point : last.points()) axes_[0].sizes.push_back(point.size);
    HeatMap& map = result_.grid.emplace().ratios = {surface.row_name, surface.rows, axes_[0].sizes};
    for (const Curve& curve : surface.curves) {
      GridRow& row = result_.grid->rows.emplace_back(GridRow{.noise = NoiseOf(curve)});
      for (const Point& point : curve.points()) {
        row.points.push_back({point.size, point.estimate, point.replicates(), point.diverged});
        values_.push_back(point.estimate.mean - claim.declared.floor);
        map.cells.push_back(values_.back() / of.At(map.cells.size()));
      }
    }
    result_.judgement.points = result_.grid->rows.back().points;
  }

  // On the rays that suit a claim of this order.
  CheckResult Decide(Order rays_of) {
    if (!Screen()) return result_;
    // The ratio of a sum of powers to one power is greatest on the edges of any region. So an upper
    // bound is tightest on the edges of the claim's regimes, and a lower one on those of the
    // data's.
    const Blend stated(of_, values_);
    const Blend blend = rays_of == Order::kBigO ? stated : stated.Tilted();
    HeatMap& map = result_.grid->ratios;
    for (std::size_t cell = 0; of_.terms.size() > 1 && cell < values_.size(); ++cell)
      map.regions.push_back(of_.terms[blend.Largest(cell)].text);
    const auto [rays, unseen] = ChooseRays(axes_, of_, blend, rays_of);
    std::vector<Judgement> judgements = Mapped(rays, [&](const RayPlan& ray) {
      return JudgeRay(ray, rays_of == Order::kTheta ? blend : stated);
    });
    if (!rays.empty()) Summarize(judgements);
    for (const std::size_t term : unseen) RemarkOnUnseen(of_.terms[term].text);
    return result_;
  }

  // Whether the slope at the end of some ray is one that the claim does not allow.
  [[nodiscard]] bool leans_against_the_claim() const { return leans_against_; }

 private:
  bool Screen() {
    for (std::size_t row = 0; row < surface_.rows.size(); ++row) {
      const Curve& curve = surface_.curves[row];
      try {
        internal::ScreenDivergence(curve, options_.allowed_divergence);
        internal::ScreenCurve(curve);
        for (const Point& point : curve.points()) {
          if (point.estimate.mean > claim_.declared.floor) continue;
          internal::RejectData(
              "the value is not positive at " + internal::SizeLabel(curve, point.size),
              "An order is about positive values.");
        }
      } catch (const internal::Undecidable& fault) {
        result_.judgement.finding =
            fmt::format("with {} = {:g}, {}", surface_.row_name, surface_.rows[row], fault.what());
        result_.judgement.advice = fault.advice();
        return false;
      }
    }
    return true;
  }

  Judgement JudgeRay(const RayPlan& ray, const Blend& blend) {
    const internal::GridAxis& axis = axes_.at(ray.axis);
    std::vector<Quotient> quotients;
    for (const std::size_t cell : ray.cells) {
      const std::size_t row = cell / axes_[0].sizes.size();
      const std::size_t column = cell % axes_[0].sizes.size();
      // The fitted power says how much of the value is the ruling term's, and is no part of it.
      const double tilt = ray.regime ? blend.Tilt(*ray.regime, cell) : 0;
      quotients.push_back({&surface_.curves[row].points()[column],
                           axis.sizes[ray.axis == 0 ? column : row],
                           std::exp(blend.LogAt(cell) - tilt)});
    }
    // A term that is constant along this ray is told from a constant along the others.
    Rate bounded = BoundedRatio(claim_, quotients, 2 * DefaultTolerance(0));
    bounded.declared.limit = axis.tends_to_zero() ? Limit::kZero : Limit::kInfinity;
    JudgeOptions options = options_;
    options.may_round_off = false;
    Judgement judgement =
        Judge(CurveOfQuotients(quotients, claim_.declared.floor, surface_.curves[0], axis.name),
              bounded, options);
    if (const auto& rate = judgement.rate)
      leans_against_ |= !rate->allowed.Contains(rate->fit.slope);
    if (judgement.verdict == Verdict::kRefuted) WithholdIfItMayLevelOff(judgement);
    GridEvidence& grid = *result_.grid;
    grid.rays.push_back(
        {ray.name, judgement.verdict, judgement.finding, axis.name, judgement.points});
    if (judgement.verdict == Verdict::kRefuted) Append(grid.ratios.marked, ray.cells);
    return judgement;
  }

  // How much a term's exponent in the columns' name differs among the rows, at the most.
  [[nodiscard]] double Twist(const Term& term) const {
    const std::vector<double>& sizes = axes_[0].sizes;
    double most = 0;
    for (std::size_t column = 1; column < sizes.size(); ++column) {
      std::vector<double> rises;
      for (std::size_t cell = column; cell < term.values.size(); cell += sizes.size())
        rises.push_back(std::log(term.values[cell] / term.values[cell - 1]));
      const auto [least, greatest] = std::ranges::minmax(rises);
      most = std::max(most, (greatest - least) / std::log(sizes[column] / sizes[column - 1]));
    }
    return most;
  }

  // Whether the last row or column has a ratio that strains a bound more than any before it.
  [[nodiscard]] bool WorsensAtTheFarEdges() const {
    constexpr double kVisible = 0.02;
    const auto is_last = [&](std::size_t axis, std::size_t place) {
      return place == (axes_.at(axis).tends_to_zero() ? 0 : axes_.at(axis).sizes.size() - 1);
    };
    const std::vector<double>& ratios = result_.grid->ratios.cells;
    const std::size_t columns = axes_[0].sizes.size();
    double within = -HUGE_VAL;
    double on_edges = -HUGE_VAL;
    for (std::size_t cell = 0; cell < ratios.size(); ++cell) {
      double& worst = is_last(0, cell % columns) || is_last(1, cell / columns) ? on_edges : within;
      worst = std::max(worst, (claim_.order == Order::kBigO ? 1 : -1) * std::log(ratios[cell]));
    }
    return on_edges > within + kVisible;
  }

  // A ratio also has a trend on its way to a border that the terms do not show.
  void WithholdIfItMayLevelOff(Judgement& judgement) const {
    constexpr double kTwistOfRegimes = 0.3;  // Logarithms give less.
    std::string advice;
    if (claim_.order != Order::kTheta && !WorsensAtTheFarEdges())
      advice = "The bound is as tight elsewhere, so the ratio may level off. Extend the grid.";
    constexpr double kLargestConstant = 100;
    const double change =
        std::log(judgement.points.back().estimate.mean / judgement.points[0].estimate.mean);
    for (const Term& term : of_.terms) {
      if (Twist(term) < kTwistOfRegimes || std::abs(change) > std::log(kLargestConstant)) continue;
      advice = fmt::format(
          "The term {} has regimes of its own, between which the ratio may change by a constant. "
          "Write the formula as a sum of powers.",
          term.text);
    }
    if (advice.empty()) return;
    judgement.verdict = Verdict::kInconclusive;
    judgement.advice = {.runs_cannot_help = true, .text = advice};
  }

  // The ray that speaks for the claim: a refuted one, else an undecided one, and the steepest.
  void Summarize(const std::vector<Judgement>& rays) {
    const auto worst = std::ranges::max_element(rays, {}, [](const Judgement& ray) {
      return std::tuple(ray.verdict == Verdict::kRefuted, !ray.holds(), WorthAnotherLook(ray),
                        ray.rate ? std::abs(ray.rate->fit.slope) : 0);
    });
    Judgement& judgement = result_.judgement;
    judgement.verdict = worst->verdict;
    judgement.advice = worst->advice;
    if (!Contains(rays, std::optional<double>(), &Judgement::holds_within))
      judgement.holds_within = std::ranges::max(rays, {}, &Judgement::holds_within).holds_within;
    judgement.finding = fmt::format(
        "{}{}{}{}", worst->holds() ? fmt::format("all {} rays hold; ", rays.size()) : "",
        result_.grid->rays[static_cast<std::size_t>(worst - rays.begin())].name,
        worst->rate ? " the ratio has the " : ", ", worst->finding);
  }

  // An upper bound may have a term that is never needed.
  void RemarkOnUnseen(const std::string& term) {
    Judgement& judgement = result_.judgement;
    const std::string finding = fmt::format("{} rules too little of the grid to be judged", term);
    const bool is_idle = !Contains(result_.grid->ratios.regions, term);
    if (judgement.verdict == Verdict::kRefuted ||
        (claim_.order == Order::kBigO && is_idle && !result_.grid->rays.empty())) {
      judgement.notes.push_back("The term " + finding + '.');
      return;
    }
    judgement.Withhold(finding, {.runs_cannot_help = true,
                                 .text = "Extend the grid into that regime, or drop the term."});
  }

  const Surface& surface_;
  const Rate& claim_;
  const SumOfTerms& of_;
  const JudgeOptions& options_;
  GridAxes axes_;
  std::vector<double> values_;
  CheckResult result_;
  bool leans_against_ = false;
};

}  // namespace

double SumOfTerms::At(std::size_t cell) const {
  if (!values.empty()) return values[cell];
  double sum = 0;
  for (const Term& term : terms) sum += term.values[cell];
  return sum;
}

CheckResult JudgeRatio(const Surface& surface, const Rate& claim, const SumOfTerms& of,
                       const JudgeOptions& options) {
  if (surface.rows.empty()) return JudgeInOneVariable(surface.curves[0], claim, of, options);
  GridJudge judge(surface, claim, of, options);
  CheckResult result = judge.Decide(claim.order);
  if (claim.order == Order::kTheta || result.judgement.verdict != Verdict::kInconclusive ||
      !judge.leans_against_the_claim())
    return result;
  // A wrong term bends the ratio along a border for decades, but not within its own regime.
  CheckResult within = GridJudge(surface, claim, of, options).Decide(Order::kTheta);
  return within.judgement.verdict == Verdict::kRefuted ? within : result;
}

}  // namespace ratecheck
