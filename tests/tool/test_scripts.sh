#!/usr/bin/env bash
# The check of layers, and how the scripts install packages.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

check_layers() { exits "$1" "$REPRISE_SOURCE_DIR/scripts/check_layers" "$2"; }

rule_includes_may_only_point_down() {
    write tree/src/base/memory.h <<<'#include <stdio.h>'
    write tree/src/world/world.h <<<'#include "base/memory.h"'
    write tree/src/world/tick.c <<<'#include "world.h"'
    write tree/include/reprise/base.h <<<''
    check_layers 0 tree
    for include in '"world/world.h"' '<world/world.h>' '"../world/world.h"'; do
        write tree/src/store/tile.c <<<$'\n'"#  include $include"
        check_layers 1 tree
        said "src/store/tile.c:2: store includes"
    done
    rm tree/src/store/tile.c
    write tree/include/reprise/base.h <<<'#include "base/memory.h"'
    check_layers 1 tree
    said "include/reprise/base.h:1:"
    write tree/include/reprise/base.h <<<''
    mkdir tree/src/novel
    check_layers 1 tree
    said "src/novel/ has no place"
}

# installs STATUS USER_ID NEED...: with stand-ins for apt-get, sudo and id that only print.
installs() {
    printf '#!/bin/sh\necho "apt-get $*"\n' | write bin/apt-get
    printf '#!/bin/sh\necho sudo\nexec "$@"\n' | write bin/sudo
    printf '#!/bin/sh\necho %s\n' "$2" | write bin/id
    chmod +x bin/*
    # shellcheck disable=SC2016
    PATH=$PWD/bin:$PATH exits "$1" bash -euc \
        'source "$REPRISE_SOURCE_DIR/scripts/common.sh" && install_missing "$@"' install "${@:3}"
}

rule_only_what_is_missing_is_installed() {
    installs 0 0 absent-a:bash absent-b:stdio.h
    same "$(cat out err)" ""
    installs 0 0 absent-a:bash absent-b:absent.h absent-c:absent-program absent-d
    said "install -y --no-install-recommends absent-b absent-c absent-d"
    never_said sudo
    same "$(cat out)" ""
    installs 0 1000 absent-a
    said sudo
}

run_rules
