# These look for a library, and note it if it is absent or too old. moviola_report_needs then names all such at once.
# DEBIAN is the package that has the library.

function(moviola_note_need name debian found version oldest)
  if(NOT found)
    set(fault "is missing")
  elseif(oldest AND version VERSION_LESS oldest)
    set(fault "is version ${version}")
  else()
    return()
  endif()
  if(oldest)
    string(APPEND fault ", and ${oldest} or later is needed")
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY MOVIOLA_NEEDS "  ${name} ${fault} (on Debian: ${debian})\n")
endfunction()

# moviola_need_package(NAME DEBIAN [AT_LEAST VERSION] [arguments of find_package]). The version is not left to
# find_package, since some packages refuse to stand in for an earlier major version.
macro(moviola_need_package name debian)
  cmake_parse_arguments(moviola_need "" AT_LEAST "" ${ARGN})
  find_package(${name} QUIET ${moviola_need_UNPARSED_ARGUMENTS})
  moviola_note_need(${name} ${debian} "${${name}_FOUND}" "${${name}_VERSION}" "${moviola_need_AT_LEAST}")
endmacro()

# moviola_need_module(NAME MODULE DEBIAN [AT_LEAST VERSION]) makes PkgConfig::NAME.
function(moviola_need_module name module debian)
  cmake_parse_arguments(need "" AT_LEAST "" ${ARGN})
  pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  moviola_note_need(${name} ${debian} "${${name}_FOUND}" "${${name}_VERSION}" "${need_AT_LEAST}")
  if(need_AT_LEAST AND ${name}_VERSION VERSION_LESS need_AT_LEAST)
    unset(${name}_FOUND CACHE)  # Or a newer one would not be looked for.
  endif()
endfunction()

# moviola_need_header(NAME HEADER DEBIAN) makes Headers::NAME.
function(moviola_need_header name header debian)
  find_path(MOVIOLA_${name}_HEADERS ${header})
  moviola_note_need(${header} ${debian} "${MOVIOLA_${name}_HEADERS}" "" "")
  add_library(Headers::${name} INTERFACE IMPORTED)
  target_include_directories(Headers::${name} INTERFACE ${MOVIOLA_${name}_HEADERS})
endfunction()

function(moviola_report_needs)
  get_property(needs GLOBAL PROPERTY MOVIOLA_NEEDS)
  if(needs)
    message(FATAL_ERROR "Moviola cannot be built here:\n${needs}See docs/install.md.")
  endif()
endfunction()
