# Read by ctest, with `program` and `reports` set. Each built-in claim becomes a test named by its
# id, with the labels "claim", its paper's, and "control" if it is one. Any exit code but 0 fails,
# so an inconclusive claim is never a pass or a skip.
execute_process(COMMAND ${program} list --json OUTPUT_VARIABLE listing RESULT_VARIABLE failure)
if(failure)
  add_test(claims-are-listed ${program} list)
  return()
endif()

string(JSON claims GET "${listing}" claims)
string(JSON count LENGTH "${claims}")
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON id GET "${claims}" ${index} id)
  string(JSON control_of GET "${claims}" ${index} control_of)
  string(REGEX MATCH "^[^/]+" paper ${id})
  set(labels claim ${paper})
  if(control_of)
    list(APPEND labels control)
  endif()
  string(REPLACE "/" "-" folder ${id})
  add_test(${id} ${program} verify ${id} --out ${reports}/${folder})
  set_tests_properties(${id} PROPERTIES LABELS "${labels}" RUN_SERIAL ON)
endforeach()
