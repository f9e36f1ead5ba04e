reprise_add_test_folder(${CMAKE_CURRENT_SOURCE_DIR})
target_sources(net_support PRIVATE ../simulator/report.c)
