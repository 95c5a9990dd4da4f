# Parsing the headers of Armadillo and the like is a third of the work of compiling a file, so it is done once.
# Only under GCC, which falls back on the plain headers if a target's flags differ, where Clang would stop.

# moviola_precompile(NAME headers...) makes the target NAME, which is to be given the flags of those that use it.
function(moviola_precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_precompile_headers(${name} PRIVATE <algorithm> <armadillo> <filesystem> <functional> <map> <ranges> <set>
                              <stop_token> <unordered_map> <fmt/format.h> <nlohmann/json.hpp> ${ARGN})
  endif()
endfunction()

function(moviola_use_precompiled target name)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_precompile_headers(${target} REUSE_FROM ${name})
  endif()
endfunction()
