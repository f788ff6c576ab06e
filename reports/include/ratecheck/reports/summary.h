// The few words on a claim or a run that the terminal and the report have in common.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// The verdict, or "not-run".
[[nodiscard]] std::string_view VerdictName(const ClaimResult& claim);

// What was predicted and what was found, by the check that decided the claim.
[[nodiscard]] std::string Predicted(const ClaimResult& claim);
[[nodiscard]] std::string Measured(const ClaimResult& claim);
// What the solver found, or why it does not count. Empty for a claim without one.
[[nodiscard]] std::string Solved(const ClaimResult& claim);

inline const std::string kFromTheCache = "reused from the cache";

// As "11 of 11 as expected: 5 held, 6 refuted as intended." It counts the claims that were run.
[[nodiscard]] std::string Tally(const Results& results);

// A paper's, as "3 claims hold, 1 not reproduced, 4 controls caught". `emphasis` goes around what
// was not as expected.
[[nodiscard]] std::string Outcomes(const std::string& paper, const Results& results,
                                   std::string_view emphasis);
// The tally, what was left out and why, and what each whole paper says and how it fared.
[[nodiscard]] std::string Closing(const Results& results);

// One line a claim, then the closing.
[[nodiscard]] std::string TerminalSummary(const Results& results, bool colour);

[[nodiscard]] std::string TerminalSummary(const Calibration& calibration);

// Why a cell has no exponent, or what to beware of in it. Often empty.
[[nodiscard]] std::string NoteOn(const Cell& cell);
// A line for each of the figure's exponents, and then its notes.
[[nodiscard]] std::string ExponentsText(const FigureResult& figure);

// A heading, and each estimate with its interval.
[[nodiscard]] std::vector<std::vector<std::string>> EstimateRows(
    const std::vector<Fitted>& estimates);

// Lines of cells, padded so that the columns line up.
[[nodiscard]] std::string AlignColumns(const std::vector<std::vector<std::string>>& rows);

// Valid UTF-8 with a space for each character that could move a terminal's cursor, break a line or
// break XML.
[[nodiscard]] std::string OneLine(std::string_view text);

}  // namespace ratecheck::reports
