# shellcheck shell=bash

# check_example PROGRAM: the middle of the picture is the far room's end wall, blue at light 0.9, and
# the middle of the last row is the near room's floor, red at light 0.6.
check_example() {
    "$1" >picture.ppm
    awk 'function near(r, g, b) { return ($1 - r) ^ 2 + ($2 - g) ^ 2 + ($3 - b) ^ 2 < 4 }
         NR == 2 + 100 * 320 + 160 { found += near(32 * 0.9, 96 * 0.9, 192 * 0.9) }
         NR == 2 + 199 * 320 + 160 { found += near(192 * 0.6, 64 * 0.6, 32 * 0.6) }
         END { exit !(found == 2 && NR == 1 + 320 * 200) }' picture.ppm ||
        fail "$1 drew another picture"
}

# check_consumer [CMAKE OPTION]...
check_consumer() {
    cmake -S "$SOURCE/tests/project/consumer" -B consumer "$@"
    cmake --build consumer --parallel "$(nproc)"
    check_example consumer/as_c
    check_example consumer/as_cpp
}

# check_scene_examples PROGRAMS EXAMPLES: the folders of the built examples and of house.obj.
check_scene_examples() {
    # The picture is the command's. Its PNG file is compared through the pixels of a PPM file.
    local scene
    for scene in "$2/house.obj" "$2/features.json" doors freedoom1.wad:E1M1; do
        "$1/render_level" "$scene" 1 >level.ppm 2>said
        [[ ! -s said ]] || fail "$scene: $(<said)"
        portalbench render "$scene" --frame 1 --size 640x360 -o level.png >/dev/null
        "$BUILD/tests/project/png_to_ppm" level.png | cmp - level.ppm
    done
    if "$1/render_level" nothing.obj >level.ppm 2>said; then fail "it drew a missing file"; fi
    [[ $(<said) == 'nothing.obj: no such file' && ! -s level.ppm ]] || fail "it said: $(<said)"

    # Every agent moves. Those that lose steps to turning have seen a wall.
    for scene in maze:rooms=25 mirrors; do
        "$1/many_agents" "$scene" >agents
        awk '$4 > 1 { moved++ } $4 < 10 { turned++ } END { exit moved != 64 || !turned }' agents ||
            fail "in $scene: $(<agents)"
    done

    "$1/cull_boxes" >boxes
    diff boxes - <<<'box 0, in front of the wall: visible
box 1, behind the doorway: visible
box 2, behind the wall: hidden
box 3, behind the camera: hidden'
}
