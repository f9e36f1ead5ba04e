# The language, warnings and sanitizers of everything in this tree.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
if(REPRISE_WERROR)
    add_compile_options(-Werror)
endif()
if(REPRISE_SANITIZE)
    add_compile_options(-fsanitize=${REPRISE_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${REPRISE_SANITIZE})
    # AddressSanitizer looks for C++'s throw at start-up, which is before assimp is opened.
    add_link_options("LINKER:--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state")
endif()

# Sets `result` to the C files of the given folders of src/.
function(reprise_glob_layers result)
    list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# What the product's own sources get, beyond tests and benchmarks.
function(reprise_product_options target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${target} PRIVATE -Wconversion)
endfunction()
