# Reprise::core, Reprise::content, Reprise::lab, and Reprise::reprise, which is all of them and
# Reprise::script.

function(reprise_add_library name)
    reprise_glob_layers(sources ${ARGN})
    add_library(reprise_${name} STATIC ${sources})
    add_library(Reprise::${name} ALIAS reprise_${name})
    set_target_properties(reprise_${name} PROPERTIES
        EXPORT_NAME ${name}
        POSITION_INDEPENDENT_CODE ON
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    reprise_product_options(reprise_${name})
    # Without this, position-independent code never inlines one exported function into another.
    if(NOT EMSCRIPTEN)
        target_compile_options(reprise_${name} PRIVATE -fno-semantic-interposition)
    endif()
endfunction()

# Tells `source` how to open ${name}_LIBRARY: by its soname, or with EXACT by its full version.
# RP_${name}_FOLDER is empty for a folder of the system's, so that the loader searches as usual, and
# a packaged game's own copy comes first.
function(reprise_open_at_run_time name source)
    file(REAL_PATH ${${name}_LIBRARY} path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET path FILENAME file)
    if(NOT "EXACT" IN_LIST ARGN)
        string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*" "\\1" file ${file})
    endif()
    if(folder MATCHES "^(/usr)?/lib(64|/${CMAKE_LIBRARY_ARCHITECTURE})?$")
        set(folder "")
    else()
        string(APPEND folder /)
    endif()
    set_property(SOURCE ${source} src/cli/package/libraries.c APPEND PROPERTY COMPILE_DEFINITIONS
        RP_${name}_FOLDER="${folder}" RP_${name}_FILE="${file}")
    set(REPRISE_OPENED_LIBRARIES ${REPRISE_OPENED_LIBRARIES} ${path} PARENT_SCOPE)
endfunction()

find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
    message(FATAL_ERROR "xxhash.h is missing. Install it (libxxhash-dev on Debian), "
        "or name its folder with -DXXHASH_INCLUDE_DIR=FOLDER.")
endif()
find_package(Threads REQUIRED)
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" REPRISE_X86_64)

reprise_add_library(core base math schema store world world/job world/spatial world/swarm
    archive view)
target_include_directories(reprise_core
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(reprise_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(reprise_core PUBLIC m PRIVATE Threads::Threads)
# The headers hold inline maths, so whatever includes them is simulation code.
set(REPRISE_DETERMINISM_FLAGS -ffp-contract=off -fno-fast-math -fno-math-errno)
if(REPRISE_X86_64)
    # Given these instructions, gcc 12's vectoriser fuses even under -ffp-contract=off.
    list(APPEND REPRISE_DETERMINISM_FLAGS -mno-fma -mno-fma4 -mno-avx512f)
endif()
target_compile_options(reprise_core PUBLIC ${REPRISE_DETERMINISM_FLAGS}
    $<$<COMPILE_LANG_AND_ID:C,GNU>:-fexcess-precision=standard>)

if(REPRISE_SANITIZE)
    target_link_options(reprise_core INTERFACE -fsanitize=${REPRISE_SANITIZE})
    # Optimising sanitized code takes four times as long as compiling it. Only here does it pay.
    target_compile_options(reprise_core PRIVATE $<$<CONFIG:Debug>:-O1>)
endif()

# gcc cannot align a Windows stack for AVX.
if(REPRISE_X86_64 AND NOT MINGW)
    set_source_files_properties(src/store/hash_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

add_library(reprise_all INTERFACE)
add_library(Reprise::reprise ALIAS reprise_all)
target_link_libraries(reprise_all INTERFACE reprise_core)

if(REPRISE_CONTENT)
    include(${CMAKE_CURRENT_LIST_DIR}/RepriseJansson.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/RepriseZstd.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/RepriseZip.cmake)
    if(NOT TARGET Reprise::jansson OR NOT TARGET Reprise::zstd OR NOT TARGET Reprise::zip)
        message(FATAL_ERROR "jansson, zstd or libzip is missing. "
            "Install them (libjansson-dev, libzstd-dev and libzip-dev on Debian), "
            "or build the core alone with -DREPRISE_CONTENT=OFF.")
    endif()
    reprise_add_library(content
        content content/asset content/diff content/json content/replay content/scene)
    target_link_libraries(reprise_content
        PUBLIC reprise_core PRIVATE Reprise::jansson Reprise::zstd Reprise::zip Threads::Threads)
    target_include_directories(reprise_content SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
    reprise_add_library(lab lab lab/check lab/chronicle lab/drive lab/shrink)
    target_link_libraries(reprise_lab PUBLIC reprise_content PRIVATE Reprise::jansson)
    target_include_directories(reprise_lab SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
    target_link_libraries(reprise_all INTERFACE reprise_content reprise_lab)
endif()
