#!/usr/bin/env bash
# Runs each page's `sh` blocks in order, from an empty folder, and follows its links.
# shellcheck source=tests/script.sh
. "$SOURCE/tests/script.sh"

# The names that GitHub gives to a page's headings.
anchors() { sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$1"; }

failures=()
for page in "$SOURCE"/README.md "$SOURCE"/docs/*.md; do
    [[ -e $page ]] || continue
    name=$(basename "$page")
    mkdir "$name"
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$page" >"$name.sh"
    if ! (cd "$name" && bash -ex "../$name.sh" </dev/null >"../$name.log" 2>&1); then
        tail -n 20 "$name.log"
        failures+=("$name: a command")
    fi
    while IFS='#' read -r file anchor; do
        target=$(dirname "$page")/${file:-$name}
        [[ -e $target ]] && { [[ -z $anchor ]] || grep -qxF -- "$anchor" <(anchors "$target"); } ||
            failures+=("$name: the link to $file#$anchor")
    done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page")
done
cat ./*.sh | contains '^portalbench '
((${#failures[@]} == 0)) || fail "$(printf '\n  %s' "${failures[@]}")"
