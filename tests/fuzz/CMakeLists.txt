# Every build compiles the targets, which holds them to the warnings and linters. Only one that
# counts coverage links them.

add_library(fuzz_shared OBJECT meddler.c trial.c ../saves/game.c)
target_link_libraries(fuzz_shared PUBLIC reprise_testing)
add_executable(fuzz_seeds seeds.c)
target_link_libraries(fuzz_seeds PRIVATE fuzz_shared)
# These have a game with more types, so they have seeds of their own.
add_library(fuzz_network OBJECT moves.c ../wire/rig.c ../net/network.c)
target_link_libraries(fuzz_network PUBLIC reprise_testing)
add_executable(fuzz_network_seeds network_seeds.c)
target_link_libraries(fuzz_network_seeds PRIVATE fuzz_shared fuzz_network)
add_custom_target(fuzzers DEPENDS fuzz_seeds fuzz_network_seeds)

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS targets)
    cmake_path(GET source STEM name)
    if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link|sanitize-coverage")
        add_executable(${name} ${source})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
        add_dependencies(fuzzers ${name})
    else()
        add_library(${name} OBJECT ${source})
    endif()
    target_link_libraries(${name} PRIVATE fuzz_shared)
    if(name MATCHES "_(host|guest)$")
        target_link_libraries(${name} PRIVATE fuzz_network)
    endif()
endforeach()
