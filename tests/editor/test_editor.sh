#!/usr/bin/env bash
# The editor as its user meets it: the tool, its server and its page, in Chromium.
set -euo pipefail

# The page is the same in every build, and the server has tests of its own under the sanitizers.
[[ -z $REPRISE_SANITIZE ]] || exit 77

fail() {
    echo "$*" >&2
    exit 1
}

command -v node >/dev/null || fail "The editor's test needs Node.js."
[[ -d $REPRISE_SOURCE_DIR/node_modules/playwright-core ]] ||
    fail "The editor's test needs playwright-core: run \`npm ci\` in $REPRISE_SOURCE_DIR."
CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser)} ||
    fail "The editor's test needs chromium on PATH, or its path in CHROMIUM."

# Nothing reaches the display, the message bus or the files of whoever runs the tests.
unset DISPLAY WAYLAND_DISPLAY
export CHROMIUM XDG_DATA_HOME=$PWD/data XDG_CACHE_HOME=$PWD/cache XDG_CONFIG_HOME=$PWD/config
export DBUS_SESSION_BUS_ADDRESS=unix:path=$PWD/no-bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$PWD/no-bus
export LIBGL_ALWAYS_SOFTWARE=1 GALLIVM_PERF=nopt

node --test-reporter=spec "$REPRISE_SOURCE_DIR/tests/editor/editor.test.js"
