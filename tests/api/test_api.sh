#!/usr/bin/env bash
# The product has all that api/ lists and nothing more, and docs/reference/ is up to date.
set -euo pipefail

node "${REPRISE_SOURCE_DIR:?}/tests/api/main.js" check "$REPRISE_SOURCE_DIR" "${REPRISE:?}"
