#!/usr/bin/env bash
# What a clone of the last commit builds works after the clone is gone: the .deb, and a portalbench
# without its optional libraries.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"
[[ -e $SOURCE/.git ]] || skip "not a git checkout"
command -v dpkg-shlibdeps || skip "needs dpkg-dev"

build() {
    cmake -S clone -B clone/build -DPORTALBENCH_TESTS=OFF -DCMAKE_BUILD_TYPE=None "$@"
    cmake --build clone/build --parallel "$(nproc)"
}
git clone -q "file://$SOURCE" clone
cmake -S clone -B clone/build -DCMAKE_BUILD_TYPE=None
clone/ci/bench room --size 64x48 --frames 1 --rounds 1 --out first
cmake --install clone/build --prefix installed
build
cpack --config clone/build/CPackConfig.cmake -B package
build -DPORTALBENCH_EGL=OFF -DPORTALBENCH_SDL2=OFF -DPORTALBENCH_CHART_JS=OFF
mv clone/build/portalbench bare
rm -rf clone

# The package depends on the package of each library that its files name.
dpkg -x package/*.deb root
dpkg-deb --field package/*.deb Depends | tr , '\n' | awk '{ print $1 }' >depends
contains '^freedoom$' depends
folder=$(dirname "$(find root -name libportaltile.so)")
libraries=("$folder"/libportal{tile,scenes}.so)
assimp=$(grep -aom1 'libassimp\.so\.[0-9]*' "${libraries[1]}") # It is loaded by name.
for needed in $assimp $(readelf -d root/usr/bin/portalbench "${libraries[@]}" |
    sed -nE 's/.*NEEDED.*\[(.*)\]/\1/p' | sort -u); do
    [[ $needed != libportaltile.* ]] || continue
    dpkg -S "*/$needed" | cut -d: -f1 | grep -qFxf depends || fail "it does not depend on $needed"
done

small=(--size 64x48 --frames 2 --rounds 2)
mkdir elsewhere
(cd elsewhere && ../root/usr/bin/portalbench compare "${small[@]}" --peer llvmpipe)
contains '^freedoom.*,llvmpipe,' elsewhere/*/summary.csv
contains 'Chart\.js v[0-9]' elsewhere/*/report.html
root/usr/bin/portalbench info root/usr/share/doc/portalbench/examples/house.obj

if ldd bare | grep -E 'SDL|EGL'; then fail "the bare build links optional libraries"; fi
refuses EGL ./bare compare room "${small[@]}" --peer llvmpipe
refuses SDL2 ./bare view room
./bare compare room "${small[@]}" --out plain
test -s plain/report.html
./bare report plain -o again.html 2>&1 | contains 'lacks Chart\.js'
