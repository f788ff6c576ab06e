#include <algorithm>
#include <cctype>
#include <set>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/columns.h"
#include "readings.h"

namespace ratecheck::rates {
namespace {

// Runs with names, such as adam and sgd, are more likely settings than seeds.
std::optional<std::size_t> GuessSeedColumn(const Table& table, const ColumnRoles& roles) {
  std::optional<std::size_t> seed;
  table.scan([&](const Row& row) {
    if (std::ranges::none_of(roles.y, [&](std::size_t k) { return IsNumber(row.cells[k]); }))
      return true;
    for (std::size_t k = 0; k < table.columns.size() && !seed; ++k) {
      const bool free = k != roles.x && !roles.is_value[k] && !Contains(roles.groups, k);
      const std::string& name = table.columns[k];
      if (free && NamesASeed(name) && name.find_first_of("0123456789") == kNone &&
          (IsNumber(row.cells[k]) || NamesASeed(row.cells[k]) ||
           (Normalized(name) == "seed" && !IsMissing(row.cells[k]))))
        seed = k;
    }
    return false;
  });
  return seed;
}

void FindSizesInHeader(const Table& table, const CurveRequest& request, ColumnRoles& roles) {
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    const std::string& name = table.columns[k];
    if (ReadingsOf(name).with_point) {
      roles.y.push_back(k);
    } else if (name.find_first_of("0123456789") == 0) {
      RejectData(table.name, "the heading '{}' is no number; write it as 1000 or 1e3",
                 Excerpt(name));
    }
  }
  if (roles.y.empty())
    RejectData(table.name, "no column has a number for its name, as @header needs");
  roles.sizes_in_header = true;
  roles.size_name = "size";
  roles.quantity = request.y.empty() ? "value" : request.y[0];
}

void FindValues(const Table& table, const CurveRequest& request, ColumnRoles& roles) {
  std::set<std::size_t> taken;
  roles.size_name = "row";
  if (request.x != kSizesByRow) {
    roles.x = FindColumn(table, request.x);
    roles.size_name = table.Label(*roles.x);
    taken.insert(*roles.x);
  }
  for (const std::string& name : request.y) {
    for (const std::size_t column : FindColumns(table, name)) {
      if (taken.insert(column).second) roles.y.push_back(column);
    }
  }
  if (roles.y.empty())
    RejectData(table.name, "the sizes and the values are both '{}'; name two columns",
               roles.size_name);
  const auto is_seed = [&](std::size_t k) { return NamesASeed(table.columns[k]); };
  roles.y_are_seeds =
      roles.y.size() > 1 && (request.wide == Wide::kAuto ? std::ranges::all_of(roles.y, is_seed)
                                                         : request.wide == Wide::kSeeds);
  roles.y_are_lists = table.has_lists && roles.y_are_seeds &&
                      NameOfList(table.columns[roles.y[0]]) != table.columns[roles.y[0]];
  roles.quantity = roles.y.size() == 1 ? table.Label(roles.y[0]) : Join(request.y, ", ");
}

}  // namespace

bool NamesASeed(std::string_view name) {
  return R"((?:^| )(?:seed|replicate|repetition|repeat|rep|trial|run)(?: id| index)?[\d =]*$)"_re
      .IsIn(Normalized(name));
}

bool NamesASummary(std::string_view name) {
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0) return false;
  return R"((?i)\A(?:(?:geo)?mean|avg|average|median|std(?:d?ev|err)?|sd|sem?|var|min|max|sum|count|(?:over)?all|(?:grand.|sub)?totals?)[:.]?\z)"_re
      .IsIn(name);
}

ColumnRoles FindRoles(const Table& table, const CurveRequest& request) {
  ColumnRoles roles;
  if (request.x == kSizesInHeader) {
    FindSizesInHeader(table, request, roles);
  } else {
    FindValues(table, request, roles);
  }
  roles.is_value.resize(table.columns.size());
  for (const std::size_t k : roles.y) roles.is_value[k] = true;
  for (const std::string& name : request.groups) {
    if (name == "file" && !ColumnNamed(table, name)) {
      roles.by_file = true;
    } else {
      Append(roles.groups, FindColumns(table, name));
    }
  }
  if (!request.stderr_column.empty()) {
    roles.error = FindColumn(table, request.stderr_column);
    if (roles.y.size() > 1 || !request.seed_column.empty() ||
        (request.files.size() > 1 && !roles.by_file)) {
      Reject("",
             "a standard error goes with one mean for each size; with several seeds, columns or "
             "files leave it out");
    }
  } else if (!request.seed_column.empty()) {
    roles.seed = FindColumn(table, request.seed_column);
  } else if (request.repeats == Repeats::kAuto) {
    roles.seed = GuessSeedColumn(table, roles);
    roles.seed_guessed = roles.seed.has_value();
  }
  return roles;
}

}  // namespace ratecheck::rates
