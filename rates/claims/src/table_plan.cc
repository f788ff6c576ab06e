// Reads a claim's table while planning, since its rows decide the sizes.
#include <algorithm>
#include <set>

#include "ratecheck/claims/plan.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

void ReadInto(RecordedCurves& curves, const ClaimSpec& claim, const EffectiveClaim& effective,
              const Entries& changes) {
  const auto read = [&](const std::string& quantity, const Scales& scales) {
    curves[quantity] = ReadRecorded(claim, effective, changes, quantity, scales);
  };
  const bool even = std::ranges::any_of(effective.layer.predictions, [](const PredictionSpec& p) {
    return p.entries.Find("factor") != nullptr || p.entries.Find("levels") != nullptr;
  });
  for (const auto& item : claim.ceilings.items()) {
    if (item.first != "diverged") read(item.first, {.even = even});
  }
  for (const PredictionSpec& prediction : effective.layer.predictions) {
    const auto has = [&](const char* key) { return prediction.entries.Find(key) != nullptr; };
    read(prediction.quantity,
         {(has("rate") || has("order") || has("compare") || has("shape")) && !has("floor"),
          has("factor") || has("levels"), has("quantile")});
  }
}

}  // namespace

RecordedCurve ReadRecorded(const ClaimSpec& claim, const EffectiveClaim& effective,
                           const Entries& changes, const std::string& quantity,
                           const Scales& scales) {
  Entries entries = effective.layer.values;
  entries.Override(changes);
  const Setup setup = Scope(*claim.source, entries, Method::kSimulate, claim.where).MakeSetup();
  try {
    return claim.source->Read(setup, quantity, scales);
  } catch (const InputError& error) {
    RejectData(claim.where, "{}", error.what());
  }
}

ClaimTables ReadClaimTables(const ClaimSpec& claim, const EffectiveClaim& effective) {
  ClaimTables tables;
  ReadInto(tables.own, claim, effective, {});
  if (claim.other) ReadInto(tables.other, claim, effective, claim.other->parameters);
  std::set<double> sizes;
  for (const RecordedCurves* curves : {&tables.own, &tables.other}) {
    for (const auto& item : *curves) {
      for (const Point& point : item.second.curve.points()) sizes.insert(point.size);
    }
  }
  tables.sizes = {{sizes.begin(), sizes.end()}, false, claim.where};
  return tables;
}

}  // namespace ratecheck::rates
