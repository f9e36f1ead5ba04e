#!/usr/bin/env bash
# Reads tables from standard input, and puts each in place of the table with the same heading row
# in docs/growth.md, or in the file that is named. Nothing is written unless all have a place.
set -euo pipefail

page=${1:-$(dirname "${BASH_SOURCE[0]}")/../docs/growth.md}
updated=$(awk -v page="$page" '
    !/^\|/ { heading = "" }
    /^\|/ && heading == "" { heading = $0; if (!in_page) tables[heading] = "" }
    !in_page { if (heading != "") tables[heading] = tables[heading] $0 "\n"; next }
    !(heading in tables) { print; next }
    $0 == heading { printf "%s", tables[heading]; placed[heading] }
    END {
        for (heading in tables) {
            count++
            if (!(heading in placed))
                fault = page " has no table with the heading " heading
        }
        if (!count)
            fault = "there is no table on standard input"
        if (fault) {
            print "growth_update: " fault >"/dev/stderr"
            exit 1
        }
    }' - in_page=1 "$page")
printf '%s\n' "$updated" >"$page"
