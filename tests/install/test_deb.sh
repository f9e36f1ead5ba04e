#!/usr/bin/env bash
# The .deb is unpacked into a folder, never installed, and runs a game from there.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

[[ -e /etc/debian_version && -e $REPRISE_BUILD_DIR/lib/reprise/player.so && -z $REPRISE_SANITIZE ]] ||
    exit 77
exits 0 cpack --config "$REPRISE_BUILD_DIR/CPackConfig.cmake" -B made -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd
version=$("$REPRISE" --version | cut -d ' ' -f 2)
deb=$PWD/made/reprise_${version}_$(dpkg --print-architecture).deb
dpkg-deb --extract "$deb" root
usr=$PWD/root/usr
project=$PWD/game
mkdir -p game/scenes
cp -R "$REPRISE_SOURCE_DIR/tests/install/game" game/src
cp "$REPRISE_SOURCE_DIR/tests/install/main.json" game/scenes/
tool 0 run game --json
hash=$(result hash)

field() { dpkg-deb --field "$deb" "$1"; }

rule_the_control_fields_are_right() {
    same "$(field Package) $(field Version)" "reprise $version"
    same "$(field Maintainer)" "The Reprise maintainers"
    same "$(field Homepage)" ""
    same "$(field Recommends)" "gcc | c-compiler"
    field Depends | sed 's/, /\n/g' | cut -d ' ' -f 1 >depends
    local name
    for name in libc6 'libjansson[0-9]+' 'libzip[0-9].*' 'libzstd[0-9]+' 'libsdl2-2.*' libepoxy0 \
        libopenal1 'libstb0.*' 'libode[0-9].*' 'libassimp[0-9]+' 'libenet[0-9]+' 'libcivetweb[0-9]+' \
        libgl1 libegl1 libc6-dev libjansson-dev libzip-dev libzstd-dev; do
        grep -qxE "$name" depends || fail "it does not depend on $name: $(field Depends)"
    done
    ! grep mpi depends || fail "everyone would need MPI"
    # The machine that built it meets every need, so dpkg can check the names and the versions.
    exits 0 dpkg-checkbuilddeps -I -d "$(field Depends)" <(printf 'Source: reprise\n')
}

rule_all_files_are_roots_and_under_usr() {
    dpkg-deb --contents "$deb" >contents
    ! grep -vE '^(-rw-r--r--|[-d]rwxr-xr-x) root/root .* \./usr/' contents || fail "not those"
}

rule_it_has_the_help_and_the_notices() {
    "$REPRISE" manual | cmp - <(gzip -dc "$usr/share/man/man1/reprise.1.gz")
    "$REPRISE" manual --format bash | cmp - "$usr/share/bash-completion/completions/reprise"
    "$REPRISE" manual --format fish | cmp - "$usr/share/fish/vendor_completions.d/reprise.fish"
    "$REPRISE" manual --format zsh | cmp - "$usr/share/zsh/vendor-completions/_reprise"
    [[ -s $usr/share/doc/reprise/tool.md ]] || fail "it has no manual"
    local holder
    for holder in Bitstream PUC-Rio 'Sean Barrett' 'Yann Collet'; do
        grep -q "$holder" "$usr/share/doc/reprise/copyright" || fail "no notice of $holder"
        grep -qr "$holder" "$usr/share/reprise/notices" || fail "games get no notice of $holder"
    done
}

rule_its_tool_builds_runs_and_packages_a_game() {
    exits 0 "$usr/bin/reprise" package "$project" --output made
    never_said notice
    grep -qF "$usr/include/reprise/game.h" "$project"/.reprise/cache/*.receipt ||
        fail "other headers were used"
    exits 0 made/game run --json
    same "$(result hash)" "$hash"
}

rule_its_libraries_link_a_cpp20_host_through_pkg_config() {
    local file cflags libs
    file=$(find "$usr" -name reprise.pc)
    read -ra cflags < <(PKG_CONFIG_PATH=${file%/*} pkg-config --cflags reprise)
    read -ra libs < <(PKG_CONFIG_PATH=${file%/*} pkg-config --libs reprise)
    exits 0 "$REPRISE_C_COMPILER" -std=c11 "${cflags[@]}" -c "$project/src/fall.c"
    exits 0 g++ -std=c++20 -Wall -Wextra -Werror "${cflags[@]}" \
        "$REPRISE_SOURCE_DIR/tests/install/hosts/main.cpp" fall.o "${libs[@]}"
    exits 0 ./a.out "$project/scenes/main.json"
    printed "$hash"
}

run_rules
