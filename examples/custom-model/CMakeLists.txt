cmake_minimum_required(VERSION 3.22)
project(CustomModel LANGUAGES CXX)

set(MOVIOLA_GIT_URL "" CACHE STRING "Build Moviola from this repository, in place of an installed one")
if(MOVIOLA_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Moviola GIT_REPOSITORY ${MOVIOLA_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Moviola)
else()
  find_package(Moviola REQUIRED)
endif()

add_executable(my-runner main.cpp)
target_link_libraries(my-runner PRIVATE Moviola::moviola)
