#include "archived.h"

#include "archive/archive.h"
#include "report.h"

#include <reprise/snapshot.h>

#include <string.h>

static void refuse_loss(void *context, const char *loss) {
    (void)context;
    report_failure("the game is unchanged, but: %s", loss);
}

static void risk_memory(ledger *book, uint64_t *dice, uint32_t within) {
    if (roll(dice, 3) == 0)
        ledger_arm(book, 1 + roll(dice, within), roll(dice, 2));
}

bool pass_through_archive(rp_world *from, rp_world *to, ledger *book, uint64_t *dice) {
    const rp_load_options options = {.report = refuse_loss};
    uint64_t saved = rp_world_hash(from), before = rp_world_hash(to);
    rp_buffer bytes = {0}, again = {0};
    risk_memory(book, dice, 8);
    rp_status status = rp_archive_write(from, &bytes);
    if (ledger_disarm(book) && status == RP_OUT_OF_MEMORY)
        status = rp_archive_write(from, &bytes);
    REQUIRE(status == RP_OK, "%s", rp_world_error(from));
    REQUIRE(rp_world_hash(from) == saved, "a save changed the hash");

    risk_memory(book, dice, 120);
    status = rp_archive_read(to, bytes.bytes, bytes.size, &options);
    bool refused = ledger_disarm(book) && status == RP_OUT_OF_MEMORY;
    if (refused) {
        REQUIRE(rp_world_hash(to) == before, "a load that failed changed the hash");
        status = rp_archive_read(to, bytes.bytes, bytes.size, &options);
    }
    REQUIRE(status == RP_OK, "%s", rp_world_error(to));
    REQUIRE(rp_world_hash(to) == saved, "a load gives another hash");
    REQUIRE(rp_archive_write(to, &again) == RP_OK, "%s", rp_world_error(to));
    REQUIRE(again.size == bytes.size && !memcmp(again.bytes, bytes.bytes, bytes.size),
            "a loaded world is saved as other bytes");
    rp_buffer_release(rp_world_allocator(from), &bytes);
    rp_buffer_release(rp_world_allocator(to), &again);
    return refused;
}
