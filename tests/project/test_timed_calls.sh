#!/usr/bin/env bash
# The program behind ci/timings calls every function that the libraries export, and times each row.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"

program=$BUILD/bench/calls/time_calls
symbols() { nm --dynamic --just-symbols "$@" | grep '^pt_' | sort -u; }
symbols --defined-only "$BUILD/engine/libportaltile.so" "$BUILD/scenes/libportalscenes.so" >exported
contains '^pt_render$' exported
untimed=$(symbols --undefined-only "$program" | comm -13 - exported)
[[ -z $untimed ]] || fail "not timed: $untimed"

"$program" "$SOURCE/scenes/examples/features.json" >table
if tail -n +3 table | grep -v 's |$'; then fail "a row has no time"; fi
refuses 'no-such-scene' "$program" no-such-scene
