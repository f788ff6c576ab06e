# Built and run with the tests, so that what the docs quote is known to work.
foreach(example IN ITEMS monte_carlo own_model runge_kutta sort)
  add_executable(${example}_example ${example}_test.cc)
  ratecheck_configure(${example}_example)
  target_link_libraries(${example}_example PRIVATE ratecheck::gtest GTest::gtest_main)
  add_test(NAME example/${example} COMMAND ${example}_example)
endforeach()
target_link_libraries(own_model_example PRIVATE ratecheck::core)

add_executable(without_gtest_example without_gtest.cc)
ratecheck_configure(without_gtest_example)
target_link_libraries(without_gtest_example PRIVATE ratecheck::verify)
add_test(NAME example/without_gtest COMMAND without_gtest_example)
set_property(DIRECTORY PROPERTY LABELS example)
