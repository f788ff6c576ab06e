# Read by ctest for ratecheck_add_claims, which sets `program`, `claim_file`, `prefix`, `arguments` and
# `properties`. A file that cannot be read becomes one failing test that shows why.
execute_process(COMMAND "${program}" list "${claim_file}" --json
  OUTPUT_VARIABLE listing ERROR_QUIET RESULT_VARIABLE failure)
if(failure)
  add_test("${prefix}${claim_file}" "${program}" list "${claim_file}")
  set_tests_properties("${prefix}${claim_file}" PROPERTIES LABELS claim)
  return()
endif()

string(JSON count LENGTH "${listing}" claims)
set(index 0)
while(index LESS count)
  string(JSON id GET "${listing}" claims ${index} id)
  string(JSON control_of GET "${listing}" claims ${index} control_of)
  math(EXPR index "${index} + 1")
  string(LENGTH "${control_of}" is_control)
  if(NOT is_control)
    add_test("${prefix}${id}" "${program}" verify "${claim_file}" "--only=${id}" --no-cache --no-report ${arguments})
    set_tests_properties("${prefix}${id}" PROPERTIES LABELS claim ${properties})
  endif()
endwhile()
