# The programs that scripts/portable runs: run_<game> and pinned_bits on every target, and
# stage_<game> where there are scenes.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_custom_target(portable_programs)
if(EMSCRIPTEN)
    # Above this, each link spends most of its time on the size of the output.
    add_link_options(-O1)
endif()

function(add_part name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${name} PRIVATE -Wno-unused-parameter)
    target_link_libraries(${name} PUBLIC Reprise::core)
endfunction()

function(add_program name)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_dependencies(portable_programs ${name})
endfunction()

add_part(portable_host host.c)
add_part(portable_run run.c)
add_part(portable_stage stage.c)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/src)
# Physics differs between platforms, and the arena needs more than the core.
list(FILTER examples EXCLUDE REGEX "/(crates|arena)/src$")
foreach(folder IN LISTS examples ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/oddments/src)
    cmake_path(GET folder PARENT_PATH project)
    cmake_path(GET project FILENAME game)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_part(game_${game} ${sources})
    add_program(run_${game} portable_run portable_host game_${game})
    if(REPRISE_CONTENT)
        add_program(stage_${game} portable_stage portable_host game_${game} Reprise::content)
    endif()
endforeach()

add_part(portable_bits ../math/test_pinned_bits.c)
target_include_directories(portable_bits PRIVATE stand_in)
add_program(pinned_bits portable_bits)

# A game that fuses, with its probe turned off, shows that the comparison can fail. Only a source
# file's own options come after the library's.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    add_part(game_fused oddments/src/game.c)
    target_compile_definitions(game_fused PRIVATE RP_UNCHECKED_ARITHMETIC)
    set_target_properties(game_fused PROPERTIES LAST_OPTIONS -ffp-contract=fast)
    set_source_files_properties(oddments/src/game.c PROPERTIES
        COMPILE_OPTIONS $<TARGET_PROPERTY:LAST_OPTIONS>)
    add_program(run_fused portable_run portable_host game_fused)
endif()
