# Reprise::net: rollback sessions and replication.

find_path(ENET_INCLUDE_DIR enet/enet.h)
find_library(ENET_LIBRARY enet)
if(NOT ENET_INCLUDE_DIR OR NOT ENET_LIBRARY OR ENET_LIBRARY MATCHES "\\.a$")
    message(FATAL_ERROR "ENet's shared library is missing. Install it (libenet-dev on Debian), "
        "or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()
# It is not linked: src/net/udp_library.c opens it, by its soname, for the first socket.
reprise_open_at_run_time(ENET src/net/udp_library.c)

reprise_add_library(net net net/replica)
target_include_directories(reprise_net SYSTEM PRIVATE ${ENET_INCLUDE_DIR})
set_source_files_properties(src/net/udp.c PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
target_link_libraries(reprise_net PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(reprise_net PUBLIC reprise_content)
target_link_libraries(reprise_all INTERFACE reprise_net)
