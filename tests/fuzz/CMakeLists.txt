# A libFuzzer program for each NAME_fuzzer.cpp. They run outside CI:
#   CXX=clang++ cmake -B build-fuzz -G Ninja -DMOVIOLA_FUZZ=ON && ninja -C build-fuzz table_fuzzer
#   mkdir corpus && build-fuzz/tests/fuzz/table_fuzzer corpus -max_total_time=600 -dict=tests/fuzz/table.dict
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_include_directories(${name} PRIVATE ..)
  # Each links only the highest layer that it includes, so that little needs building.
  file(READ ${source} text)
  foreach(layer IN LISTS MOVIOLA_LAYERS)
    if(text MATCHES "#include \"${layer}/")
      set(highest ${layer})
    endif()
  endforeach()
  target_link_libraries(${name} PRIVATE moviola_${highest})
endforeach()
target_sources(workbook_fuzzer PRIVATE ../support/xlsx.cpp)
target_link_libraries(workbook_fuzzer PRIVATE PkgConfig::zip)
