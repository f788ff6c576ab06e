#include <fmt/format.h>

#include <sstream>

#include "markup.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"

namespace ratecheck::reports {
namespace {

std::string XmlLines(const std::string& text) {
  std::istringstream lines(text);
  std::string xml;
  for (std::string line; std::getline(lines, line);) xml += XmlText(line) + '\n';
  return xml;
}

std::string FullEvidence(const ClaimResult& claim) {
  std::string text = claim.statement + '\n';
  for (const CheckResult& check : claim.checks)
    text += fmt::format("{} {}", check.quantity, ToString(check.judgement));
  if (claim.solver) text += fmt::format("solver: {}\n", Solved(claim));
  return XmlLines(text + claim.command);
}

// A pass is only as good as its caveats.
std::string WithNotes(const ClaimResult& claim) {
  std::string xml = XmlText(Measured(claim)) + (claim.cache ? "; " + kFromTheCache : "");
  for (const CheckResult& check : claim.checks) {
    for (const std::string& note : check.judgement.notes) {
      xml += fmt::format("\nnote{}: {}",
                         claim.checks.size() > 1 ? " on " + XmlText(check.quantity) : "",
                         XmlText(note));
    }
  }
  return xml;
}

// Claims share their runs and have no time of their own, but some readers insist on one.
std::string TestCase(const ClaimResult& claim) {
  std::string body;
  if (!claim.verdict) {
    body = fmt::format(R"(<skipped message="{}"/>)", XmlText(claim.not_run_reason));
  } else if (claim.as_expected()) {
    body = fmt::format("<system-out>{}</system-out>", WithNotes(claim));
  } else {
    body = fmt::format(R"(<failure type="{0}" message="{0}, expected {1}: {2}">{3}</failure>)",
                       VerdictName(claim), ToString(claim.expected), XmlText(Measured(claim)),
                       FullEvidence(claim));
  }
  return fmt::format(
      "    <testcase name=\"{}\" classname=\"{}\" time=\"0\">\n      {}\n    </testcase>\n",
      XmlText(claim.id), claim.paper.empty() ? "ratecheck" : XmlText(claim.paper), body);
}

}  // namespace

std::string ToJunit(const Results& results) {
  std::string cases;
  std::size_t skipped = 0;
  std::size_t failures = 0;
  for (const ClaimResult& claim : results.claims) {
    cases += TestCase(claim);
    skipped += claim.verdict ? 0 : 1;
    failures += claim.verdict && !claim.as_expected() ? 1 : 0;
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="{1}">
{2}  </testsuite>
</testsuites>
)",
                     fmt::format(R"(name="ratecheck" tests="{}" failures="{}" errors="0" time="0")",
                                 results.claims.size(), failures),
                     skipped, cases);
}

}  // namespace ratecheck::reports
