# Built with the tests so that they keep compiling, but never run as tests: timings are not verdicts.
add_executable(verdict_benchmark verdict_benchmark.cc)
ratecheck_configure(verdict_benchmark)
target_include_directories(verdict_benchmark PRIVATE ..)
target_link_libraries(verdict_benchmark PRIVATE ratecheck::verify fmt::fmt)
