# Each <folder>/test_<name>.c is a cmocka program, linked with the other C files of its folder.
# Each <folder>/test_<name>.sh runs in an empty temporary folder.
# A folder with a CMakeLists.txt of its own calls these functions itself.

find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
find_library(MPFR_LIBRARY mpfr)
find_library(GMP_LIBRARY gmp)
if(NOT (CMOCKA_INCLUDE_DIR AND CMOCKA_LIBRARY AND MPFR_LIBRARY AND GMP_LIBRARY))
    message(STATUS "The tests are left out: they need cmocka and MPFR, which scripts/test installs")
    return()
endif()

add_library(reprise_testing INTERFACE)
target_include_directories(reprise_testing
    INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(reprise_testing
    SYSTEM INTERFACE ${CMOCKA_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(reprise_testing INTERFACE REPRISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(reprise_testing
    INTERFACE Reprise::reprise Reprise::jansson reprise_lua_headers Threads::Threads ${CMOCKA_LIBRARY})

# A test program whose name matches this gets the label "threads", and the target threaded_tests
# builds it. Those are what CI runs under ThreadSanitizer.
set(threaded_names "^test_(threads|prefabs|schedule|parallel|trespass|profile|references|simulator|swarm|spatial|physics_rollback|inspector_server)")
add_custom_target(threaded_tests)

# Only these need the loops that a game gets, and the others compile much faster without them.
set(optimised_names "^test_(simulator|swarm|systems|queries|joined|threads|pinned|float|geometry|roguelike)")

# These get the label "long". They run much code that smaller tests reach too, or the same code many
# times, so only `.ci/run --all` runs them under a sanitizer.
set(long_tests arena block_hashes document_random examples failed_allocations handles limits_tool
    online_window play_headless roguelike scene_limits showcase shrink spatial_model tool_check
    tool_compile tool_rebuild tool_replay tool_schema tool_threads)
list(TRANSFORM long_tests PREPEND test_)

function(reprise_label_if_long name)
    if(name IN_LIST long_tests)
        set_property(TEST ${name} APPEND PROPERTY LABELS long)
    endif()
endfunction()

# reprise_add_c_test(test_name sources...)
function(reprise_add_c_test name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE reprise_testing)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
    if(NOT name MATCHES "${optimised_names}")
        target_compile_options(${name} PRIVATE -O0)
    endif()
    if(name MATCHES "${threaded_names}")
        set_tests_properties(${name} PROPERTIES LABELS threads)
        add_dependencies(threaded_tests ${name})
    endif()
    reprise_label_if_long(${name})
endfunction()

# reprise_add_shell_test(test_name /path/to/script)
function(reprise_add_shell_test name script)
    add_test(NAME ${name} COMMAND bash ${PROJECT_SOURCE_DIR}/cmake/run_shell_test.sh ${script})
    set(variables
        REPRISE=${PROJECT_BINARY_DIR}/bin/reprise
        REPRISE_SOURCE_DIR=${PROJECT_SOURCE_DIR}
        REPRISE_BUILD_DIR=${PROJECT_BINARY_DIR}
        REPRISE_C_COMPILER=${CMAKE_C_COMPILER}
        REPRISE_SANITIZE=${REPRISE_SANITIZE})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
        ENVIRONMENT "${variables}")
    reprise_label_if_long(${name})
endfunction()

function(reprise_add_test_folder folder)
    file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
    file(GLOB programs CONFIGURE_DEPENDS ${folder}/test_*.c)
    file(GLOB scripts CONFIGURE_DEPENDS ${folder}/test_*.sh)
    list(REMOVE_ITEM helpers ${programs} "")
    if(helpers AND programs)
        cmake_path(GET folder FILENAME support)
        add_library(${support}_support OBJECT ${helpers})
        target_link_libraries(${support}_support PRIVATE reprise_testing)
        set(helpers $<TARGET_OBJECTS:${support}_support>)
    endif()
    foreach(program IN LISTS programs)
        cmake_path(GET program STEM name)
        reprise_add_c_test(${name} ${program} ${helpers})
        if(folder MATCHES "/math$")
            target_link_libraries(${name} PRIVATE ${MPFR_LIBRARY} ${GMP_LIBRARY} m)
        endif()
    endforeach()
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM name)
        reprise_add_shell_test(${name} ${script})
        if(folder MATCHES "/(api|compile|docs|install)$")
            set_tests_properties(${name} PROPERTIES LABELS compile)
        endif()
    endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true *)
# That one is built for other targets, where there is no cmocka: see REPRISE_PORTABLE.
list(FILTER folders EXCLUDE REGEX "/portable$")
foreach(folder IN LISTS folders)
    if(IS_DIRECTORY ${folder})
        file(GLOB own_rules CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
        if(own_rules)
            add_subdirectory(${folder})
        else()
            reprise_add_test_folder(${folder})
        endif()
    endif()
endforeach()
