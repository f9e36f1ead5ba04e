# Reprise::net: rollback sessions and replication.

find_path(ENET_INCLUDE_DIR enet/enet.h)
find_library(ENET_LIBRARY enet)
if(NOT ENET_INCLUDE_DIR OR NOT ENET_LIBRARY OR ENET_LIBRARY MATCHES "\\.a$")
    message(FATAL_ERROR "ENet's shared library is missing. Install it (libenet-dev on Debian), "
        "or build the core alone with -DREPRISE_CONTENT=OFF.")
endif()
# It is not linked: src/net/udp_library.c opens it, by its soname, for the first socket.
file(REAL_PATH ${ENET_LIBRARY} enet_path)
cmake_path(GET enet_path PARENT_PATH enet_folder)
cmake_path(GET enet_path FILENAME enet_file)
string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*" "\\1" enet_file ${enet_file})

reprise_add_library(net net net/replica)
target_include_directories(reprise_net SYSTEM PRIVATE ${ENET_INCLUDE_DIR})
set_source_files_properties(src/net/udp.c PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
set_source_files_properties(src/net/udp_library.c PROPERTIES COMPILE_DEFINITIONS
    "RP_ENET_FOLDER=\"${enet_folder}\";RP_ENET_FILE=\"${enet_file}\"")
target_link_libraries(reprise_net PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(reprise_net PUBLIC reprise_content)
target_link_libraries(reprise_all INTERFACE reprise_net)
