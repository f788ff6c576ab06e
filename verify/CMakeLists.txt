ratecheck_add_library(. $<BUILD_INTERFACE:Boost::headers>)
ratecheck_optimize(2 ratecheck_verify)

# The matchers are one header, compiled against the user's own GoogleTest. Only a project that links
# them needs it.
if(NOT TARGET GTest::gmock)
  find_package(GTest QUIET)
endif()
add_library(ratecheck_gtest INTERFACE)
add_library(ratecheck::gtest ALIAS ratecheck_gtest)
set_target_properties(ratecheck_gtest PROPERTIES EXPORT_NAME gtest)
target_link_libraries(ratecheck_gtest INTERFACE ratecheck::verify GTest::gmock)
