#!/usr/bin/env bash
# Prints how long $CC takes over one game file, by its number of components. Each has four fields,
# every second one has an `update` hook, and every fifth has an actor type and a system.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Prints a game of $1 components, with hooks and systems unless $2 is "data".
print_game() {
    echo '#include <reprise/reprise.h>'
    for ((i = 0; i < $1; i++)); do
        echo "RP_COMPONENT(C$i, RP_FIELD(float, speed), RP_FIELD(float, reach),"
        echo "    RP_FIELD(int32_t, count), RP_FIELD(rp_actor, target));"
        if [[ $2 != data ]] && ((i % 2 == 0)); then
            echo "static void update_$i(C$i *self, rp_world *world, rp_actor actor,"
            echo "    const rp_tick *tick) { self->reach += self->speed * tick->dt + $i; }"
            echo "RP_DEFINE_COMPONENT(C$i, .defaults = {.speed = 1}, .update = update_$i);"
        else
            echo "RP_DEFINE_COMPONENT(C$i, .defaults = {.speed = 1});"
        fi
        if [[ $2 != data ]] && ((i % 5 == 4)); then
            echo "RP_DEFINE_ACTOR(A$i, .components = RP_LIST(C$i, C$((i - 1))));"
            echo "RP_SYSTEM(s$i, RP_WRITE(C$i, a), RP_READ(C$((i - 1)), b)) {"
            echo "    a->reach += b->speed * job->dt; }"
        fi
    done
}

# Prints the least processor time of three compilations, with the costly flags of `reprise build`.
time_game() {
    print_game "$@" >"$folder/game.c"
    local TIMEFORMAT='%U %S'
    for _ in 1 2 3; do
        { time "${CC:-cc}" -std=c11 -O3 -g -fPIC -fvisibility=hidden -ffp-contract=off -Wall \
            -I"$root/include" -c "$folder/game.c" -o "$folder/game.o" 2>&3; } 2>&1
    done 3>&2 | awk '{ print $1 + $2 }' | sort -n | sed -n 1p
}

(($#)) || set -- 0 10 50 200
echo '| components | data alone, s | with hooks and systems, s |'
echo '|--:|--:|--:|'
for count in "$@"; do
    data=$(time_game "$count" data)
    whole=$(time_game "$count" whole)
    echo "| $count | $data | $whole |"
done
