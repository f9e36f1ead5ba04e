if(NOT REPRISE_PLAYER)
    return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.sh)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    reprise_add_shell_test(${name} ${script})
endforeach()

# It is a host of the plugin, and links as the tool does.
reprise_add_c_test(test_play_table test_play_table.c)
target_link_libraries(test_play_table PRIVATE Reprise::reload ${CMAKE_DL_LIBS})
target_compile_definitions(test_play_table PRIVATE PLAYER_PATH="$<TARGET_FILE:reprise_player>")
add_dependencies(test_play_table reprise_player)
set_tests_properties(test_play_table PROPERTIES ENVIRONMENT
    "LIBGL_ALWAYS_SOFTWARE=1;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt")

reprise_add_c_test(test_play_input test_play_input.c)
target_link_libraries(test_play_input PRIVATE reprise_player_parts reprise_project)
# SDL would otherwise join the message buses of whoever runs the tests.
set(no_bus unix:path=${CMAKE_CURRENT_BINARY_DIR}/no-bus)
set_tests_properties(test_play_input PROPERTIES
    ENVIRONMENT "DBUS_SESSION_BUS_ADDRESS=${no_bus};DBUS_SYSTEM_BUS_ADDRESS=${no_bus}")
