cmake_minimum_required(VERSION 3.25)
project(Embed C)

if(NOT TARGET Reprise::core)
    find_package(Reprise REQUIRED COMPONENTS core)
endif()
find_package(SDL2 REQUIRED)

add_executable(embed main.c)
set_target_properties(embed PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
# A hook must take parameters that it may have no use for.
target_compile_options(embed PRIVATE -Wno-unused-parameter)
target_link_libraries(embed PRIVATE Reprise::core SDL2::SDL2)
