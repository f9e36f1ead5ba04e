# shellcheck shell=bash
# What the sweep's tests share: a game in which certain seeds go wrong, and ways to stall it.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# The rules share one build of each game, in the folder above theirs.
game=$PWD/mishaps

write_c "$game/src/game.c" <<'END'
#include <stdlib.h>
#include <unistd.h>

RP_RESOURCE(Rules, RP_FIELD(int32_t, guards, .range = {0, 9}), RP_FIELD(rp_string, title));
RP_DEFINE_RESOURCE(Rules, .name = "rules");
RP_STRUCT(Kit, RP_FIELD(int32_t, sword), RP_FIELD(int32_t, shield));
RP_COMPONENT(Guard, RP_FIELD(int32_t, hp), RP_FIELD(Kit, kit));
RP_DEFINE_COMPONENT(Guard, .name = "guard", .defaults = {.hp = 1});
RP_DEFINE_ACTOR(Sentry, .name = "sentry", .components = RP_LIST(Guard));

RP_COMPONENT(Die, RP_STATE(RP_FIELD(uint64_t, face)));
static rp_status roll(Die *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    self->state.face = rp_world_tick(world)->seed;
    return self->state.face == 109 ? rp_world_fail(world, RP_USER_ERROR, "cocked") : RP_OK;
}
RP_DEFINE_COMPONENT(Die, .name = "die", .awake = roll);

static int64_t runs_seen;

// Tells the test which process has the seed, and waits for its end.
static void stall(void) {
    FILE *file = fopen(getenv("STALL"), "w");
    fprintf(file, "%d\n", (int)getpid());
    fclose(file);
    for (;;)
        pause();
}

RP_COMPONENT(Fate, RP_FIELD(int32_t, unused));
static void update(Fate *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    printf("chatter\n");
    fprintf(stderr, "chatter\n");
    if (tick->number == 2)
        rp_spawn(world, Sentry);
    if (tick->number != 3)
        return;
    if (tick->seed == 101)
        *(volatile int *)(uintptr_t)tick->paused = 1;
    if (tick->seed == 103)
        exit(0);
    if (tick->seed == 104)
        rp_fault(world, "<b>\"ill\", & fated");
    for (volatile bool looping = tick->seed == 201; looping;)
        continue;
    if (tick->seed == 350 && getenv("STALL"))
        stall();
    if (tick->seed >= 400 && tick->seed < 410)
        runs_seen++;
}
static void on_destroy(Fate *self, rp_world *world, rp_actor actor) {
    if (rp_world_tick(world)->seed == 106)
        rp_fault(world, "to the last");
}
RP_DEFINE_COMPONENT(Fate, .name = "fate", .update = update, .on_destroy = on_destroy);

static rp_status setup(rp_world *world) {
    if (rp_world_tick(world)->seed == 102)
        abort();
    for (int32_t i = 0; i < rp_read_resource(world, Rules)->guards; i++)
        rp_spawn(world, Sentry);
    return rp_world_tick(world)->seed == 107 ? rp_world_fail(world, RP_USER_ERROR, "no room") : RP_OK;
}
static bool finished(rp_world *world) {
    return rp_world_tick(world)->number == 5 && rp_world_tick(world)->seed != 500;
}
RP_DEFINE_GAME(.setup = setup, .finished = finished);

RP_INVARIANT(lucky) {
    const rp_tick *tick = rp_world_tick(world);
    return tick->seed != 105 || tick->number != 4 || rp_refute(witness, RP_NULL_ACTOR, "bad luck");
}
RP_INVARIANT(roomy) {
    return rp_world_get_stats(world).actors < 10;
}
RP_FIRST_TICK(reached) {
    return rp_world_tick(world)->number > rp_world_tick(world)->seed % 10;
}
RP_METRIC(huge) {
    witness->value = INT64_MAX - (int64_t)(rp_world_tick(world)->seed % 1000);
    return true;
}
RP_METRIC(face) {
    RP_FOR_EACH (world, actor, RP_READ(Die, die))
        witness->value = (int64_t)die->state.face;
    return witness->value != 0;
}
RP_METRIC(strength) {
    RP_FOR_EACH (world, actor, RP_READ(Guard, guard))
        witness->value += guard->hp + guard->kit.sword + guard->kit.shield;
    return true;
}
RP_METRIC(statics) {
    witness->value = runs_seen;
    return true;
}
// It shows which sweep ran a seed.
RP_METRIC(attempt) {
    witness->value = getenv("ATTEMPT") ? atoi(getenv("ATTEMPT")) : 0;
    return true;
}
END
write "$game/scenes/main.json" <<'END'
{"resources": {"rules": {"guards": 2}},
 "actors": [{"components": {"fate": {}}}, {"id": "gate.keeper", "components": {"guard": {"hp": 10}}}]}
END
write "$game/scenes/dice.json" <<<'{"actors": [{"components": {"die": {}}}]}'
write "$game/scenes/wrong.json" <<<'{"actors": [{"components": {"dye": {}}}]}'

# sweep STATUS OPTIONS...
sweep() { tool "$1" sweep "$game" --shrink 0 "${@:2}"; }

# holds FILTER: of the JSON on standard output.
holds() { tail -n 1 out | jq -e "$1" >/dev/null || fail "the JSON does not have $1"; }

# same_files FIRST SECOND
same_files() { cmp "$1" "$2" || fail "$1 and $2 differ"; }

# start_stalled COMMAND...: runs it in a process group of its own, $group, until seed 350 has
# stalled in the process $worker.
start_stalled() {
    rm -f stall
    mkfifo stall
    set -m
    STALL=$PWD/stall env --default-signal=INT "$@" >out 2>err </dev/null &
    group=$!
    set +m
    trap 'kill -KILL -- "-$group" 2>/dev/null || true' EXIT
    exec 3<>stall
    # shellcheck disable=SC2034
    read -r -t 120 -u 3 worker || fail "the seed never stalled"
}

# ends_with [STATUS]
ends_with() {
    local status=0
    wait "$group" || status=$?
    trap - EXIT
    same "$status" "${1:-$status}"
}
