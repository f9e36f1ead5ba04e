add_library(animation_support OBJECT stage.c models.c ../assets/project.c ../world/support.c)
target_compile_definitions(animation_support PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(animation_support PUBLIC reprise_testing Reprise::zip)

file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    reprise_add_c_test(${name} ${program})
    target_link_libraries(${name} PRIVATE animation_support)
endforeach()

# Its own copy of the loader looks for a library that is not there.
target_sources(test_no_assimp PRIVATE ${PROJECT_SOURCE_DIR}/src/engine/model_import.c)
target_include_directories(test_no_assimp SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
target_compile_definitions(test_no_assimp PRIVATE
    RP_ASSIMP_FOLDER="${CMAKE_CURRENT_BINARY_DIR}" RP_ASSIMP_FILE="libassimp-absent.so")
