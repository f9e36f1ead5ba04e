#!/usr/bin/env bash
# reprise sweep under MPICH, with all its ranks on loopback.
# shellcheck source=tests/sweep/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/sweep/helpers.sh"

if [[ ! -x $REPRISE-mpi ]] || ! command -v mpirun.mpich >/dev/null; then
    echo "MPICH is not installed"
    exit 77
fi
export UCX_NET_DEVICES=lo
mpirun=(mpirun.mpich -launcher fork -hosts 127.0.0.1 -iface lo)

rule_the_output_is_that_of_one_process_though_seeds_crash() {
    local options=(--seeds 0..199 --vary 'guard.hp=1,2' --shrink 0)
    tool 1 sweep "$game" "${options[@]}" --jobs 1 --csv one.csv --report one.html
    cat out one.csv one.html >one
    exits 1 "${mpirun[@]}" -np 3 "$REPRISE" sweep "$game" "${options[@]}" --csv all.csv \
        --report all.html
    said "on each of 3 ranks"
    cat out all.csv all.html >all
    same_files one all
}

# Rank 0 takes the first seed, in which it stalls.
rule_chunks_go_to_whichever_rank_is_idle() {
    local sweep=("$REPRISE" sweep "$game" --seeds 350..399 --timeout 500 --json --checkpoint kept)
    start_stalled "${mpirun[@]}" -np 1 "${sweep[@]}" : -np 1 -env ATTEMPT 1 "${sweep[@]}"
    # The header's last word is the number of the last run that is done, plus one.
    local until=$((SECONDS + 120))
    until (($(od -An -tu8 -j56 -N8 kept) == 50)); do
        ((SECONDS < until)) || fail "the last seed never ran"
        sleep 0.05
    done
    kill -KILL "$worker"
    ends_with 1
    holds '.passed == 49 and .metrics.attempt.sum == 49 and .failures[0].kind == "killed"'
}

# One rank can stall while the other is still starting, and then there is nothing to keep.
rule_an_interrupted_job_resumes_on_one_machine() {
    local options=(--seeds 349..399 --timeout 500 --json --checkpoint kept) kept
    for _ in {1..20}; do
        rm -f kept
        ATTEMPT=1 start_stalled "${mpirun[@]}" -np 2 "$REPRISE" sweep "$game" "${options[@]}"
        kill -INT "$group"
        ends_with
        kept=$(sed -n 's/^\([0-9]*\) of 51 seeds [a-z]* kept.*add --resume.*/\1/p' err)
        sweep 0 "${options[@]}" --resume
        holds ".passed == 51 and .metrics.attempt.sum == ${kept:-0}"
        [[ -z $kept ]] || return 0
    done
    fail "no result was ever kept"
}

rule_ranks_that_disagree_end_the_job() {
    local sweep=("$REPRISE" sweep "$game" --seeds 0..9)
    exits 2 "${mpirun[@]}" -np 1 "${sweep[@]}" : -np 1 "${sweep[@]}" --ticks 2
    said "rank 1: its game, its options or its Reprise differ"
    exits 2 "${mpirun[@]}" -np 1 "${sweep[@]}" --scene absent.json : -np 1 "${sweep[@]}"
    said_once "no such scene"
}

run_rules
