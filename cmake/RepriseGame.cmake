# reprise_add_game(<target> [LIBRARY] [SOURCES <file>...] [DIRECTORY <folder>...])
#
# Makes a program of the files given and of every .c file under the folders, which also go on its
# include path. With LIBRARY it makes a library in place of that, for hosts and tests to link.
# Either way it gets Reprise and the determinism flags. This file is installed with the package.
function(reprise_add_game target)
    cmake_parse_arguments(PARSE_ARGV 1 game "LIBRARY" "" "SOURCES;DIRECTORY")
    set(sources ${game_UNPARSED_ARGUMENTS} ${game_SOURCES})
    set(folders "")
    foreach(folder IN LISTS game_DIRECTORY)
        get_filename_component(folder "${folder}" ABSOLUTE)
        if(NOT IS_DIRECTORY "${folder}")
            message(FATAL_ERROR "reprise_add_game(${target}): ${folder} is not a folder")
        endif()
        file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.c")
        list(FILTER found EXCLUDE REGEX "(^|/)\\.")
        list(TRANSFORM found PREPEND "${folder}/")
        list(APPEND sources ${found})
        list(APPEND folders "${folder}")
    endforeach()
    if(NOT sources)
        message(FATAL_ERROR
            "reprise_add_game(${target}) needs SOURCES, or a DIRECTORY that holds .c files")
    endif()

    if(game_LIBRARY)
        # A linker takes from an archive only the files that something refers to, and nothing
        # refers to a file that registers itself. So whoever links this gets the objects too.
        add_library(${target} STATIC ${sources})
        target_link_libraries(${target} INTERFACE $<TARGET_OBJECTS:${target}>)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    else()
        add_executable(${target} ${sources})
    endif()
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
    # A hook must take parameters that it may have no use for.
    target_compile_options(${target} PRIVATE -Wno-unused-parameter)
    target_include_directories(${target} PUBLIC ${folders})
    target_link_libraries(${target} PUBLIC Reprise::reprise)
endfunction()
