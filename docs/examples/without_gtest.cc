#include <ratecheck/verify.h>

#include <iostream>

int main() {
  // The errors of the central difference for the derivative of sin at 1.
  const auto table =
      ratecheck::Curve::Exact({0.2, 0.1, 0.05, 0.025}, {3.595e-3, 9.001e-4, 2.251e-4, 5.628e-5});
  const auto judgement = ratecheck::Judge(table, ratecheck::ParseRate("Theta(h^2) as h -> 0"));
  std::cout << judgement;
  return judgement.holds() ? 0 : 1;
}
