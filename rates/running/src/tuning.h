// Finds the best values of the searched keys, by Hooke and Jeeves's pattern search on logarithmic
// axes: it moves to the best neighbour while there is one, and then looks closer.
#pragma once

#include <map>
#include "trials.h"

namespace ratecheck::rates {

struct Tuned {
  Place best = {};
  Found found = {};  // Has a stencil if the best setting could be run, even beside a problem.
};

// The first keys are held at `fixed`. Throws RunsPending.
Tuned Tune(const Place& fixed, Trials& trials);

// About `value` times e^`step`. For a whole key it is whole, and not `value` itself.
double Stepped(const SearchedKey& key, double value, double step);
// The logarithm of the ratio between neighbours.
double StepOf(const std::vector<double>& grid);

// Finds the least value of a key that meets a condition, with any other searched keys at their
// best.

class Threshold {
 public:
  explicit Threshold(Trials& trials) : trials_(trials), spec_(trials.search().spec) {}

  // Throws RunsPending.
  Found Find();

 private:
  const Tuned& At(double value);
  Standing StandingAt(double value) { return trials_.StandingOf(At(value).best); }
  bool Meets(double value);
  bool IsNarrowEnough(double low, double high);
  Found Conclude(double low, double high);

  Trials& trials_;
  const SearchSpec& spec_;
  std::map<double, Tuned> tuned_;  // So that a replay does not tune them again.
};

}  // namespace ratecheck::rates
