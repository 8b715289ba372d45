#include "scenes/catalog/catalog.h"
#include "scenes/formats/json.h"
#include "tests/scratch.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pt_error err;

// Two tetrahedra that share a face.
static const char wedges[] =
    "{\"portalbench_scene\": 1,\n"
    " \"materials\": {\"grey\": {\"color\": [128, 128, 128]}},\n"
    " \"cells\": [\n"
    "  {\"name\": \"upper\", \"faces\": [\n"
    "   {\"points\": [[0,0,0], [4,0,0], [0,4,0]], \"portal\": \"lower\"},\n"
    "   {\"points\": [[0,0,0], [4,0,0], [0,0,4]], \"material\": \"grey\", \"light\": 0.5},\n"
    "   {\"points\": [[0,0,0], [0,4,0], [0,0,4]], \"material\": \"grey\"},\n"
    "   {\"points\": [[4,0,0], [0,4,0], [0,0,4]], \"material\": \"grey\"}]},\n"
    "  {\"name\": \"lower\", \"faces\": [\n"
    "   {\"points\": [[0,0,0], [4,0,0], [0,4,0]], \"portal\": \"upper\"},\n"
    "   {\"points\": [[0,0,0], [4,0,0], [0,0,-4]], \"material\": \"grey\"},\n"
    "   {\"points\": [[0,0,0], [0,4,0], [0,0,-4]], \"material\": \"grey\"},\n"
    "   {\"points\": [[4,0,0], [0,4,0], [0,0,-4]], \"material\": \"grey\"}]}],\n"
    " \"path\": [{\"position\": [1, 1, 1], \"yaw\": 45}]}\n";

// Writes `text` with its first `old` replaced, and loads it.
static pt_status load_edited(const char *text, const char *old, const char *edit, scene **out) {
    const char *place = strstr(text, old);
    assert_non_null(place);
    char *edited;
    assert_true(
        asprintf(&edited, "%.*s%s%s", (int)(place - text), text, edit, place + strlen(old)) > 0);
    scratch_write("a.json", edited);
    free(edited);
    return pt_scene_open("a.json", NULL, out, &err);
}

static uint64_t hash_edited(const char *text, const char *old, const char *edit) {
    scene *loaded;
    assert_succeeded(load_edited(text, old, edit, &loaded), &err);
    const uint64_t hash = scene_hash(loaded);
    scene_destroy(loaded);
    return hash;
}

static void assert_edits_refused(const char *text, const char *const (*edits)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        scene *loaded;
        assert_refused(load_edited(text, edits[i][0], edits[i][1], &loaded), &err, edits[i][2]);
        assert_memory_equal(err.message, "a.json: ", 8);
    }
}

static void every_feature_reaches_the_description(void **state) {
    (void)state;
    scene *loaded;
    assert_succeeded(pt_scene_open(EXAMPLES "/features.json", NULL, &loaded, &err), &err);
    const pt_world_desc *desc = &loaded->desc;
    int kinds[PT_MIRROR + 1] = {0}, teleports = 0, light_maps = 0, one_sided = 0;
    for (const pt_polygon *at = desc->polygons; at < desc->polygons + desc->polygon_count; at++) {
        kinds[at->kind]++;
        teleports += at->teleport && at->teleport->rows[0][3] == 14 && at->target == 1;
        light_maps += at->light_map && desc->textures[at->light_map->texture].width == 8;
        one_sided += at->one_sided;
    }
    assert_true(kinds[PT_GRATE] == 2 && kinds[PT_DOOR] == 2 && kinds[PT_MIRROR] == 1);
    assert_true(teleports == 1 && light_maps == 1 && one_sided == 1);
    assert_true(desc->materials[1].kind == PT_MATERIAL_MASKED &&
                desc->materials[3].kind == PT_MATERIAL_SKY);
    assert_int_equal(desc->materials[5].color, 0xff785028);
    assert_true(desc->sprite_count == 1 && desc->sprites[0].height == 2.25);
    const scene_frame *frames = loaded->frames;
    assert_true(!scene_door_is_open(loaded, &frames[0], 0) &&
                scene_door_is_open(loaded, &frames[1], 0));
    assert_true(scene_object_placement(loaded, &frames[0], 0).rows[0][3] == 5);
    assert_true(scene_object_placement(loaded, &frames[1], 0).rows[0][3] == 8);
    assert_true(frames[2].camera.roll == 5 && frames[2].camera.fov == 100);
    scene_destroy(loaded);
}

static void layout_does_not_matter(void **state) {
    (void)state;
    const uint64_t clean = hash_edited(wedges, "", "");
    assert_int_equal(hash_edited(wedges, "", "\xef\xbb\xbf\r\n"), clean);
    assert_int_equal(hash_edited(wedges, "\"cells\"", "\"c\\u0065lls\"\t"), clean);
    assert_int_equal(hash_edited(wedges, " \"cells\"", "\"comment\": \"]}\\\"\\\\\", \"cells\""),
                     clean);
    assert_int_equal(hash_edited(wedges, "\"yaw\": 45", "\"yaw\": 4.5e1, \"fov\": 90"), clean);
    assert_int_not_equal(hash_edited(wedges, "0.5", "0.51"), clean);
}

static void sorting_the_keys_keeps_the_hash(void **state) {
    (void)state;
    const char *const originals[] = {EXAMPLES "/features.json", "doors", "objects"};
    for (size_t i = 0; i < 3; i++) {
        scene *original;
        assert_succeeded(pt_scene_open(originals[i], NULL, &original, &err), &err);
        assert_succeeded(scene_write_json(original, "a.json", &err), &err);
        json_t *tree = json_load_file("a.json", 0, NULL);
        char *sorted = json_dumps(tree, JSON_SORT_KEYS | JSON_COMPACT | JSON_INDENT(i));
        assert_int_equal(hash_edited(sorted, "", ""), scene_hash(original));
        free(sorted);
        json_decref(tree);
        scene_destroy(original);
    }
}

static void whatever_changes_a_picture_changes_the_hash(void **state) {
    (void)state;
    const char *const edits[][2] = {
        {"[200,45,45]", "[200,45,46]"},
        {"brick.png", "glow.png"},
        {", \"masked\": true},\n  \"sky", "},\n  \"sky"},
        {"\"open\": false", "\"open\": true"},
        {"\"gate\": true", "\"gate\": false"},
        {"[1,0,0,5]", "[1,0,0,4]"},
        {"[1,0,0,8]", "[1,0,0,7]"},
        {"[-1,0,0,9]", "[-1,0,0,8]"},
        {"\"one_sided\": true", "\"one_sided\": false"},
        {"[0,-0.5,0,0]", "[0,-0.5,0,0.5]"},
        {"0.0625", "0.125"},
        {"\"width\": 1.5", "\"width\": 1"},
        {"\"fov\": 100", "\"fov\": 101"},
    };
    assert_int_equal(symlink(EXAMPLES "/textures", "textures"), 0);
    char *features = scratch_read(EXAMPLES "/features.json");
    const uint64_t plain = hash_edited(features, "", "");
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++)
        assert_int_not_equal(hash_edited(features, edits[i][0], edits[i][1]), plain);
    free(features);
}

static void a_scene_without_a_path_gets_a_tour(void **state) {
    (void)state;
    scene *loaded;
    assert_succeeded(load_edited(wedges, "{\"position\": [1, 1, 1], \"yaw\": 45}", "", &loaded),
                     &err);
    assert_int_equal(loaded->frame_count, 64);
    scene_destroy(loaded);
}

static void broken_syntax_is_named_with_its_place(void **state) {
    (void)state;
    static const char *const edits[][3] = {
        {"0.5", "NaN", "line 6, column 75: cell \"upper\": face 1: invalid token near 'NaN'"},
        {"0.5", "0,5", "line 6, column 75: cell \"upper\": face 1: "},
        {"0.5", "1e999", "overflow"},
        {"0.5},", "0.5}", "line 7, column 4: cell \"upper\": expected a comma"},
        {"0.5},", "0.5,", "line 8, column 63: ']' does not match the '{' of line 6"},
        {"45}]", "45},]", "line 14, column 45: a comma follows the last item"},
        {"\"lower\"},", "\"lower},", "line 5, column 54: a quotation mark is missing"},
        {" \"cells\"", "// Rooms\n\"cells\"", "line 3, column 1: JSON has no comments"},
        {"\"upper\", \"faces", "\"\\u0000\", \"faces", "a text may not hold \\u0000"},
        {" \"cells\":", "cells:", "expected a key in quotation marks"},
        {"45}]}", "45}]}}", "there is more after"},
        {"\"upper\", \"faces", "\"\xe9t\xe9\", \"faces", "save the file as UTF-8"},
        {"{", "[", "expected the '{'"},
        {"0.5", "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nest too deeply"},
    };
    assert_edits_refused(wedges, edits, sizeof edits / sizeof *edits);
}

static void a_wrong_key_or_value_is_never_a_silent_default(void **state) {
    (void)state;
    static const char *const edits[][3] = {
        {"\"light\"", "\"ligth\"",
         "line 6, column 4: cell \"upper\": face 1: unknown key \"ligth\""},
        {"\"path\"", "\"Path\"", "line 14, column 2: unknown key \"Path\""},
        {"\"color\"", "\"colour\"", "material \"grey\": unknown key \"colour\""},
        {"\"yaw\"", "\"jaw\"", "frame 0: unknown key \"jaw\""},
        {"\"faces\"", "\"face\"", "cell \"upper\": unknown key \"face\""},
        {"\"light\": 0.5", "\"light\": 0.5, \"light\": 1", "duplicate object key"},
        {" \"path\"", "\"cells\": [], \"path\"", "duplicate key \"cells\""},
        {"\"lower\", \"faces", "\"upper\", \"faces",
         "line 9, column 12: cell \"upper\": an earlier"},
        {"\"portalbench_scene\": 1,", "", "\"portalbench_scene\" is missing"},
        {": 1,", ": 2, \"fog\": 1,", "version is 2"},
        {": 1,", ": \"1\",", "must be the number 1"},
        {"0.5", "\"0.5\"", "\"light\" must be a number from 0 to 1"},
        {"0.5", "1.5", "\"light\" must be"},
        {"45", "null", "\"yaw\" must be a number"},
        {"\"yaw\": 45", "\"fov\": 0", "frame 0: fov is 0"},
        {"\"yaw\": 45", "\"doors\": {\"gate\": true}", "no door named \"gate\""},
        {"128, 128]", "128, 0.5]", "three whole numbers"},
        {"128]}", "128], \"masked\": true}", "need a \"texture\""},
        {"[0,0,4]]", "[0,4]]", "face 1: point 2 must be three numbers"},
        {", [0,0,4]]", "]", "3 to 1024 points"},
        {"\"light\": 0.5", "\"u\": [1,0,0,0]", "both \"u\" and \"v\""},
        {"\"light\": 0.5", "\"mirror\": true", "a \"mirror\" takes no"},
        {"\"light\": 0.5", "\"door\": \"gate\"", "a \"door\" needs"},
        {", \"portal\": \"lower\"", "", "face 0: give a \"material\""},
        {"\"lower\"}", "\"cellar\"}", "cell \"upper\": face 0: there is no cell named \"cellar\""},
        {"\"grey\", \"light", "\"gray\", \"light", "no material named \"gray\""},
        {"\"color\": [128, 128, 128]", "\"texture\": \"absent.png\"",
         "material \"grey\": absent.png: "},
        {"\"color\": [128, 128, 128]", "\"texture\": \"a.json\"", "a.json: not a PNG"},
        {"\"color\": [128, 128, 128]", "\"texture\": \"pipe\"", "pipe: not a file"},
    };
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_edits_refused(wedges, edits, sizeof edits / sizeof *edits);
}

static void bad_geometry_is_named_with_file_cell_and_face(void **state) {
    (void)state;
    static const char *const edits[][3] = {
        {"[-5,0,5], [-5,-7,5]]", "[-5,0,5], [-5.5,-7,5]]", "\"court\", face 0"}, // Bent.
        {"{\"points\": [[-5,-7,0], [-5,0,0], [-5,0,5], [-5,-7,5]], \"material\": \"plaster\"},", "",
         "\"court\""}, // Unclosed.
        {"{\"points\": [[-5,-7,0], [-5,0,0], [-5,0,5], [-5,-7,5]], \"material\": \"plaster\"},",
         "{\"points\": [[-5,-7,0], [-5,0,0], [-4,-3,2]], \"mirror\": true},"
         "{\"points\": [[-5,0,0], [-5,0,5], [-4,-3,2]], \"mirror\": true},"
         "{\"points\": [[-5,0,5], [-5,-7,5], [-4,-3,2]], \"mirror\": true},"
         "{\"points\": [[-5,-7,5], [-5,-7,0], [-4,-3,2]], \"mirror\": true},",
         "\"court\", face "}, // Concave.
        {"{\"points\": [[3.5,3,0], [5,3,0], [5,3,2.25], [3.5,3,2.25]], \"portal\": \"gallery\"},",
         "{\"points\": [[3.5,3,0], [4.95,3,0], [4.95,3,2.25], [3.5,3,2.25]], \"portal\": "
         "\"gallery\"},"
         "{\"points\": [[4.95,3,0], [5,3,0], [5,3,2.25], [4.95,3,2.25]], \"material\": \"gold\"},",
         "\"gallery\", face "}, // Openings that miss each other.
        {"[0,-6,1.7]", "[0,-8,1.7]", "frame 0: the camera at (0, -8, 1.7) is in no cell"},
    };
    char *arches = scratch_read(EXAMPLES "/two-arches.json");
    assert_edits_refused(arches, edits, sizeof edits / sizeof *edits);
    free(arches);
}

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    for (size_t size = 0; size < strlen(wedges) - 1; size++) {
        scene_builder *builder = scene_builder_create();
        assert_refused(scene_parse_json(wedges, size, "a.json", builder, &err), &err,
                       size ? "cut short" : "empty");
        scene_builder_destroy(builder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_feature_reaches_the_description),
        scratch_test(layout_does_not_matter),
        scratch_test(sorting_the_keys_keeps_the_hash),
        scratch_test(whatever_changes_a_picture_changes_the_hash),
        scratch_test(a_scene_without_a_path_gets_a_tour),
        scratch_test(broken_syntax_is_named_with_its_place),
        scratch_test(a_wrong_key_or_value_is_never_a_silent_default),
        scratch_test(bad_geometry_is_named_with_file_cell_and_face),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
