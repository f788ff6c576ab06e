// The public API of the verify library. docs/library.md lists it.
#pragma once

#include "ratecheck/verify/claim.h"
#include "ratecheck/verify/curve.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/judgement.h"
#include "ratecheck/verify/measure.h"
