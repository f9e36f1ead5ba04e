# Reprise::engine, which has the built-in components but for physics.

reprise_add_library(engine engine)
target_link_libraries(reprise_engine PUBLIC reprise_content)
target_link_libraries(reprise_all INTERFACE reprise_engine)
