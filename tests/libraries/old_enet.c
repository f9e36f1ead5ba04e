// The last version of ENet whose peers had another size.
#include <enet/enet.h>

__attribute__((visibility("default"))) ENetVersion enet_linked_version(void) {
    return ENET_VERSION_CREATE(1, 3, 15);
}
