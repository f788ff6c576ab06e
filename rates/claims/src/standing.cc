// Where a claim stands to its paper. To call a paper wrong it has to show the paper's own words,
// and keep to its assumptions.

#include "ratecheck/input/errors.h"
#include "spec_reader.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kLongestQuote = 400;

Quote ReadQuote(const TomlTable& table) {
  table.AllowOnly({"text", "place"});
  Quote quote{table.Text("text"), table.Text("place")};
  if (quote.text.empty() || quote.place.empty())
    Reject(table.Where(), "a quote needs the paper's words as text, and their place in it");
  if (quote.text.size() > kLongestQuote) {
    Reject(table.Where("text"), "a quote may have {} bytes; keep the phrase that is tested",
           kLongestQuote);
  }
  return quote;
}

std::string ReadKind(const TomlTable& table) {
  const std::vector<std::string> kinds = {kTheoremKind, kObservationKind, kExtensionKind,
                                          kErratumKind, kNotReproducedKind};
  std::string kind = table.Text("kind");
  if (!Contains(kinds, kind)) Reject(table.Where("kind"), "{}", Unknown("kind", kind, kinds));
  return kind;
}

Verdict ReadExpectation(const TomlTable& table, bool faults_the_paper) {
  const std::string expect = table.TextOr("expect", faults_the_paper ? "refuted" : "holds");
  if (expect == "holds") return Verdict::kHolds;
  if (expect == "refuted") return Verdict::kRefuted;
  Reject(table.Where("expect"), "{}", Unknown("expectation", expect, {"holds", "refuted"}));
}

}  // namespace

void ReadStanding(const TomlTable& table, ClaimSpec& claim) {
  ClaimResult& record = claim.record;
  record.kind = table.Has("kind") ? std::optional(ReadKind(table)) : std::nullopt;
  record.quote = table.Has("quote") ? std::optional(ReadQuote(table.Table("quote"))) : std::nullopt;
  record.assumptions.clear();
  for (const Entry& assumption : claim.assumptions) record.assumptions.push_back(assumption.text);

  const bool faults_the_paper = record.kind == kErratumKind || record.kind == kNotReproducedKind;
  record.expected = ReadExpectation(table, faults_the_paper);
  if (!record.kind) return;
  const std::string where = table.Where("kind");
  if (record.kind != kExtensionKind && faults_the_paper != (record.expected == Verdict::kRefuted)) {
    Reject(table.Where("expect"),
           "a claim of the kind {} cannot expect {}; remove expect, or change the kind",
           *record.kind, ToString(record.expected));
  }
  if (faults_the_paper && !record.quote) {
    Reject(where,
           "a claim of the kind {} needs the paper's own words; add quote = {{ text = \"...\", "
           "place = \"...\" }}, or make it an extension",
           *record.kind);
  }
  if (record.kind == kErratumKind && claim.assumptions.empty()) {
    Reject(where,
           "an erratum must keep to the statement's assumptions; list them in assumes, or make it "
           "an extension");
  }
}

}  // namespace ratecheck::rates
