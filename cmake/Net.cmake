# Reprise::net: rollback sessions and replication.

reprise_add_library(net net)
target_link_libraries(reprise_net PUBLIC reprise_content)
target_link_libraries(reprise_all INTERFACE reprise_net)
