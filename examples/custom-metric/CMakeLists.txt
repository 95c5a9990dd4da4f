cmake_minimum_required(VERSION 3.22)
project(CustomMetric LANGUAGES CXX)

find_package(Moviola REQUIRED)

add_executable(my-experiment main.cpp)
target_link_libraries(my-experiment PRIVATE Moviola::moviola)
