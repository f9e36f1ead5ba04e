# Reprise::engine, which has the built-in components but for physics.

find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(ASSIMP_LIBRARY assimp)
if(NOT ASSIMP_INCLUDE_DIR OR NOT ASSIMP_LIBRARY)
    message(FATAL_ERROR "assimp is missing. Install it (libassimp-dev on Debian), "
        "or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()
# It is not linked: src/engine/model_import.c opens this file when a model is first read.
reprise_open_at_run_time(ASSIMP src/engine/model_import.c EXACT)

reprise_add_library(engine engine engine/animation)
target_include_directories(reprise_engine SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
target_link_libraries(reprise_engine
    PUBLIC reprise_content PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(reprise_all INTERFACE reprise_engine)
