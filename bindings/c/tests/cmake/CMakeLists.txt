cmake_minimum_required(VERSION 3.10)
project(uses_quadpass CXX)

set(CMAKE_CXX_STANDARD 98)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-pedantic -Wall -Wextra -Werror)

find_package(quadpass 0.2 REQUIRED)

add_executable(shared main.cpp)
target_link_libraries(shared PRIVATE quadpass::quadpass)

add_executable(static main.cpp)
target_link_libraries(static PRIVATE quadpass::static)
