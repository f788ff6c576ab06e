# Read by ctest, with `program`, `reports`, `cache`, `baselines` and `mnist` set. Each built-in claim becomes a test named
# by its id, with the labels "claim", its paper's, and "control" if it is one. A paper's claims share
# most of their runs, so one fixture checks them all and each test reads its own line. An
# inconclusive claim fails, as does one whose solver does not count. One that was not run is skipped.
execute_process(COMMAND ${program} list --json OUTPUT_VARIABLE listing RESULT_VARIABLE failure)
if(failure)
  add_test(claims-are-listed ${program} list)
  return()
endif()

set(data "")
if(EXISTS ${mnist})
  set(data RATECHECK_MNIST=${mnist})
endif()
file(MAKE_DIRECTORY ${reports})

string(JSON claims GET "${listing}" claims)
string(JSON count LENGTH "${claims}")
math(EXPR last "${count} - 1")
set(papers "")
foreach(index RANGE ${last})
  string(JSON claim GET "${claims}" ${index})
  string(JSON id GET "${claim}" id)
  string(JSON control_of GET "${claim}" control_of)
  string(REGEX MATCH "^[^/]+" paper ${id})
  list(APPEND papers ${paper})
  set(labels claim ${paper})
  if(control_of)
    list(APPEND labels control)
  endif()
  add_test(${id} grep -F " ${id} " ${reports}/${paper}.txt)
  set_tests_properties(${id} PROPERTIES LABELS "${labels}" FIXTURES_REQUIRED ${paper}
    PASS_REGULAR_EXPRESSION "^ok " SKIP_REGULAR_EXPRESSION "^-- " FAIL_REGULAR_EXPRESSION "not counted")
endforeach()

list(REMOVE_DUPLICATES papers)
foreach(paper IN LISTS papers)
  # The exit codes 1 and 3 are verdicts, which the claims' own tests report.
  add_test(${paper} sh -c [["$0" verify "$1/*" --cache "$3" --out "$2" --junit "$2.xml" >"$2.txt" || test $? = 1 -o $? = 3]]
    ${program} ${paper} ${reports}/${paper} ${cache})
  set_tests_properties(${paper} PROPERTIES LABELS "claim;${paper}" FIXTURES_SETUP ${paper}
    FIXTURES_REQUIRED empty-cache RUN_SERIAL ON ENVIRONMENT "${data}")
  add_test(baseline/${paper} ${program} compare ${baselines}/${paper}.json.gz ${reports}/${paper}
    --markdown ${reports}/${paper}.md)
  set_tests_properties(baseline/${paper} PROPERTIES LABELS "claim;baseline;${paper}" FIXTURES_REQUIRED ${paper})
endforeach()
