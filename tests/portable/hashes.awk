# Compares a run's lines of "tick hash" with pinned.txt, which comes first. It needs the variables
# `game`, `from` and `to`, and prints the first tick between those two that differs or is missing.
# Hashes are joined to "" so that one made only of digits is still compared as text.
NR == FNR {
    if ($1 == game)
        for (i = 3; i <= NF; i++)
            pinned[$2 + i - 3] = $i ""
    next
}
{ found[$1] = $2 "" }
END {
    for (tick = from; tick <= to; tick++) {
        want = (tick in pinned) ? pinned[tick] : "nothing"
        got = (tick in found) ? found[tick] : "missing"
        if (got != want) {
            printf "first differs at tick %d: the hash is %s, and %s is pinned\n", tick, got, want
            exit 1
        }
    }
}
