#!/usr/bin/env bash
# ci/compare-commits, in a small repository whose "build" wraps the program under test.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"

git init -q checkout
cd checkout
mkdir ci bench
cp "$SOURCE/ci/compare-commits" ci
echo /build/ >.gitignore
printf '#!/bin/sh\n' >ci/setup
cat >ci/build <<'SCRIPT'
#!/bin/sh
cd "$(dirname "$0")/.." && mkdir -p build
echo "$*" >build/arguments
echo 'CMAKE_C_FLAGS:STRING=-O2 -g' >build/CMakeCache.txt
printf '#!/bin/sh\necho %s >>"$STARTS"\nexec portalbench "$@"\n' "$(cat name)" >build/portalbench
chmod +x build/portalbench
SCRIPT
chmod +x ci/*
commit() {
    echo "$1" >name
    git add -A
    git -c user.name=test -c user.email=test@example.invalid commit -q -m "$1"
}
commit too-old
echo --serve-compare >bench/protocol
commit base
commit head
echo edited >name
state() { git status --porcelain && git rev-parse HEAD && git worktree list && git for-each-ref; }
before=$(state)

export STARTS=$scratch/starts GITHUB_STEP_SUMMARY=$scratch/summary
small=(room --size 64x48 --frames 2 --rounds 1 --out "$scratch/run" --overwrite)
ci/compare-commits HEAD~ "${small[@]}"
[[ $(sort -u "$STARTS" | paste -s) == $'base\tedited' ]] || fail "it ran $(<"$STARTS")"
contains '^nested,.*,nested@other,' "$scratch/run/overall.csv"
contains '^    The other build is' "$GITHUB_STEP_SUMMARY"
contains '-DCMAKE_C_FLAGS=-O2 -g' build/base/build/arguments

status=0
GIT_DIR=$PWD/.git ci/compare-commits HEAD "${small[@]}" --rounds 6 --threshold 90 --require faster || status=$?
((status == 1)) || fail "an unmet --require gave status $status"
contains '^head$' "$STARTS"
contains 'is not met' "$GITHUB_STEP_SUMMARY"
[[ $(state) == "$before" ]] || fail "the checkout changed: $(state)"

refuses 'too old' ci/compare-commits HEAD~2
refuses 'not a commit' ci/compare-commits no-such-branch
refuses usage ci/compare-commits
