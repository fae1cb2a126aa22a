#!/bin/bash
# Usage: check-symbols.sh RELEASE PROGRAM...
# The newest symbol version that each program binds must be that release's. Otherwise it is not the
# program that users of the release have: newer headers got in, or a symbol has changed its version.
set -euo pipefail
release=$1
shift

for program; do
    newest=$(objdump -T "$program" | grep -o 'CORACLE_[0-9.]*' | sort -V | tail -n 1)
    if [[ $newest != "CORACLE_$release" ]]; then
        echo "$program binds $newest, not CORACLE_$release" >&2
        exit 1
    fi
done
