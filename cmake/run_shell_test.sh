#!/usr/bin/env bash
# Runs one shell test in an empty folder, which is removed afterwards.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
bash "$1"
