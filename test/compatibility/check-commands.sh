#!/bin/bash
# Usage: check-commands.sh PROGRAM RELEASE-FOLDER
# A release's sample controller must print what it printed on that release's own library.
set -euo pipefail
program=$1 release=$2

"$program" render -f "$release/sample-controller/home.yaml" 2>&1 | diff -u "$release/render.yaml" -
"$program" rbac 2>&1 | diff -u "$release/rbac.yaml" -
"$program" version 2>&1 | diff -u "$release/version.txt" -
