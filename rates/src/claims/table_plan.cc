// Reads a claim's table while planning, since its rows decide the sizes.
#include <algorithm>
#include <set>

#include "claims/plan.h"
#include "sources/table_source.h"

namespace ratecheck::rates {
namespace {

void ReadInto(GivenCurves& given, const ClaimSpec& claim, const Merged& merged,
              const Entries& changes) {
  Entries entries = merged.layer.values;
  entries.Override(changes);
  const Setup setup = Scope(*claim.experiment, entries, Method::kSimulate, claim.where).MakeSetup();
  const auto read = [&](const std::string& quantity, bool positive) {
    TableCurve table = ReadQuantity(setup, claim.tables, quantity, positive, claim.where);
    given[quantity] = {std::move(table.curve), std::move(table.notes)};
  };
  for (const auto& item : claim.ceilings.items()) {
    if (item.first != "diverged") read(item.first, false);
  }
  for (const PredictionSpec& prediction : merged.layer.predictions) {
    const auto has = [&](const char* key) { return prediction.entries.Find(key) != nullptr; };
    read(prediction.quantity, has("rate") || has("compare") || has("shape"));
  }
}

}  // namespace

ClaimTables ReadClaimTables(const ClaimSpec& claim, const Merged& merged) {
  ClaimTables tables;
  ReadInto(tables.own, claim, merged, {});
  if (claim.other) ReadInto(tables.other, claim, merged, claim.other->parameters);
  std::set<double> sizes;
  for (const GivenCurves* given : {&tables.own, &tables.other}) {
    for (const auto& item : *given) {
      for (const Point& point : item.second.curve.points()) sizes.insert(point.size);
    }
  }
  tables.sizes = {{sizes.begin(), sizes.end()}, false, claim.where};
  return tables;
}

}  // namespace ratecheck::rates
