#!/usr/bin/env bash
# Inside another project, the engine builds alone and looks only for its own dependencies. The
# scene library adds its own, and none of the command's.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"
# shellcheck source=tests/project/example.sh
. "$SOURCE/tests/project/example.sh"

check_consumer -DFROM_SOURCE=ON
looked_for() {
    sed -nE 's/^(__pkg_config_checked_(\w+)|(\w+)_DIR):(INTERNAL=1|PATH=.*)$/\2\3/p' \
        consumer/CMakeCache.txt | grep -v FETCHCONTENT | sort | xargs
}
[[ $(looked_for) == HWLOC ]] || fail "it looked for $(looked_for)"
contains '^CMAKE_BUILD_TYPE:STRING=$' consumer/CMakeCache.txt
cmake --install consumer --prefix installed
[[ ! -e installed ]] || fail "it added to the other project's installation"

check_consumer -DWITH_SCENES=ON
[[ $(looked_for) == 'ASSIMP CSV_INCLUDE HWLOC JANSSON LIBPNG MINIZIP STB TURBOJPEG XXHASH' ]] ||
    fail "with the scene library, it looked for $(looked_for)"
consumer/render_level "$SOURCE/scenes/examples/house.obj" >house.ppm
