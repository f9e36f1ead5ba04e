# Makes a private copy of the system's static Lua 5.4, and sets REPRISE_LUA_OBJECTS and
# REPRISE_LUA_HEADERS. Every symbol that the copy defines gets the prefix rp_, and its headers say
# so, which leaves a host free to link a Lua of its own. Some calls that it makes are diverted to
# src/script/sandbox_diverted.h. The linker's --wrap would divert the host's calls too.

find_path(REPRISE_LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua54 lua-5.4)
find_library(REPRISE_LUA_ARCHIVE NAMES liblua5.4.a liblua54.a liblua.a)
if(REPRISE_LUA_INCLUDE_DIR)
    file(STRINGS ${REPRISE_LUA_INCLUDE_DIR}/lua.h is_lua_54 REGEX "define LUA_VERSION_NUM.*504")
endif()
if(NOT is_lua_54 OR NOT REPRISE_LUA_ARCHIVE OR NOT CMAKE_OBJCOPY OR NOT CMAKE_NM)
    message(FATAL_ERROR "Lua 5.4's static library, objcopy or nm is missing. "
        "Install them (liblua5.4-dev and binutils on Debian), "
        "or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()

function(reprise_copy_lua folder)
    # The libraries that scripts do not get are left out.
    set(members lapi lauxlib lbaselib lcode lctype ldebug ldo ldump lfunc lgc llex lmathlib lmem
        lobject lopcodes lparser lstate lstring lstrlib ltable ltablib ltm lundump lutf8lib lvm lzio)

    set(scratch ${folder}/scratch)
    file(MAKE_DIRECTORY ${scratch} ${folder}/include)
    set(run WORKING_DIRECTORY ${scratch} COMMAND_ERROR_IS_FATAL ANY)
    list(TRANSFORM members APPEND .o OUTPUT_VARIABLE objects)
    execute_process(COMMAND ${CMAKE_AR} x ${REPRISE_LUA_ARCHIVE} ${objects} ${run})
    execute_process(COMMAND ${CMAKE_NM} -gP --defined-only ${objects} OUTPUT_VARIABLE listing ${run})
    string(REGEX MATCHALL "\nlua[A-Za-z0-9_]+" defined "${listing}")
    list(TRANSFORM defined STRIP)

    foreach(member IN LISTS members)
        set(names ${defined})
        set(renames "")
        list(TRANSFORM names REPLACE "(.+)" "\\1 rp_\\1\n")
        string(JOIN "" renames "${renames}" ${names})
        file(WRITE ${scratch}/renames "${renames}")
        execute_process(COMMAND ${CMAKE_OBJCOPY} --redefine-syms=renames ${member}.o ${run})
        file(COPY_FILE ${scratch}/${member}.o ${folder}/${member}.o ONLY_IF_DIFFERENT)
    endforeach()

    file(READ ${REPRISE_LUA_INCLUDE_DIR}/luaconf.h configuration)
    list(TRANSFORM defined REPLACE "(.+)" "#define \\1 rp_\\1\n")
    string(JOIN "" defines ${defined})
    file(WRITE ${scratch}/luaconf.h "${configuration}\n${defines}")
    foreach(header ${scratch}/luaconf.h ${REPRISE_LUA_INCLUDE_DIR}/lua.h
            ${REPRISE_LUA_INCLUDE_DIR}/lauxlib.h ${REPRISE_LUA_INCLUDE_DIR}/lualib.h)
        cmake_path(GET header FILENAME name)
        file(COPY_FILE ${header} ${folder}/include/${name} ONLY_IF_DIFFERENT)
    endforeach()
    file(REMOVE_RECURSE ${scratch})

    list(TRANSFORM objects PREPEND ${folder}/)
    set(REPRISE_LUA_OBJECTS ${objects} PARENT_SCOPE)
    set(REPRISE_LUA_HEADERS ${folder}/include PARENT_SCOPE)
endfunction()

reprise_copy_lua(${PROJECT_BINARY_DIR}/lua)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${REPRISE_LUA_ARCHIVE})
