# cmake -DSOURCE=folder -DVERSION=x.y.z -DOUTPUT=file -P version.cmake
# Runs at every build, and touches OUTPUT only when the commit has changed.
execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "run/store/build_info.hpp"
const char* const moviola::kVersion = "${VERSION}";
const char* const moviola::kCommit = "${commit}";
]])
