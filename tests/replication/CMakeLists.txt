add_library(replication_support OBJECT line.c view.c)
target_link_libraries(replication_support PUBLIC reprise_testing)

reprise_add_c_test(test_replication test_replication.c delivery.c random.c udp.c game.c)
target_link_libraries(test_replication PRIVATE replication_support)

file(GLOB pickups CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/pickups/src/*.c)
reprise_add_c_test(test_replication_pickups test_replication_pickups.c ${pickups})
target_include_directories(test_replication_pickups PRIVATE ${PROJECT_SOURCE_DIR}/examples/pickups/src)
target_compile_options(test_replication_pickups PRIVATE -Wno-unused-parameter)
target_link_libraries(test_replication_pickups PRIVATE replication_support)

# It gives the figures in docs/replication.md.
add_executable(measure_replication measure.c)
target_link_libraries(measure_replication PRIVATE reprise_testing)
