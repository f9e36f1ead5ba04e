#!/usr/bin/env bash
# FetchContent takes the core alone, from a repository that is made of the source tree as it stands.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
mkdir origin
cp -R "$REPRISE_SOURCE_DIR"/{CMakeLists.txt,cmake,include,src} origin
exits 0 git -C origin init
exits 0 git -C origin -c core.compression=0 add .
exits 0 git -C origin -c user.name=test -c user.email= commit -m 'The source tree'
exits 0 git -C origin tag tested

cp -R "$REPRISE_SOURCE_DIR"/tests/install/{game,hosts} .
write CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(Game C)
include(FetchContent)
FetchContent_Declare(Reprise GIT_REPOSITORY "file://$PWD/origin" GIT_TAG tested)
set(REPRISE_CONTENT OFF)
FetchContent_MakeAvailable(Reprise)
reprise_add_game(game SOURCES hosts/spawned.c DIRECTORY game)
END
# Unoptimised, clang is the quicker compiler.
exits 0 env CC=clang CFLAGS=-O0 cmake -S . -B build -G Ninja \
    --trace-format=json-v1 --trace-redirect=trace
never_said Warning

# Threads are the C library's.
same "$(jq -r 'select(.file // "" | contains("/reprise-src/"))
    | select(.cmd | test("^(find_|pkg_|execute_process)"; "i")) | .args[0]' trace | xargs)" \
    "XXHASH_INCLUDE_DIR Threads"

exits 0 cmake --build build
same "$(objdump -p build/game | awk '$1 == "NEEDED" && $2 !~ /^(lib[cm]\.|ld-)/')" ""
exits 0 build/game
fetched=$(cat out)

# The tool runs the same game, without its main.
sed '/^int main/,$d' hosts/spawned.c | write project/src/hosts/spawned.c
cp -R game project/src
tool 0 run project --json
same "$fetched" "$(result hash)"
