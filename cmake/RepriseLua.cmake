# Makes a private copy of the system's static Lua 5.4, and sets REPRISE_LUA_OBJECTS and
# REPRISE_LUA_HEADERS. Every symbol that the copy defines gets the prefix rp_, and its headers say
# so, which leaves a host free to link a Lua of its own. Some calls that it makes are diverted to
# src/script/sandbox. The linker's --wrap would divert the host's calls too.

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

# Sets `result` to the symbols whose calls by the member go to rp_diverted_<symbol> instead.
function(reprise_lua_diversions folder member result)
    set(lapi luaD_growstack luaH_get luaH_getn luaO_str2num)
    set(lauxlib stderr stdin)
    set(lbaselib luaL_tolstring stdout)
    set(ldo luaE_extendCI luaE_shrinkCI luaT_gettmbyobj longjmp)
    set(lgc strchr)
    set(lobject pow snprintf strtod localeconv)
    set(lstrlib luaL_tolstring lua_topointer snprintf localeconv)
    set(ltable frexp)
    set(ltablib lua_geti luaL_addlstring luaL_addvalue)
    set(lvm luaD_poscall luaG_traceexec luaH_get luaH_getn luaO_str2num luaS_createlngstrobj
        luaS_eqlngstr luaT_callTM luaT_callTMres luaT_gettm luaT_getvarargs pow strcoll)

    set(symbols "")
    if(DEFINED ${member})
        execute_process(COMMAND ${CMAKE_NM} -uP ${folder}/${member}.o
            OUTPUT_VARIABLE calls COMMAND_ERROR_IS_FATAL ANY)
        string(REGEX MATCHALL "[A-Za-z0-9_]+" calls "${calls}")
        foreach(name IN LISTS ${member})
            set(forms ${calls})
            list(FILTER forms INCLUDE REGEX "^_*${name}(_chk)?$")
            if(NOT forms)
                message(FATAL_ERROR "${member}.o of ${REPRISE_LUA_ARCHIVE} does not call ${name}, "
                    "so this build of Lua cannot be made deterministic. Debian's 5.4.4 can.")
            endif()
            list(APPEND symbols ${forms})
        endforeach()
        list(FILTER calls INCLUDE REGEX "^__ctype_(b|tolower|toupper)_loc$")
        list(APPEND symbols ${calls})
    endif()
    set(${result} ${symbols} PARENT_SCOPE)
endfunction()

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
        reprise_lua_diversions(${scratch} ${member} diverted)
        set(names ${defined})
        list(REMOVE_ITEM names "" ${diverted})
        list(TRANSFORM diverted REPLACE "^(_*)(.+)" "\\1\\2 rp_diverted_\\2\n")
        list(TRANSFORM names REPLACE "(.+)" "\\1 rp_\\1\n")
        string(JOIN "" renames ${diverted} ${names})
        file(WRITE ${scratch}/renames "${renames}")
        execute_process(COMMAND ${CMAKE_OBJCOPY} --redefine-syms=renames ${member}.o ${run})
        file(COPY_FILE ${scratch}/${member}.o ${folder}/${member}.o ONLY_IF_DIFFERENT)
    endforeach()

    # Debian's objects can go into a shared library only if what they define is hidden. A
    # declaration hides only what is called, so a directive hides the rest.
    file(READ ${REPRISE_LUA_INCLUDE_DIR}/luaconf.h configuration)
    list(REMOVE_ITEM defined "")
    list(JOIN defined ", rp_" hidden)
    list(TRANSFORM defined REPLACE "(.+)" "#define \\1 rp_\\1\n")
    string(JOIN "" defines ${defined})
    file(WRITE ${scratch}/luaconf.h "${configuration}\n${defines}#undef LUA_API\n"
        "#define LUA_API extern __attribute__((visibility(\"hidden\")))\n"
        "__asm__(\".hidden rp_${hidden}\");\n")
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
