#!/usr/bin/env bash
# Speaks the editor's protocol to `reprise edit`.
set -euo pipefail

command -v node >/dev/null || exit 77
export LIBGL_ALWAYS_SOFTWARE=1 XDG_CACHE_HOME=$PWD/cache
export GALLIVM_PERF=nopt # Optimising shaders takes longer than drawing these small pictures.
export LSAN_OPTIONS=suppressions=$REPRISE_SOURCE_DIR/tests/play/leaks.txt:print_suppressions=0

node "$REPRISE_SOURCE_DIR/tests/edit/editing.js"
node "$REPRISE_SOURCE_DIR/tests/edit/confining.js"
if [[ -e $REPRISE_BUILD_DIR/lib/reprise/player.so ]]; then
    node "$REPRISE_SOURCE_DIR/tests/edit/viewing.js"
fi
