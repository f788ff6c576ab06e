ratecheck_add_library(verify
  src/advice.cc
  src/curve.cc
  src/decide_rate.cc
  src/decide_shape.cc
  src/decide_value.cc
  src/distributions.cc
  src/judge.cc
  src/judgement.cc
  src/local_slope_rule.cc
  src/log_curve.cc
  src/parse_rate.cc
  src/quantile_curve.cc
  src/screening.cc
  src/slope.cc
  src/window_rule.cc)
target_link_libraries(ratecheck_verify PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
