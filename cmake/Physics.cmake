# Reprise::physics, which is the one library that links ODE.

include(${CMAKE_CURRENT_LIST_DIR}/RepriseOde.cmake)
if(NOT TARGET Reprise::ode)
    message(FATAL_ERROR "ODE is missing. Install it (libode-dev on Debian), "
        "or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()
reprise_add_library(physics physics)
target_link_libraries(reprise_physics PUBLIC reprise_engine PRIVATE Reprise::ode Threads::Threads)
target_link_libraries(reprise_all INTERFACE reprise_physics)
