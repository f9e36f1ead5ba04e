# One program, since linking takes longer than any of these tests.
file(GLOB sources CONFIGURE_DEPENDS *.c)
reprise_add_c_test(test_view ${sources} ../world/support.c)
set_tests_properties(test_view PROPERTIES LABELS threads)
add_dependencies(threaded_tests test_view)

# The example's own CMakeLists.txt, as a part of this tree.
if(REPRISE_PLAYER)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/embed embed)
    reprise_add_shell_test(test_embed ${CMAKE_CURRENT_SOURCE_DIR}/test_embed.sh)
endif()
