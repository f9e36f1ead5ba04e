# bin/reprise-bench. Each peer is used if it is installed: name its prefix in CMAKE_PREFIX_PATH.

include(CheckCSourceRuns)

# Reprise's side is game code, which picks its AVX2 loops at run time. The other sides cannot, so
# they are built for AVX2 where this machine has it. That does not turn on fused multiply-add.
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx2\"); }" BENCH_HAS_AVX2)

file(GLOB reprise_sources CONFIGURE_DEPENDS reprise_*.c)
add_executable(reprise_bench bench.c main.c measure.c report.c rows.c ${reprise_sources})
set_target_properties(reprise_bench PROPERTIES
    OUTPUT_NAME reprise-bench
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(reprise_bench PRIVATE reprise_core)
# What `reprise build` gives a game, beyond the flags that come with the core.
set_source_files_properties(${reprise_sources} PROPERTIES COMPILE_OPTIONS "-fPIC;-fno-plt")

add_executable(reprise_bench_growth bench.c growth.c growth_churn.c growth_survey.c)
set_target_properties(reprise_bench_growth PROPERTIES
    OUTPUT_NAME reprise-bench-growth
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(reprise_bench_growth PRIVATE reprise_core)
add_dependencies(reprise_bench reprise_bench_growth)

if(REPRISE_CONTENT)
    # Like a game's module, this finds Reprise in the program that loads it.
    set(skirmish ${PROJECT_SOURCE_DIR}/examples/skirmish)
    file(GLOB skirmish_sources CONFIGURE_DEPENDS ${skirmish}/src/*.c)
    add_library(bench_skirmish SHARED skirmish_module.c ${skirmish_sources})
    target_include_directories(bench_skirmish PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(bench_skirmish
        PRIVATE ${REPRISE_DETERMINISM_FLAGS} -fno-plt -Wno-unused-parameter)

    target_sources(reprise_bench PRIVATE files_record.c files_saves.c files_scenes.c
        lua_hook.c lua_hook_floor.c physics.c physics_floor.c)
    set_source_files_properties(lua_hook_floor.c
        PROPERTIES INCLUDE_DIRECTORIES ${REPRISE_LUA_INCLUDE_DIR})
    target_compile_definitions(reprise_bench
        PRIVATE BENCH_WITH_FILES BENCH_SKIRMISH_SCENE="${skirmish}/scenes/main.json")
    target_link_libraries(reprise_bench
        PRIVATE bench_skirmish reprise_script Reprise::jansson Reprise::zstd ${REPRISE_LUA_ARCHIVE}
        reprise_physics ${ODE_LIBRARY})
    target_include_directories(reprise_bench SYSTEM PRIVATE ${ODE_INCLUDE_DIR})

    # It runs in real time, which no workload of the table does.
    add_executable(reprise_bench_inspector inspector.c)
    set_target_properties(reprise_bench_inspector PROPERTIES
        OUTPUT_NAME reprise-bench-inspector
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_compile_definitions(reprise_bench_inspector
        PRIVATE BENCH_SKIRMISH_SCENE="${skirmish}/scenes/main.json")
    target_link_libraries(reprise_bench_inspector PRIVATE bench_skirmish reprise_inspector)
    add_dependencies(reprise_bench reprise_bench_inspector)
endif()

if(TARGET reprise_reload)
    add_executable(reprise_bench_net net.c ${PROJECT_SOURCE_DIR}/tests/net/network.c)
    set_target_properties(reprise_bench_net PROPERTIES
        OUTPUT_NAME reprise-bench-net
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_include_directories(reprise_bench_net PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(reprise_bench_net
        PRIVATE BENCH_ARENA="${PROJECT_SOURCE_DIR}/examples/arena")
    target_link_libraries(reprise_bench_net PRIVATE Reprise::reload)
    add_dependencies(reprise_bench reprise_bench_net)
endif()

if(TARGET reprise_player_parts)
    target_sources(reprise_bench PRIVATE picture.c picture_floor.c)
    set_source_files_properties(picture.c picture_floor.c
        PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(reprise_bench PRIVATE BENCH_WITH_PLAYER)
    target_link_libraries(reprise_bench PRIVATE reprise_player_parts reprise_engine)
endif()

# Other sides link the core for its inline maths and for its floating-point flags.
function(bench_add_side name pattern)
    file(GLOB sources CONFIGURE_DEPENDS ${pattern})
    add_library(bench_${name} OBJECT ${sources})
    target_link_libraries(bench_${name} PRIVATE reprise_core ${ARGN})
    target_include_directories(bench_${name} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
    if(BENCH_HAS_AVX2)
        target_compile_options(bench_${name} PRIVATE -mavx2)
    endif()
    target_link_libraries(reprise_bench PRIVATE bench_${name})
    string(TOUPPER ${name} upper_name)
    set_property(SOURCE rows.c APPEND PROPERTY COMPILE_DEFINITIONS BENCH_WITH_${upper_name})
endfunction()

bench_add_side(floor floor*.c)

# An installed flecs has this header and library, with or without a CMake package.
find_path(FLECS_INCLUDE_DIR flecs.h)
find_library(FLECS_LIBRARY NAMES flecs_static flecs)
if(FLECS_INCLUDE_DIR AND FLECS_LIBRARY)
    file(STRINGS ${FLECS_INCLUDE_DIR}/flecs.h flecs_parent_storage REGEX "EcsParentDepth")
endif()
if(flecs_parent_storage)
    message(STATUS "Benchmarks: flecs is ${FLECS_LIBRARY}")
    find_package(Threads REQUIRED)
    bench_add_side(flecs flecs_*.c ${FLECS_LIBRARY} Threads::Threads)
    target_include_directories(bench_flecs SYSTEM PRIVATE ${FLECS_INCLUDE_DIR})
else()
    message(STATUS "Benchmarks: no flecs 4.1 with the Parent component was found; it is left out")
endif()

find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
    message(STATUS "Benchmarks: EnTT ${EnTT_VERSION} is in ${EnTT_DIR}")
    enable_language(CXX)
    bench_add_side(entt entt_*.cpp EnTT::EnTT)
    set_target_properties(bench_entt PROPERTIES
        CXX_STANDARD 20
        CXX_STANDARD_REQUIRED ON
        CXX_EXTENSIONS OFF)
else()
    message(STATUS "Benchmarks: EnTT 3.16 was not found; it is left out")
endif()
