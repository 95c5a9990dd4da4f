# moviola_embed(TARGET HEADER NAME=FILE...) compiles text files into TARGET, as the string_views that HEADER
# declares. The build runs this same file as a script whenever one of them changes.
if(CMAKE_SCRIPT_MODE_FILE)
  set(source "#include \"${HEADER}\"\n\nusing namespace std::string_view_literals;\n")
  foreach(entry IN LISTS ENTRIES)
    string(REGEX MATCH "^([^=]+)=(.+)$" entry "${entry}")
    file(READ "${CMAKE_MATCH_2}" text)
    string(APPEND source "constinit const std::string_view moviola::${CMAKE_MATCH_1} = "
                         "R\"embedded(${text})embedded\"sv;\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${source}")
  return()
endif()

function(moviola_embed target header)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp)
  list(TRANSFORM ARGN REPLACE "^[A-Za-z]+=" "" OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DHEADER=${header} -DOUTPUT=${output} "-DENTRIES=${ARGN}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} COMMENT "Embedding the files of ${target}" VERBATIM)
  # In TARGET itself, a generated file would hold up its other sources until all that it links to is built.
  add_library(${target}_embedded OBJECT ${output})
  target_include_directories(${target}_embedded PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_embedded>)
endfunction()
