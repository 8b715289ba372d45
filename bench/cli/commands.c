#include "bench/cli/commands.h"

#include <string.h>

#define TAKES(name) OPTION_BIT(OPTION_##name)
#define SCENE_OPTIONS (TAKES(PATH) | TAKES(IWAD) | TAKES(FILE) | TAKES(PALETTE))
#define DRAWING_OPTIONS                                                                            \
    (SCENE_OPTIONS | TAKES(VARIANT) | TAKES(DRAW) | TAKES(SHADING) | TAKES(SIZE) | TAKES(TILE) |   \
     TAKES(ISA) | TAKES(MAX_DEPTH) | TAKES(MAX_BOUNCES))
#define THREAD_OPTIONS (TAKES(THREADS) | TAKES(BIND))
#define CAMERA_OPTIONS (TAKES(FRAME) | TAKES(CAMERA) | TAKES(OVERLAY))
#define VIEW_OPTIONS (TAKES(VIEWS) | TAKES(WITH_DEPTH))
#define SUITE_OPTIONS                                                                              \
    (DRAWING_OPTIONS | THREAD_OPTIONS | TAKES(FRAMES) | TAKES(OUT) | TAKES(OVERWRITE) |            \
     TAKES(RESUME) | TAKES(DRY_RUN) | TAKES(SHARD) | TAKES(PEER))
#define TIMING_OPTIONS (SUITE_OPTIONS | TAKES(ROUNDS) | TAKES(BUDGET) | TAKES(SEED))

#define BOTH_WAYS                                                                                  \
    { [OPTION_VARIANT] = "combined,nested", [OPTION_DRAW] = "clipped,whole" }

#define ABOUT_MATRICES                                                                             \
    "A SCENE is a generator (maze:rooms=400), a mesh (house.glb, house.obj:up=z),\n"               \
    "a level (house.json, e1m1.bsp, "                                                              \
    "freedoom2.wad:MAP12), a built-in set or a .set\n"                                             \
    "file; the default is quick.\n"                                                                \
    "Lists make a matrix. --variant and --isa also take \"all\".\n"

static const command commands[] = {
    {.name = "compare",
     .summary = "verify and time variants, and say which is faster",
     .usage = "[SCENE...] [OPTION...]",
     .details = "Checks every frame against the reference, then times the contenders in shared\n"
                "rounds. The first variant is the baseline. Exits with 1 if a picture is wrong.\n"
                "With --against, each variant's baseline is the same one in the other build, and\n"
                "the defaults are --variant nested --draw clipped --threshold 1.\n"
                "\n" ABOUT_MATRICES,
     .examples = "  portalbench compare\n"
                 "  portalbench compare maze:rooms=400 freedoom2.wad:MAP12 --budget 120\n"
                 "  portalbench compare --against ../old/build/portalbench --require not-slower\n"
                 "  portalbench compare grid:side=4..64 --variant all --draw whole\n"
                 "  portalbench compare levels --variant nested --draw clipped --peer llvmpipe\n",
     .most_operands = SIZE_MAX,
     .takes = TIMING_OPTIONS | TAKES(THRESHOLD) | TAKES(AGAINST) | TAKES(REQUIRE),
     .takes_lists = true,
     .out_help = "result folder (default a new one)",
     .defaults = BOTH_WAYS,
     .perform = perform_compare},
    {.name = "run",
     .summary = "time every combination of the options given",
     .usage = "[SCENE...] [OPTION...] [--benchmark_FLAG=VALUE...]",
     .details = "Times each configuration alone, as a benchmark of Google Benchmark, whose flags\n"
                "it takes. Pictures are hashed but not verified.\n\n" ABOUT_MATRICES,
     .examples = "  portalbench run maze --threads 1,2,4 --isa all\n"
                 "  portalbench run levels --shading none,nearest --rounds 10 --out levels-run\n"
                 "  portalbench run maze --size 160x120 --views 256 --with-depth\n"
                 "  portalbench run room --benchmark_repetitions=5 --benchmark_format=json\n",
     .most_operands = SIZE_MAX,
     .takes = TIMING_OPTIONS | VIEW_OPTIONS,
     .takes_lists = true,
     .takes_benchmark_flags = true,
     .out_help = "result folder (default a new one)",
     .perform = perform_run},
    {.name = "verify",
     .summary = "check pictures against the reference renderer",
     .usage = "[SCENE...] [OPTION...]",
     .details = "Checks the polygon, depth and colour of every pixel, and times nothing. If one\n"
                "is wrong, saves an image of the differences and exits with 1.\n\n" ABOUT_MATRICES,
     .examples = "  portalbench verify levels synthetic\n"
                 "  portalbench verify house.json --variant all --shading nearest,bilinear\n",
     .most_operands = SIZE_MAX,
     .takes = SUITE_OPTIONS,
     .takes_lists = true,
     .out_help = "folder for verify.csv (default none)",
     .defaults = BOTH_WAYS,
     .perform = perform_verify},
    {.name = "render",
     .summary = "draw a frame, or a whole path, as PNG",
     .usage = "SCENE -o FILE.png [OPTION...]",
     .details = "With --frames, or with %d or %04d in the file's name, it draws the path as\n"
                "numbered files. Under --shading none each polygon gets a colour of its own.\n"
                "A plan shows walls in black, portals in red, details in grey, the path in blue.\n"
                "With --frame or --camera it is one section, at that camera's height.\n",
     .examples = "  portalbench render freedoom2.wad:MAP12 --frame 20 -o map12.png\n"
                 "  portalbench render pillars --variant combined --overlay portals -o why.png\n"
                 "  portalbench render house.json --camera 1,2,1.6,90,0 -o hall.png\n"
                 "  portalbench render mirrors -o mirrors.png --depth mirrors.pfm\n"
                 "  portalbench render house.obj --plan -o plan.png\n"
                 "  portalbench render maze --size 640x360 -o tour/%04d.png\n",
     .operand = "the scene",
     .fewest_operands = 1,
     .most_operands = 1,
     .takes = DRAWING_OPTIONS | THREAD_OPTIONS | CAMERA_OPTIONS | TAKES(PLAN) | TAKES(FRAMES) |
              TAKES(DEPTH) | TAKES(OUT),
     .needs_out = true,
     .out_extension = ".png",
     .out_help = "the PNG file",
     .defaults = {[OPTION_FRAMES] = ""},
     .perform = perform_render},
    {.name = "view",
     .summary = "fly through a scene in a window",
     .usage = "SCENE [OPTION...]",
     .details = "A path that is recorded in the window can be replayed with --path.\n",
     .examples = "  portalbench view mirrors\n"
                 "  portalbench view freedoom1.wad:E1M1 --shading bilinear --record walk.csv\n",
     .operand = "the scene",
     .fewest_operands = 1,
     .most_operands = 1,
     .takes = DRAWING_OPTIONS | THREAD_OPTIONS | CAMERA_OPTIONS | TAKES(RECORD),
     .defaults = {[OPTION_SIZE] = "1280x720"},
     .perform = perform_view},
    {.name = "info",
     .summary = "validate and describe a scene",
     .usage = "SCENE... [OPTION...]",
     .details = "--scaling measures every tile on one thread and replays those costs through the\n"
                "scheduler. The options for drawing apply to that estimate alone.\n"
                "--culling asks which of 1,000 random boxes each camera of the path can see.\n",
     .examples = "  portalbench info house.json\n"
                 "  portalbench info freedoom2.wad:MAP12 --scaling --shading bilinear\n",
     .operand = "the scene",
     .fewest_operands = 1,
     .most_operands = SIZE_MAX,
     .takes = DRAWING_OPTIONS | TAKES(FRAMES) | TAKES(SCALING) | TAKES(CULLING) | VIEW_OPTIONS,
     .perform = perform_info},
    {.name = "export",
     .summary = "write a scene as JSON",
     .usage = "SCENE -o FILE.json [OPTION...]",
     .details = "The textures go into a folder beside the file.\n",
     .examples = "  portalbench export maze:rooms=9 -o maze.json\n",
     .operand = "the scene",
     .fewest_operands = 1,
     .most_operands = 1,
     .takes = SCENE_OPTIONS | TAKES(OUT),
     .needs_out = true,
     .out_extension = ".json",
     .out_help = "the JSON file",
     .perform = perform_export},
    {.name = "list",
     .summary = "show scenes, sets, variants, instruction sets and the topology",
     .usage = "[TOPIC] [OPTION...]",
     .details = "TOPIC is scenes, sets, variants, peers, isas or topology. With --names it may\n"
                "also be commands, topics, a command (for its options) or an option that takes\n"
                "names (for those).\n",
     .examples = "  portalbench list\n"
                 "  portalbench list topology --bind threads\n"
                 "  portalbench list --names variants\n",
     .most_operands = 1,
     .takes = THREAD_OPTIONS | TAKES(NAMES),
     .perform = perform_list},
    {.name = "report",
     .summary = "make one page from one or more result folders",
     .usage = "DIR... -o FILE.html",
     .details = "The newest run is shown in full, and several give trends. A history.csv may\n"
                "stand in for a folder.\n",
     .examples = "  portalbench report results/runs/* -o trend.html\n",
     .operand = "a result folder",
     .fewest_operands = 1,
     .most_operands = SIZE_MAX,
     .takes = TAKES(OUT),
     .needs_out = true,
     .out_extension = ".html",
     .out_help = "the page",
     .perform = perform_report},
    {.name = "merge",
     .summary = "join the shards of one run",
     .usage = "DIR... --out DIR [OPTION...]",
     .details = "Refuses shards that are missing, doubled, incomplete or of another run.\n",
     .examples = "  portalbench merge shard-1 shard-2 shard-3 --out whole\n",
     .operand = "a shard's folder",
     .fewest_operands = 1,
     .most_operands = SIZE_MAX,
     .takes = TAKES(OUT) | TAKES(OVERWRITE),
     .needs_out = true,
     .out_help = "folder for the joined run",
     .perform = perform_merge},
    {.name = "diff",
     .summary = "fail if an image or a counter changed between two runs",
     .usage = "OLD NEW [OPTION...]",
     .details = "Also exits with 1 if a row is missing or nothing can be compared. Rows match\n"
                "whatever their isa and threads. Times are only reported; to judge them, use\n"
                "`compare --against`.\n",
     .examples = "  portalbench diff before after\n",
     .operand = "a result folder",
     .fewest_operands = 2,
     .most_operands = 2,
     .perform = perform_diff},
    {.name = "publish",
     .summary = "add a run to a folder that is served as a web site",
     .usage = "DIR --out SITE",
     .details = "Stores the run and its report, adds it to history.csv and renews the trend page.\n"
                "ci/publish does this on a git branch.\n",
     .examples = "  portalbench publish nightly-run --out site\n",
     .operand = "the result folder",
     .fewest_operands = 1,
     .most_operands = 1,
     .takes = TAKES(OUT),
     .needs_out = true,
     .out_help = "the site's folder",
     .perform = perform_publish},
};

const command *command_at(size_t index) {
    return index < sizeof commands / sizeof *commands ? &commands[index] : NULL;
}

const command *command_find(const char *name) {
    const command *verb;
    for (size_t i = 0; (verb = command_at(i)); i++)
        if (strcmp(verb->name, name) == 0) break;
    return verb;
}
