# Builds the studio's page from SOURCE into the folder OUT, with cmake -P. All else works without it, so a failure is
# only a warning. npm's packages go in the folder WORK, unless SOURCE has them.
file(REMOVE_RECURSE ${OUT})
set(mend "esker studio has no page: install Node 20.19 or later, with npm, and build again.")
find_program(npm npm)
if(NOT npm)
  message(WARNING ${mend})
  return()
endif()

set(failed 0)
set(fetched ${SOURCE}/node_modules/.package-lock.json)
if(NOT EXISTS ${fetched} OR NOT ${fetched} IS_NEWER_THAN ${SOURCE}/package-lock.json)
  file(REMOVE_RECURSE ${WORK}/studio)
  file(COPY ${SOURCE}/studio ${SOURCE}/package.json ${SOURCE}/package-lock.json DESTINATION ${WORK})
  set(SOURCE ${WORK})
  execute_process(COMMAND ${npm} ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
    WORKING_DIRECTORY ${SOURCE} RESULT_VARIABLE failed)
endif()
if(NOT failed)
  execute_process(COMMAND ${npm} exec --no -- vite build studio --logLevel warn --outDir ${OUT}
    WORKING_DIRECTORY ${SOURCE} RESULT_VARIABLE failed)
endif()
if(failed)
  file(REMOVE_RECURSE ${OUT})
  message(WARNING "npm failed, so ${mend}")
endif()
