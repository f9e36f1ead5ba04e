# Defines Reprise::ode if ODE is there. Not every system ships its CMake package.
# This file is installed with the package.

find_path(ODE_INCLUDE_DIR ode/ode.h)
find_library(ODE_LIBRARY ode)
if(ODE_INCLUDE_DIR AND ODE_LIBRARY AND NOT TARGET Reprise::ode)
    add_library(Reprise::ode UNKNOWN IMPORTED)
    set_target_properties(Reprise::ode PROPERTIES
        IMPORTED_LOCATION "${ODE_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${ODE_INCLUDE_DIR}")
endif()
