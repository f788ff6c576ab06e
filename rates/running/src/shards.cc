#include "ratecheck/running/shards.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "ratecheck/input/digest.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMostShards = 10'000;

// What goes to one shard together.
struct Unit {
  std::string id;
  std::vector<std::pair<const Setup*, double>> seconds = {};

  void Add(const Sweep& sweep, std::size_t replicates) {
    for (const Setup* setup : sweep.SetupsToRun()) {
      if (std::ranges::any_of(seconds, [&](const auto& known) { return *known.first == *setup; }))
        continue;
      const Engine& engine = setup->engine();
      seconds.emplace_back(setup, engine.cost(std::span(setup, 1)).seconds *
                                      static_cast<double>(engine.exact ? 1 : replicates));
    }
  }

  [[nodiscard]] double SecondsBeyond(const std::set<Setup>& shared) const {
    constexpr double kJudging = 1e-3;
    double total = kJudging;
    for (const auto& [setup, own] : seconds) total += shared.contains(*setup) ? 0 : own;
    return total;
  }
};

const std::string& UnitId(const ClaimResult& claim) {
  return claim.control_of.empty() ? claim.id : claim.control_of;
}

std::vector<Unit> UnitsOf(const Plans& plans) {
  std::vector<Unit> units;
  for (const Plan& plan : plans.claims) {
    if (units.empty() || units.back().id != UnitId(plan.result))
      units.push_back({UnitId(plan.result)});
    for (const Sweep* sweep : plan.simulated.Sweeps()) units.back().Add(*sweep, plan.replicates);
    if (plan.solver) units.back().Add(plan.solver->simulated, plan.solver->replicates);
  }
  for (const FigurePlan& plan : plans.figures) {
    Unit& unit = units.emplace_back(Unit{plan.result.id});
    for (const PlannedCurve& curve : plan.curves) unit.Add(curve.sweep, plan.replicates);
  }
  return units;
}

void AddInputs(const Sweep& sweep, std::string& all) {
  for (const Setup* setup : sweep.SetupsToRun()) all += setup->source->Fingerprint(*setup);
  for (const auto& recorded : sweep.recorded) {
    for (const Point& point : recorded.second.curve.points())
      all +=
          fmt::format(" {} {} {}", point.size, point.estimate.mean, point.estimate.standard_error);
  }
}

void CheckSameRun(const NamedResults& first, const NamedResults& other) {
  const auto traits = [](const Results& r) {
    return std::vector<Setting>{{"number of shards", std::to_string(r.shard->count)},
                                {"seed", std::to_string(r.seed)},
                                {"budget", r.budget},
                                {"version", r.build.version},
                                {"commit", r.build.commit},
                                {"compiler", r.build.compiler},
                                {"instruction set", r.build.vector_target},
                                {"BLAS kernel", r.build.blas_kernel}};
  };
  const std::vector<Setting> wanted = traits(first.results);
  const std::vector<Setting> found = traits(other.results);
  if (const auto [a, b] = std::ranges::mismatch(wanted, found); a != wanted.end()) {
    Reject(other.name, "its {} is {}, but that of {} is {}; run it again like the others", a->name,
           b->text, first.name, a->text);
  }
  if (other.results.shard->digest != first.results.shard->digest) {
    Reject(other.name,
           "its claims, --set, --replicates, data or engine are not those of {}; run it again like "
           "the others",
           first.name);
  }
}

void CheckComplete(const std::vector<NamedResults>& shards) {
  std::map<std::size_t, std::string> names;
  for (const NamedResults& shard : shards) {
    if (!shard.results.shard) Reject(shard.name, "it is a whole run, and no shard; leave it out");
    CheckSameRun(shards[0], shard);
    const ShardResult& own = *shard.results.shard;
    if (const auto [earlier, is_new] = names.emplace(own.index, shard.name); !is_new)
      Reject("", "shard {}/{} comes twice, as {} and {}; give it once", own.index, own.count,
             earlier->second, shard.name);
  }
  const std::size_t count = std::min(shards[0].results.shard->count, kMostShards);
  std::vector<std::string> missing;
  for (std::size_t index = 1; index <= count; ++index) {
    if (!names.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (!missing.empty())
    Reject("", "missing shard{} {}; run verify with that --shard, and give its results too",
           missing.size() > 1 ? "s" : "", Join(missing, ", "));
}

}  // namespace

ShardResult ParseShard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) Reject("", "--shard is '{}', but must be i/n, as in 2/3", text);
  const std::size_t count = ParseCount("in --shard i/n, n", text.substr(slash + 1), 1, kMostShards);
  return {ParseCount("in --shard i/n, i", text.substr(0, slash), 1, count), count};
}

std::string DigestOfRun(const Plans& plans, std::string sources) {
  for (const Plan& plan : plans.claims) {
    sources += plan.result.command + plan.result.not_run_reason;
    for (const Sweep* sweep : plan.simulated.Sweeps()) AddInputs(*sweep, sources);
  }
  for (const FigurePlan& plan : plans.figures) {
    sources += plan.result.command + plan.result.not_run_reason;
    for (const PlannedCurve& curve : plan.curves) AddInputs(curve.sweep, sources);
  }
  return Digest(sources);
}

Plans ShardOf(const Plans& plans, const ShardResult& shard) {
  std::vector<Unit> units = UnitsOf(plans);
  std::ranges::stable_sort(units, std::greater{},
                           [](const Unit& unit) { return unit.SecondsBeyond({}); });
  struct Share {
    std::set<Setup> setups;
    double seconds = 0;
  };
  std::vector<Share> shares(shard.count);
  std::set<std::string> own;
  for (const Unit& unit : units) {
    const auto load = [&](const Share& share) {
      return share.seconds + unit.SecondsBeyond(share.setups);
    };
    Share& lightest = *std::ranges::min_element(shares, {}, load);
    lightest.seconds = load(lightest);
    for (const auto& item : unit.seconds) lightest.setups.insert(*item.first);
    if (&lightest == &shares[shard.index - 1]) own.insert(unit.id);
  }
  Plans kept = plans;
  std::erase_if(kept.claims, [&](const Plan& plan) { return !own.contains(UnitId(plan.result)); });
  std::erase_if(kept.figures,
                [&](const FigurePlan& plan) { return !own.contains(plan.result.id); });
  return kept;
}

Results MergeShards(const std::vector<NamedResults>& shards) {
  CheckComplete(shards);
  const Results& first = shards[0].results;
  Results whole{.seed = first.seed,
                .budget = first.budget,
                .build = first.build,
                .papers = first.shard->papers};
  for (const std::string& id : first.shard->ids) {
    const std::size_t before = whole.claims.size() + whole.figures.size();
    const auto has_id = [&](const auto& result) { return result.id == id; };
    for (const NamedResults& shard : shards) {
      std::ranges::copy_if(shard.results.claims, std::back_inserter(whole.claims), has_id);
      std::ranges::copy_if(shard.results.figures, std::back_inserter(whole.figures), has_id);
    }
    if (const std::size_t found = whole.claims.size() + whole.figures.size() - before; found != 1)
      Reject("", "{} is in {} of the shards, but must be in one; run them all again", id, found);
  }
  return whole;
}

}  // namespace ratecheck::rates
