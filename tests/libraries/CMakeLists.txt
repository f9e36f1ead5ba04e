# The installed ENet, behind a library that says it is an older one.
add_library(old_enet MODULE old_enet.c)
target_include_directories(old_enet SYSTEM PRIVATE ${ENET_INCLUDE_DIR})
target_link_options(old_enet PRIVATE LINKER:--no-as-needed)
target_link_libraries(old_enet PRIVATE ${ENET_LIBRARY})

reprise_add_c_test(test_old_enet test_old_enet.c ${PROJECT_SOURCE_DIR}/src/net/udp_library.c)
add_dependencies(test_old_enet old_enet)
target_include_directories(test_old_enet SYSTEM PRIVATE ${ENET_INCLUDE_DIR})
target_compile_definitions(test_old_enet PRIVATE
    RP_ENET_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/" RP_ENET_FILE="$<TARGET_FILE_NAME:old_enet>")
