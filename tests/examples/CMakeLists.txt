# The roguelike's own sources are linked into its test, which needs hundreds of runs and a fork.
set(roguelike ${PROJECT_SOURCE_DIR}/examples/roguelike/src)
file(GLOB roguelike_sources CONFIGURE_DEPENDS ${roguelike}/*.c)
reprise_add_c_test(test_roguelike test_roguelike.c ${roguelike_sources})
target_include_directories(test_roguelike PRIVATE ${roguelike})
target_include_directories(test_roguelike SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(test_roguelike PRIVATE _POSIX_C_SOURCE=200809L)

reprise_add_shell_test(test_examples ${CMAKE_CURRENT_SOURCE_DIR}/test_examples.sh)
reprise_add_shell_test(test_pickups ${CMAKE_CURRENT_SOURCE_DIR}/test_pickups.sh)

# The tool builds the others when they run. This holds them to the tree's warnings and linters.
foreach(example arena crates crowd dungeon pickups runtime_components skirmish vault)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${example}/src/*.c)
    add_library(example_${example} OBJECT ${sources})
    target_link_libraries(example_${example} PRIVATE Reprise::core)
    target_compile_options(example_${example} PRIVATE -O0 -Wno-unused-parameter)
endforeach()
