# What `cmake --install` and CPack deliver. Each component has an export file of its own, so that a
# user of one needs no dependency of another.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ratecheck)

# Further arguments are the public headers, relative to the include folder of `folder`.
function(ratecheck_install component target folder)
  install(TARGETS ${target} EXPORT ratecheck-${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  foreach(header IN LISTS ARGN)
    cmake_path(GET header PARENT_PATH parent)
    install(FILES ${folder}/include/ratecheck/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ratecheck/${parent})
  endforeach()
endfunction()

ratecheck_install(verify ratecheck_verify verify
  verify.h verify/claim.h verify/curve.h verify/judge.h verify/judgement.h verify/measure.h)
ratecheck_install(gtest ratecheck_gtest verify gtest.h)
set(components verify gtest)
if(NOT RATECHECK_VERIFY_ONLY)
  list(APPEND components core program)
  ratecheck_install(core ratecheck_language core/language core/formula.h)
  ratecheck_install(core ratecheck_engine core/engine
    core/gaussian.h core/models.h core/output.h core/rule.h core/schedule.h core/sgd.h)
  ratecheck_install(program ratecheck rates)
  install(FILES cmake/add_claims.cmake cmake/discover_claims.cmake
    DESTINATION ${config_folder})
endif()
foreach(component IN LISTS components)
  install(EXPORT ratecheck-${component} NAMESPACE ratecheck:: DESTINATION ${config_folder})
endforeach()

# Every release keeps what an earlier one offered.
write_basic_package_version_file(ratecheck-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/ratecheck-config.cmake ${PROJECT_BINARY_DIR}/ratecheck-config-version.cmake
  DESTINATION ${config_folder})
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN ".*" EXCLUDE PATTERN CMakeLists.txt EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The ratecheck authors")
  set(CPACK_PACKAGE_DESCRIPTION "Fits the slope of a measured curve with an honest interval, and answers\nholds, refuted or inconclusive. Has the program and the C++ libraries.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "dataset-fashion-mnist, libfmt-dev, libgmock-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libhwy-dev)
  include(CPack)
endif()
