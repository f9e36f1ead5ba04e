reprise_add_test_folder(${CMAKE_CURRENT_SOURCE_DIR})

# A program has one module, so the second game gets programs of its own.
file(GLOB helpers CONFIGURE_DEPENDS gameplay/*.c)
list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
foreach(name test_simulator_gameplay test_simulator_allocations)
    reprise_add_c_test(${name} gameplay/${name}.c ${helpers} archived.c ledger.c report.c)
endforeach()

reprise_add_c_test(test_simulator_scenes scenes/test_simulator_scenes.c scenes/model.c
    archived.c ledger.c report.c)

reprise_add_c_test(test_simulator_scripted scripted/test_simulator_scripted.c scripted/native.c
    scripted/scripted.c archived.c ledger.c report.c)

reprise_add_c_test(test_simulator_animated animated/test_simulator_animated.c
    archived.c ledger.c report.c)

reprise_add_c_test(test_simulator_physics physics/test_simulator_physics.c
    archived.c ledger.c report.c)
