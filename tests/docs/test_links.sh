#!/usr/bin/env bash
# Every relative link in the Markdown pages leads to a file, and its #anchor to a heading there.
# Code is not searched for links or headings. Links with a scheme, such as https:, are not followed.
set -euo pipefail
shopt -s nullglob globstar

cd "${REPRISE_SOURCE_DIR:?}"
pages=(./*.md ./{api,docs}/**/*.md ./examples/*/*.md)
: "${pages[0]:?there are no pages}"

# Prints "anchor PAGE NAME" for each heading, named as GitHub does, and "link PAGE TARGET LINE".
outline() {
    LC_ALL=C awk -v OFS='\t' '
        FNR == 1 { fenced = 0 }
        /^ *```/ { fenced = !fenced; next }
        fenced { next }
        /^#+ / {
            name = tolower($0)
            sub(/^#+ +/, "", name)
            gsub(/\]\([^)]*\)/, "", name)
            gsub(/[^a-z0-9_ -]/, "", name)
            gsub(/ /, "-", name)
            earlier = seen[FILENAME, name]++
            print "anchor", FILENAME, name (earlier ? "-" earlier : "")
        }
        {
            rest = $0
            gsub(/`[^`]*`/, "", rest)
            while (match(rest, /\]\([^) ]+/)) {
                target = substr(rest, RSTART + 2, RLENGTH - 2)
                rest = substr(rest, RSTART + RLENGTH)
                if (target !~ /^[a-z]+:/)
                    print "link", FILENAME, target, FNR
            }
        }' "${pages[@]}"
}

declare -A anchors=() resolved=()
facts=$(outline)
while IFS=$'\t' read -r _ page name; do
    anchors[$page#$name]=1
done < <(grep ^anchor <<<"$facts")

links=0
failures=0
while IFS=$'\t' read -r _ page target line; do
    links=$((links + 1))
    file=${page%/*}/${target%%#*}
    [[ $target != '#'* ]] || file=$page
    if [[ ! -e $file ]]; then
        problem='leads nowhere'
    elif [[ $target == *'#'* && $file == *.md ]]; then
        : "${resolved[$file]:=./$(realpath -s --relative-to=. "$file")}"
        [[ -z ${anchors[${resolved[$file]}#${target#*#}]:-} ]] || continue
        problem='names no heading of that page'
    else
        continue
    fi
    echo "${page#./}:$line: the link to $target $problem"
    failures=$((failures + 1))
done < <(grep ^link <<<"$facts")
echo "$links links in ${#pages[@]} pages, $failures failures"
((failures == 0 && links > 0))
