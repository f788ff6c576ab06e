#include "trials.h"

#include <algorithm>
#include <cmath>

#include "ratecheck/claims/sweep.h"

namespace ratecheck::rates {
namespace {

// How far a search may go beyond its grid, in a key and in the cost of a run.
constexpr double kMostWidening = 1e6;
constexpr double kMostWorkBeyondGrid = 100;
constexpr double kBadScore = HUGE_VAL;

}  // namespace

Trials::Trials(const Search& search, double size, std::size_t replicates, double allowed_divergence,
               Runner& runner)
    : search_(search),
      size_(search.spec.at_end ? search.grids.rbegin()->first : size),
      chosen_for_(size),
      batch_{search.spec.ChoosingRuns(replicates)},
      allowed_divergence_(allowed_divergence),
      runner_(runner) {
  for (const auto& item : search.setups.at(size_)) {
    const Engine& engine = item.second.engine();
    exact_ = exact_ && engine.exact;
    most_work_ = std::max(most_work_, engine.work(item.second));
  }
  if (exact_) batch_.count = 1;
}

void Trials::Try(const std::vector<Place>& places) {
  bool pending = false;
  for (const Place& place : places) {
    auto known = tried_.find(place);
    if (known == tried_.end()) known = tried_.emplace(place, Prepare(place)).first;
    Tried& tried = known->second;
    if (tried.requested_in == round_) {
      pending = true;
    } else if (tried.requested_in) {
      AssignScore(tried);
    }
  }
  if (pending) throw RunsPending();
}

Trials::Tried Trials::Prepare(const Place& place) {
  if (std::ranges::min(place) <= 0) return {{}, Standing::kInvalid, kBadScore};
  std::optional<Trial> trial = search_.trial(size_, place);
  if (!trial) return {{}, Standing::kInvalid, kBadScore};
  const double reach = search_.spec.refines ? kMostWidening : 1;
  bool far = trial->setup.engine().work(trial->setup) > kMostWorkBeyondGrid * most_work_;
  for (std::size_t k = 0; k < place.size(); ++k)
    far = far || place[k] * reach < grid()[k].front() || place[k] > reach * grid()[k].back();
  const bool refused = !far && !SolverObjection(trial->setup).empty();
  met_refusal_ |= refused;
  if (far || refused) return {{}, Standing::kOutOfReach, kBadScore};
  GoalOf(search_, *trial).Request(batch_, runner_);
  return {.trial = std::move(trial), .requested_in = round_};
}

void Trials::AssignScore(Tried& tried) {
  tried.requested_in.reset();
  if (runner_.IsUnsolved(tried.trial->setup)) {
    met_refusal_ = true;
    tried = {{}, Standing::kOutOfReach, kBadScore};
    return;
  }
  const auto runs = GoalOf(search_, *tried.trial).Evaluate(batch_, runner_);
  double sum = 0;
  double finished = 0;
  for (const std::optional<double>& run : runs) {
    sum += run.value_or(0);
    finished += run ? 1 : 0;
  }
  tried.score = (search_.spec.maximize ? -sum : sum) / finished;
  const auto count = static_cast<double>(runs.size());
  if (std::isfinite(tried.score) && count - finished <= allowed_divergence_ * count) return;
  tried.standing = Standing::kDiverged;
  tried.score = kBadScore;
}

Stencil Trials::StencilOf(const Lattice& lattice) const {
  Stencil stencil{lattice};
  for (const Place& place : PlacesOf(lattice))
    stencil.trials.push_back(
        *(chosen_for_ == size_ ? tried_.at(place).trial : search_.trial(chosen_for_, place)));
  return stencil;
}

Estimate Trials::Measure(const PointFormula& formula) const {
  Values values;
  for (const std::optional<double>& run : formula.Evaluate(batch_, runner_)) {
    if (run) values.push_back(*run);
  }
  return exact_ && !values.empty() ? Estimate{values[0], 0} : Summarize(values);
}

}  // namespace ratecheck::rates
