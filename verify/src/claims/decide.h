// One decision for each kind of claim. Each throws std::invalid_argument for a malformed claim,
// then states the claim in `judgement`, and then adds its verdict or throws Undecidable.
#pragma once

#include "ratecheck/verify/judge.h"

namespace ratecheck::internal {

void Decide(const Curve& curve, const Rate& stated, const JudgeOptions& options,
            Judgement& judgement);
void Decide(const Curve& curve, const Shape& claim, const JudgeOptions& options,
            Judgement& judgement);
void Decide(const Curve& curve, const Value& claim, const JudgeOptions& options,
            Judgement& judgement);
void Decide(const Curve& curve, const Curve& other, const Comparison& claim,
            const JudgeOptions& options, Judgement& judgement);

// The rate above a floor that is not known. Differences between neighbouring sizes decide wherever
// they give a slope, since they assume nothing about the early sizes. But they need a constant
// ratio and little noise, and otherwise a fitted law decides.

// Returns whether the law could be fitted, and has decided.
bool DecideByLaw(const Curve& curve, const Rate& claim, const JudgeOptions& options,
                 Judgement& judgement);

}  // namespace ratecheck::internal
