#include <cmath>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/table_curves.h"

namespace ratecheck::rates {
namespace {

template <auto kField>
void ReadText(const std::string& text, const std::string& /*where*/, CurveRequest& request) {
  if constexpr (requires { (request.*kField).push_back(text); }) {
    (request.*kField).push_back(text);
  } else {
    request.*kField = text;
  }
}

template <auto kField>
void ReadNumber(const std::string& text, const std::string& where, CurveRequest& request) {
  request.*kField = PlainNumber(Trim(text)).value_or(std::nan(""));
  if (std::isnan(request.*kField)) Reject(where, "'{}' must be a number such as 0.5 or 1e6", text);
}

}  // namespace

const std::vector<TableKey>& TableKeys() {
  using enum TableKey::Traits;
  using Request = CurveRequest;
  using Text = const std::string&;
  static const std::vector<TableKey> keys = {
      {"x", "COLUMN", "The sizes, by name or number; @row counts rows, @header takes the headings",
       kPlain, ReadText<&Request::x>},
      {"y", "COLUMN", "The values; several by a list or a glob", kRepeatable,
       ReadText<&Request::y>},
      {"seed_column", "COLUMN", "Tells the runs apart", kInClaimFiles,
       ReadText<&Request::seed_column>},
      {"stderr_column", "COLUMN", "The standard error of each value", kInClaimFiles,
       ReadText<&Request::stderr_column>},
      {"group", "COLUMN", "A verdict for each of its values; file for each file", kRepeatable,
       ReadText<&Request::groups>},
      {"where", "CONDITION", "Only such rows: model=small, 'lr<=0.1', 'name~BM_Sort*'",
       kRepeatable | kInClaimFiles, ReadText<&Request::conditions>},
      {"from", "X", "The least size to use", kInClaimFiles, ReadNumber<&Request::from>},
      {"to", "X", "The greatest size to use", kInClaimFiles, ReadNumber<&Request::to>},
      {"wide", "KIND", "Whether several y are seeds or groups", kPlain,
       [](Text text, Text where, Request& request) {
         request.wide = Choose<Wide>("choice", text, {"auto", "seeds", "groups"}, where);
       }},
      {"repeats", "KIND", "Rows of one size are replicates, or the last one counts", kInClaimFiles,
       [](Text text, Text where, Request& request) {
         request.repeats = Choose<Repeats>("choice", text, {"auto", "last", "replicates"}, where);
       }},
      {"decimal", "MARK", "point or comma, if 1,234 could be either", kInClaimFiles,
       [](Text text, Text where, Request& request) {
         request.decimal = Choose<Decimal>("decimal mark", text, {"auto", "point", "comma"}, where);
       }},
      {"encoding", "NAME", "Of a file that is not UTF-8, as cp1252 or utf-16", kInClaimFiles,
       ReadText<&Request::encoding>},
      {"allow_diverged", "SHARE", "Of the runs at a size, so many may be empty or NaN", kPlain,
       [](Text text, Text where, Request& request) {
         ReadNumber<&Request::allowed_divergence>(text, where, request);
         if (request.allowed_divergence < 0 || request.allowed_divergence >= 1)
           Reject(where, "{} must be from 0 to below 1", text);
       }}};
  return keys;
}

const TableKey* FindTableKey(std::string_view name) {
  return FindIn(TableKeys(), name, &TableKey::name);
}

}  // namespace ratecheck::rates
