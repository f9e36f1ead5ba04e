reprise_add_test_folder(${CMAKE_CURRENT_SOURCE_DIR})
# It compares the sandbox with a plain Lua in the same program.
target_link_libraries(test_sandbox_patterns PRIVATE ${REPRISE_LUA_ARCHIVE} ${CMAKE_DL_LIBS})
