file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    reprise_add_c_test(${name} ${program} ../assets/project.c ../world/support.c)
    target_compile_definitions(${name} PRIVATE _XOPEN_SOURCE=700)
    target_link_libraries(${name} PRIVATE Reprise::zip)
endforeach()

reprise_add_shell_test(test_tool_engine ${CMAKE_CURRENT_SOURCE_DIR}/test_tool_engine.sh)
