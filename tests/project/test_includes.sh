#!/usr/bin/env bash
# ci/check-includes passes the checkout, and names each kind of wrong include.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"

"$SOURCE/ci/check-includes"

# check FILE INCLUDED: the status and messages for a project of that one file.
check() {
    rm -rf project
    mkdir -p project/{engine,scenes,bench} "project/${1%/*}"
    printf '#include <stdio.h>\n#include %s\n' "$2" >"project/$1"
    "$SOURCE/ci/check-includes" project 2>message
}
# wrong FILE INCLUDED MESSAGE
wrong() {
    if check "$1" "$2"; then fail "$1 may include $2"; fi
    contains "^$1:$3" message
}

check engine/raster/a.c '"engine/simd/simd.h"'
check bench/verify/a.c '<portaltile.h>'
check scenes/formats/doom/a.h '"scenes/formats/archive.h"'
wrong engine/simd/a.h '"engine/raster/span.h"' '2: engine/simd may not include engine/raster/span.h'
wrong engine/a.c '<portalscenes.h>' '2: engine may not'
wrong scenes/base/a.c '<bench/cli/cli.h>' '2: scenes/base may not'
wrong scenes/formats/a.c '"scenes/formats/doom/wad.h"' '2: scenes/formats may not'
wrong scenes/formats/quake/a.c '"scenes/formats/doom/wad.h"' '2: scenes/formats/quake may not'
wrong scenes/generators/a.c '"scenes/formats/json.h"' '2: scenes/generators may not'
wrong bench/verify/a.c '"engine/base/geometry.h"' '2: bench/verify may not'
wrong bench/cli/a.c '"tests/scratch.h"' '2: bench/cli may not'
wrong engine/base/a.c '"../world/world.h"' '2: name ../world/world.h from the top'
wrong engine/new/a.c '<stddef.h>' '1: give engine/new its place'
