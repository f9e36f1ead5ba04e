// Runs the tests of the Lua binding. An argument such as "*proxy*" chooses some by their names.
#include "scripts.h"

int main(int count, char **arguments) {
    if (count > 1 && !strcmp(arguments[1], PRINT_HASH))
        return print_hash(count > 2 ? arguments[2] : NULL);
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    program_path = arguments[0];
    return test_declarations() + test_hooks() + test_values() + test_actors() + test_systems() +
           test_world() + test_faults() + test_archives() + test_determinism() + test_specs() +
           test_frames() + test_proxies() + test_annotations();
}
