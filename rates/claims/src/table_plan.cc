// Reads a claim's table while planning, since its rows decide the sizes.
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
  Scales of_ceilings{.of_one_sign = false};
  for (const PredictionSpec& prediction : effective.layer.predictions) {
    read(prediction.quantity, prediction.ScalesNeeded());
    of_ceilings.even |= prediction.ScalesNeeded().even;
  }
  for (const auto& item : claim.ceilings.items()) {
    if (item.first != "diverged" && !curves.contains(item.first)) read(item.first, of_ceilings);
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
    throw BadData(claim.where, error.In(Door::kClaimFile));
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
