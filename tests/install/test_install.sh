#!/usr/bin/env bash
# An installed copy, moved to a path with a space, runs one game in every way to one hash.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

prefix="$PWD/moved prefix"
project="$PWD/my game"
exits 0 cmake --install "$REPRISE_BUILD_DIR" --prefix "$PWD/first"
mv first "$prefix"
mkdir -p "$project/scenes"
cp -R "$REPRISE_SOURCE_DIR/tests/install/game" "$project/src"
cp -R "$REPRISE_SOURCE_DIR/tests/install/hosts" "$project/"
cp "$REPRISE_SOURCE_DIR/tests/install/main.json" "$project/scenes/"
tool 0 run "$project" --json
hash=$(result hash)

# A sanitized library links only with the compiler that built it.
c_compiler=$REPRISE_C_COMPILER
cpp_compiler=g++
if "$c_compiler" --version | grep -q clang; then cpp_compiler=clang++; fi
# With these, a build that lacked the determinism flags would reach another hash.
eager=(-O2 -ffp-contract=fast)
if grep -qw fma /proc/cpuinfo; then eager+=(-mfma); fi

reaches_the_hash() {
    exits 0 "$1" "$project/scenes/main.json"
    printed "$hash"
}

# cmake_project OPTION...: configures and builds the CMakeLists.txt on standard input.
cmake_project() {
    cp -R "$project/src" "$project/hosts" .
    { echo 'cmake_minimum_required(VERSION 3.25)' && cat; } >CMakeLists.txt
    exits 0 env "CC=$c_compiler" "CXX=$cpp_compiler" "CFLAGS=${eager[*]}" \
        cmake -S . -B build -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" "$@"
    exits 0 cmake --build build
}

rule_nothing_installed_points_at_the_checkout() {
    # Only at the start of a path, or a checkout at /reprise would be found in include/reprise/.
    local folder
    for folder in "$REPRISE_SOURCE_DIR" "$REPRISE_BUILD_DIR"; do
        ! grep -rIlP "(^|[\s\"'=:;]|-[IL])\\Q$folder\\E([/\s\"';]|$)" "$prefix" || fail "it does"
    done
}

rule_the_installed_tool_uses_the_headers_beside_it() {
    ln -s "$prefix/bin/reprise" linked
    exits 0 ./linked run "$project" --json
    same "$(result hash)" "$hash"
    grep -qF "$prefix/include/reprise/game.h" "$project"/.reprise/cache/*.receipt ||
        fail "other headers were used"
}

rule_the_installed_tool_uses_the_player_beside_it() {
    [[ -e $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || return 0
    ln -s "$prefix/bin/reprise" linked
    LIBGL_ALWAYS_SOFTWARE=1 XDG_CACHE_HOME=$PWD LD_DEBUG=files LD_DEBUG_OUTPUT=loaded \
        exits 0 ./linked play "$project" --size 8x8 --screenshot shot.png --json
    same "$(result hash)" "$hash"
    grep -q "file=$prefix/.*/player.so" loaded.* || fail "another player was used"
}

rule_the_lua_annotations_are_installed() {
    diff -r "$REPRISE_SOURCE_DIR/src/cli/annotations" "$prefix/share/reprise/lua"
}

rule_the_tool_needs_no_lua_and_exports_none() {
    ! objdump -p "$prefix/bin/reprise" | grep 'NEEDED.*lua' || fail "it needs one"
    ! nm -D "$prefix/bin/reprise" | grep ' lua' || fail "a game's own Lua would be shadowed"
}

rule_the_cmake_package_builds_games_and_hosts() {
    cmake_project <<'END'
project(Game C CXX)
find_package(Reprise 1.0 REQUIRED)
find_package(Reprise REQUIRED COMPONENTS content script)
reprise_add_game(listed SOURCES hosts/main.c src/fall.c)
reprise_add_game(globbed SOURCES hosts/main.c DIRECTORY src)
reprise_add_game(rules LIBRARY DIRECTORY src)
add_executable(cpp_host hosts/main.cpp)
target_compile_features(cpp_host PRIVATE cxx_std_20)
target_compile_options(cpp_host PRIVATE -Wall -Wextra -Werror)
target_link_libraries(cpp_host PRIVATE rules)
add_executable(inspected hosts/inspected.c)
target_link_libraries(inspected PRIVATE Reprise::inspector)
add_custom_target(version ALL COMMAND Reprise::tool --version)
END
    for program in listed globbed cpp_host; do
        reaches_the_hash build/$program
    done
    exits 0 build/inspected
}

rule_the_core_needs_none_of_the_libraries_of_content() {
    cmake_project <<'END'
project(Game C)
find_package(Reprise REQUIRED COMPONENTS core)
add_executable(core_only hosts/core_only.c)
target_link_libraries(core_only PRIVATE Reprise::core)
END
    exits 0 build/core_only
    ! grep -iE "jansson|zstd|libzip" build/CMakeCache.txt build/build.ninja | grep -v rule_ ||
        fail "it was sought"
}

rule_the_checkout_can_be_a_subdirectory() {
    cmake_project -DCMAKE_C_FLAGS=-O0 <<'END'
project(Game C)
add_subdirectory($ENV{REPRISE_SOURCE_DIR} reprise EXCLUDE_FROM_ALL)
reprise_add_game(game SOURCES hosts/main.c DIRECTORY src)
END
    reaches_the_hash build/game
    ! grep -q -e -Werror build/build.ninja || fail "warnings are errors in someone else's build"
}

rule_pkg_config_builds_a_game() {
    local file flags
    file=$(find "$prefix" -name reprise.pc)
    # shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes.
    read -a flags < <(PKG_CONFIG_PATH=${file%/*} pkg-config --cflags --libs reprise)
    exits 0 "$c_compiler" "${eager[@]}" "$project/hosts/main.c" "$project/src/fall.c" "${flags[@]}"
    reaches_the_hash ./a.out
}

run_rules
