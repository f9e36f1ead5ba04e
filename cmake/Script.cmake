# Reprise::script, which holds its own copy of Lua.

include(${CMAKE_CURRENT_LIST_DIR}/RepriseLua.cmake)

# For code in this tree that includes the headers of src/script.
add_library(reprise_lua_headers INTERFACE)
target_include_directories(reprise_lua_headers SYSTEM INTERFACE ${REPRISE_LUA_HEADERS})

reprise_add_library(script script script/declare script/proxy script/sandbox)
target_sources(reprise_script PRIVATE ${REPRISE_LUA_OBJECTS})
target_include_directories(reprise_script SYSTEM PRIVATE ${REPRISE_LUA_HEADERS} ${XXHASH_INCLUDE_DIR})
target_link_libraries(reprise_script PUBLIC reprise_content)
target_link_libraries(reprise_all INTERFACE reprise_script)
