# Run at every build, so that the commit is never stale. The file changes only when its text does.

execute_process(COMMAND git --git-dir=.git describe --always --dirty --abbrev=12 --exclude=*
  WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE commit RESULT_VARIABLE failed
  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(failed)
  set(commit unknown)
endif()
string(REPLACE "|" "\\n" BUILT_WITH "${BUILT_WITH}")
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "support/version.h"

const char rb_version[] = "@VERSION@";
const char rb_commit[] = "@commit@";
const char rb_built_with[] = "@BUILT_WITH@\n";
]])
