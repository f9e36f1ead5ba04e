# Reprise::physics, which is the one library that uses ODE.

find_path(ODE_INCLUDE_DIR ode/ode.h)
find_library(ODE_LIBRARY ode)
if(NOT ODE_INCLUDE_DIR OR NOT ODE_LIBRARY OR ODE_LIBRARY MATCHES "\\.a$")
    message(FATAL_ERROR "ODE's shared library is missing. Install it (libode-dev on Debian), "
        "or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()
# It is not linked: src/physics/library.c opens it, by its soname, when the first body appears.
file(REAL_PATH ${ODE_LIBRARY} ode_path)
cmake_path(GET ode_path PARENT_PATH ode_folder)
cmake_path(GET ode_path FILENAME ode_file)
string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*" "\\1" ode_file ${ode_file})

reprise_add_library(physics physics)
target_include_directories(reprise_physics SYSTEM PRIVATE ${ODE_INCLUDE_DIR})
set_source_files_properties(src/physics/library.c PROPERTIES COMPILE_DEFINITIONS
    "RP_ODE_FOLDER=\"${ode_folder}\";RP_ODE_FILE=\"${ode_file}\"")
target_link_libraries(reprise_physics
    PUBLIC reprise_engine PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(reprise_all INTERFACE reprise_physics)
