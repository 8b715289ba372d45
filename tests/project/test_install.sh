#!/usr/bin/env bash
# `cmake --install` gives the libraries, their packages, a man page and completion that work.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"
# shellcheck source=tests/project/example.sh
. "$SOURCE/tests/project/example.sh"

cmake --install "$BUILD" --prefix first
mv first usr
PATH=$PWD/usr/bin:$PATH

libraries=$(dirname "$(find "$PWD/usr" -name libportaltile.so)")
for name in portaltile portalscenes; do
    readelf -d "$libraries/lib$name.so" | contains "SONAME.*lib$name\.so\.[0-9]"
    diff <(nm -D --defined-only --format=just-symbols "$libraries/lib$name.so" | sort) \
        <(sed -nE '/^typedef/d; s/^[a-z].*[ *](pt_\w+)\(.*/\1/p' "usr/include/$name.h" | sort) ||
        fail "the symbols of lib$name (<) are not its header's functions (>)"
done
if nm -D --undefined-only --format=just-symbols "$libraries"/libportal*.so |
    grep -E '^(stdout|stderr|(__)?printf(_chk)?|puts|perror|exit|fork)@'; then
    fail "a library may print, exit or fork"
fi

check_consumer -DCMAKE_PREFIX_PATH="$PWD/usr" -DWITH_SCENES=ON
examples=$PWD/usr/share/doc/portalbench/examples
check_scene_examples consumer "$examples"

# with_pkg_config PACKAGE SOURCE: builds ./program
with_pkg_config() {
    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs "$1")
    cc "$2" "${flags[@]}" -Wl,-rpath,"$libraries" -o program
}
for example in "$examples/two_rooms.c" "$SOURCE/tests/project/released/two_rooms.c"; do
    with_pkg_config portaltile "$example"
    check_example ./program
done
with_pkg_config portalscenes "$examples/render_level.c"
cmp <(./program maze) <(consumer/render_level maze)

groff -man -ww -Tascii -P-cbou usr/share/man/man1/portalbench.1 >page 2>warnings
[[ ! -s warnings ]] || fail "the man page has warnings: $(<warnings)"
for command in $(portalbench list --names commands); do
    sed -n "/^PORTALBENCH ${command^^}\$/,/^[A-Z]/p" page >section
    for option in $(portalbench list --names "$command"); do contains "$option" section; done
done

# shellcheck source=ci/cmake/completion.bash
. usr/share/bash-completion/completions/portalbench
# completes EXPECTED WORD...
completes() {
    COMP_WORDS=(portalbench "${@:2}") COMP_CWORD=$(($# - 1)) COMPREPLY=()
    _portalbench portalbench "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}
touch honey.json
completes compare comp
completes --shading compare --shad
completes nested,combined compare --variant nested,com
completes bilinear run --shading = bi
completes 'honeycomb honey.json' render hon
completes '' compare --out hon # Left to bash, which completes file names.
