// What the game decides to do. The real callbacks and the model share this, so that they can differ
// only in what the library does with it.
#include "deed.h"

#include "simulator/report.h"

// One callback in this many acts. That of a message is rarer, or a published one would snowball.
enum { ODDS_OF_ACTING = 100, ODDS_OF_REPLYING = 500 };

uint64_t mix(uint64_t digest, uint64_t number) {
    digest = (digest ^ number) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return digest ^ digest >> 29;
}

deed pick_deed(uint64_t *dice, rp_actor target, rp_actor other) {
    static const deed_kind favourites[] = {DEED_SPAWN, DEED_DESPAWN, DEED_POST,     DEED_POST,
                                           DEED_POST,  DEED_CANCEL,  DEED_INTRODUCE};
    deed what = {.target = target, .other = other};
    what.kind = roll(dice, 3) ? roll(dice, DEED_COUNT) : favourites[roll(dice, 7)];
    what.number = roll(dice, 1 << 20);
    what.whisper = roll(dice, 4) == 0;
    what.publish = roll(dice, 6) == 0;
    what.always = roll(dice, 3) == 0;
    what.after_ticks = roll(dice, 2) ? 0 : 1 + roll(dice, 6);
    what.key = roll(dice, 2);
    if (what.kind == DEED_PAUSE)
        what.number = roll(dice, 8) == 0;
    if (what.kind == DEED_CLEAR_ROWS && roll(dice, 256))
        what.kind = DEED_SPAWN_ROW;
    // Rare, so that a run has snapshots from before the umpire.
    if (what.kind == DEED_SUMMON && roll(dice, 8))
        what.kind = DEED_SCORE;
    return what;
}

Mote mote_of(uint32_t number) {
    return (Mote){{(float)(number % 31) - 15, 0, (float)(number % 29) - 14}, number};
}

uint64_t act(performer doer, uint64_t plan, rp_actor self, rp_actor contact) {
    rp_actor cast[] = {self, contact, self, self, RP_NULL_ACTOR};
    uint64_t digest = plan;
    for (uint32_t count = 1 + roll(&plan, 6); count > 0; count--) {
        rp_actor target = cast[roll(&plan, 4)];
        deed what = pick_deed(&plan, target, cast[roll(&plan, 5)]);
        outcome result = doer.perform(doer.context, &what);
        if (what.kind == DEED_SPAWN)
            cast[2] = cast[3] = result.spawned;
        digest = mix(mix(digest, (uint64_t)result.status), result.seen);
    }
    return digest;
}

static void notice(performer doer, Mind *mind, rp_actor self, uint64_t number, uint32_t odds) {
    mind->digest = mix(mix(mind->digest, number), rp_actor_key(self));
    if (mind->digest % odds == 0)
        mind->digest = act(doer, mind->digest, self, mind->contact);
}

void think(performer doer, Mind *mind, rp_actor self, uint64_t seen) {
    notice(doer, mind, self, seen, ODDS_OF_ACTING);
}

void hear(performer doer, Mind *mind, rp_actor self, uint64_t heard) {
    notice(doer, mind, self, heard, ODDS_OF_REPLYING);
}

void flicker(performer doer, Spark *spark, rp_actor self, rp_vec3 *position) {
    spark->digest = mix(spark->digest, rp_actor_key(self));
    position->x += (float)(spark->digest % 7) - 3;
    position->z += (float)(spark->digest % 5) - 2;
    if (spark->digest % ODDS_OF_ACTING == 0)
        spark->digest = act(doer, spark->digest, self, self);
}

void drift(performer doer, Mote *mote, uint32_t index) {
    mote->digest = mix(mote->digest, index);
    mote->position.x += (float)(mote->digest % 3) - 1;
    if (mote->digest % ODDS_OF_ACTING == 0)
        mote->digest = act(doer, mote->digest, RP_NULL_ACTOR, RP_NULL_ACTOR);
    else if (mote->digest % ODDS_OF_ACTING == 1)
        doer.perform(doer.context, &(deed){.kind = DEED_RETIRE_ROW, .number = index});
}

bool is_on_the_lookout(const Mind *mind) {
    return mind->digest % 16 == 0;
}

uint64_t digest_of_hit(uint64_t digest, rp_actor actor, uint32_t row, rp_vec3 position) {
    int64_t place = (int64_t)position.x * 4096 + (int64_t)position.z;
    return mix(mix(mix(digest, rp_actor_key(actor)), row), (uint64_t)place);
}

uint64_t digest_of_message(bool whisper, uint32_t number, rp_actor about, bool published,
                           uint64_t key) {
    return mix(mix(mix(number, rp_actor_key(about)), key), whisper * 2u + published);
}
