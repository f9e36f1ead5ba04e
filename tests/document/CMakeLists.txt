add_library(document_support OBJECT desk.c ../content/game.c)
target_link_libraries(document_support PRIVATE reprise_testing)
target_compile_definitions(document_support PRIVATE _XOPEN_SOURCE=700)

foreach(name changes disk layout random)
    reprise_add_c_test(test_document_${name} test_${name}.c $<TARGET_OBJECTS:document_support>)
    target_compile_definitions(test_document_${name} PRIVATE _XOPEN_SOURCE=700)
endforeach()
target_sources(test_document_random
    PRIVATE ../simulator/ledger.c ../simulator/report.c $<TARGET_OBJECTS:example_crates>)
