# Reprise::physics, which is the one library that uses ODE.

find_path(ODE_INCLUDE_DIR ode/ode.h)
find_library(ODE_LIBRARY ode)
if(NOT ODE_INCLUDE_DIR OR NOT ODE_LIBRARY OR ODE_LIBRARY MATCHES "\\.a$")
    message(FATAL_ERROR "ODE's shared library is missing. Install it (libode-dev on Debian), "
        "or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()
# It is not linked: src/physics/library.c opens it, by its soname, when the first body appears.
reprise_open_at_run_time(ODE src/physics/library.c)

reprise_add_library(physics physics)
target_include_directories(reprise_physics SYSTEM PRIVATE ${ODE_INCLUDE_DIR})
target_link_libraries(reprise_physics
    PUBLIC reprise_engine PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(reprise_all INTERFACE reprise_physics)
