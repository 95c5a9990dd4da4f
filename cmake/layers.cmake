# The instruction sets that Highway is not to compile for. Processors that have them run the nearest of the others.
# Scalable vectors cannot be kept in arrays, as the kernels do. SSSE3, and the refinements of AVX-512, which have
# the bits below its own, would only lengthen the build.
set(MOVIOLA_DISABLED_TARGETS "(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3|(HWY_AVX3-1))")

# moviola_layer(NAME [PUBLIC libraries] [PRIVATE libraries]) makes a static library of src/NAME, on top of the
# layer declared before it.
function(moviola_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(moviola_${name} STATIC ${sources})
  # Highway compiles a file once for each instruction set by including it again, so it must stand alone.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS -O3 COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=${MOVIOLA_DISABLED_TARGETS}")
  if(MOVIOLA_LAYERS)
    list(GET MOVIOLA_LAYERS -1 below)
    target_link_libraries(moviola_${name} PUBLIC moviola_${below})
    moviola_use_precompiled(moviola_${name} moviola_headers)
  else()
    target_include_directories(moviola_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                                      $<INSTALL_INTERFACE:include/moviola>)
    target_compile_features(moviola_${name} PUBLIC cxx_std_20)
    # Armadillo calls OpenBLAS directly, never prints, and starts no threads of its own.
    target_compile_definitions(moviola_${name} PUBLIC ARMA_DONT_USE_WRAPPER ARMA_DONT_USE_OPENMP
      ARMA_DONT_USE_SUPERLU ARMA_DONT_USE_ARPACK ARMA_DONT_USE_HDF5 ARMA_WARN_LEVEL=0
      ARMA_DONT_PRINT_EXCEPTIONS)
    # By default it asks for aligned blocks, which glibc cannot use again for the next one of the same size: a long
    # sweep then grew to many times the memory that it held.
    target_compile_definitions(moviola_${name} PUBLIC ARMA_ALIEN_MEM_ALLOC_FUNCTION=std::malloc
      ARMA_ALIEN_MEM_FREE_FUNCTION=std::free)
  endif()
  if(ARGN)
    target_link_libraries(moviola_${name} ${ARGN})
  endif()
  set(MOVIOLA_LAYERS ${MOVIOLA_LAYERS} ${name} PARENT_SCOPE)
endfunction()

# Fails the build when a folder includes a later one.
function(moviola_enforce_layers)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS src/*.cpp src/*.hpp)
  string(REPLACE ";" "," layers "${MOVIOLA_LAYERS}")
  add_custom_command(OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DLAYERS=${layers} -DSOURCE=${PROJECT_SOURCE_DIR}/src
            -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${files} COMMENT "Checking the includes between folders")
  add_custom_target(moviola_layers DEPENDS layers.checked)
  add_dependencies(moviola_cli moviola_layers)
endfunction()
