#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "tests/bench/results/fixtures.h"

#include <math.h>

#include <string.h>

#define CONFIG_HEADER "scene,renderer,draw,shading,isa,threads,width,height,tile_width,tile_height,"

static const char *written(made_up row, result_table table) {
    results rows = {0};
    add_made_up(&rows, row);
    assert_ok(csv_write_file("table.csv", &rows, table, &last_error));
    results_free(&rows);
    return text_of_file("table.csv");
}

static void files_have_the_promised_columns_and_spelling(void **state) {
    (void)state;
    const made_up row = {.scene = "grid:side=8",
                         .baseline = "combined",
                         .parameter = "side",
                         .value = "8",
                         .draw = PT_DRAW_WHOLE,
                         .frames = 1,
                         .rounds = 1,
                         .ms = 0.25,
                         .speedup = 2,
                         .verdict = VERDICT_FASTER,
                         .counters = {1, 2, 3, 4, 5, 6, UINT64_C(70000000000000), 8, 9, 10}};
#define CONFIG_CELLS "grid:side=8,nested,whole,nearest,avx2,2,640,360,256,64,"
    assert_string_equal(
        written(row, TABLE_FRAMES), CONFIG_HEADER
        "round,frame,ms,parameter,value,run_id,commit,views,with_depth\r\n" CONFIG_CELLS
        "0,0,0.125,side,8,,,,false\r\n");
    assert_string_equal(
        written(row, TABLE_SUMMARY), CONFIG_HEADER
        "frames,rounds,mean_ms,p50_ms,p95_ms,p99_ms,max_ms,fps,cell_visits,frustum_tests,"
        "polygons_drawn,portals_drawn,polygon_clips,pixels_depth_tested,pixels_written,"
        "pixels_repaired,cutoffs,scene_hash,image_hash,run_id,date,commit,machine,widenings,"
        "parameter,value,peer_setup,typical_ms,slowest_ms,slowest_frame,picture,"
        "prepare_ms,prepared_bytes,views,with_depth,"
        "bind,max_depth,max_bounces,default_tile\r\n" CONFIG_CELLS
        "1,1,0.25,0.25,0.375,0.375,0.375,4000,1,2,3,4,5,6,"
        "70000000000000,8,9,xxh3:00000000000005ce,xxh3:0000000000000abc,,,,,10,side,8,,0,0,0,"
        "unchecked,0,0,,false,cores,0,0,false\r\n");
    assert_string_equal(
        written(row, TABLE_COMPARE), CONFIG_HEADER
        "baseline,speedup,speedup_low,speedup_high,twin_noise,verdict,wrong_pixels,same_image,"
        "parameter,value,run_id,commit,paired_speedup,paired_low,paired_high\r\n" CONFIG_CELLS
        "combined,2,1.98,2.02,0.005,faster,0,true,side,8,,,2,1.98,2.02\r\n");
}

static void a_peer_leaves_empty_what_does_not_apply(void **state) {
    (void)state;
    assert_contains(
        written((made_up){.renderer = "llvmpipe", .is_peer = true}, TABLE_SUMMARY),
        "\nmaze,llvmpipe,,nearest,,2,640,360,,,4,2,1,1,1.5,1.5,1.5,1000,,,,,,,,,,xxh3:");
}

static void every_table_reads_back_as_it_was_written(void **state) {
    (void)state;
    results rows = {0}, read = {0};
    add_made_up(&rows,
                (made_up){.baseline = "a", .ms = 1.234567, .counters.widenings = UINT64_MAX});
    add_made_up(
        &rows,
        (made_up){.baseline = "a", .is_peer = true, .speedup = NAN, .wrong_pixels = NO_VALUE});
    const verify_row check = {
        results_summary(&rows)->config, 3, 4, 5, 6, 7, NO_VALUE, 8, 0, "id", "commit"};
    assert_ok(results_add(&rows, TABLE_VERIFY, &check, &last_error));
    const overall_row overall = {.config = check.config, .baseline = "a", .speedup = 1.5};
    assert_ok(results_add(&rows, TABLE_OVERALL, &overall, &last_error));
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        assert_ok(csv_write_file("first.csv", &rows, table, &last_error));
        assert_ok(csv_read_file("first.csv", table, &read, &last_error));
        assert_ok(csv_write_file("second.csv", &read, table, &last_error));
        assert_true(results_count(&read, table) > 0);
        assert_string_equal(text_of_file("second.csv"), text_of_file("first.csv"));
    }
    results_free(&rows);
    results_free(&read);
}

static void awkward_names_stay_text_and_come_back(void **state) {
    (void)state;
    static const char *const names[][2] = {
        {"a,b", "\"a,b\""},
        {"say \"hi\"", "\"say \"\"hi\"\"\""},
        {"=1+1", "\"'=1+1\""},
        {"@\"x\"", "\"'@\"\"x\"\"\""},
        {"-2", "\"'-2\""},
        {" +x", "\"' +x\""},
        {"'=x", "\"''=x\""},
        {"'plain", "'plain"},
        {"a;=b", "\"a;=b\""},
        {"two\nlines", "\"two\nlines\""},
        {"</script>", "</script>"},
        {" padded ", "\" padded \""},
        {"r\xc3\xa4um", "r\xc3\xa4um"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *line =
            strchr(written((made_up){.scene = names[i][0]}, TABLE_SUMMARY), '\n') + 1;
        assert_memory_equal(line, names[i][1], strlen(names[i][1]));
        results read = {0};
        assert_ok(csv_read_file("table.csv", TABLE_SUMMARY, &read, &last_error));
        assert_string_equal(results_summary(&read)->config->scene, names[i][0]);
        results_free(&read);
    }
}

static void a_name_that_is_not_utf8_is_escaped_and_still_found(void **state) {
    (void)state;
    results rows = {0};
    add_made_up(&rows, (made_up){.scene = "r\xe4um.json"});
    assert_string_equal(results_summary(&rows)->config->scene, "r%E4um.json");
    assert_true(results_have_scene(&rows, "r\xe4um.json"));
    assert_int_equal(rows.config_count, 1);
    results_free(&rows);
}

static void numbers_have_a_point_in_a_locale_with_commas(void **state) {
    (void)state;
    use_decimal_commas();
    assert_contains(written((made_up){.ms = 0.25}, TABLE_SUMMARY), ",0.25,0.25,0.375,");
}

static void a_spreadsheets_copy_with_further_columns_is_read(void **state) {
    (void)state;
    scratch_write(
        "saved.csv",
        "\xef\xbb\xbfMy results\r\n\r\n"
        "Scene;Renderer;Draw;Shading;ISA;Threads;Width;Height;Tile_width;Tile_height;Note;"
        "Baseline;Speedup;Speedup_low;Speedup_high;Twin_noise;Verdict;Wrong_pixels;Same_image\r\n"
        "=x;nested;whole;flat;neon;8.0;64;48;16;32;mine;combined;1,5;NA;;5E-03;Faster;0;TRUE\r\n"
        ";;;;;;;;;;;;;;;;;;\r\n");
    results read = {0};
    assert_ok(csv_read_file("saved.csv", TABLE_COMPARE, &read, &last_error));
    assert_int_equal(results_count(&read, TABLE_COMPARE), 1);
    const compare_row *row = results_compare(&read);
    assert_string_equal(config_describe(row->config, CONFIG_ALL).text,
                        "=x, nested, whole, flat, neon, 8 threads, 64x48, tile 16x32");
    assert_true(row->speedup == 1.5 && isnan(row->speedup_low) && row->twin_noise == 0.005);
    assert_int_equal(row->verdict, VERDICT_FASTER);
    assert_int_equal(row->same_image, 1);
    results_free(&read);
}

static void a_damaged_cell_is_refused_by_line_and_column(void **state) {
    (void)state;
    static const char *const damages[][3] = {
        {",clipped,", ",clip,", "table.csv: line 2: draw: \"clip\" is not one of clipped, whole"},
        {"xxh3:0000000000000abc", "xxh3:abc", "line 2: image_hash"},
        {",1000,0,", ",1000,1.23457E+11,", "line 2: cell_visits"},
        {",640,", ",4294967296,", "line 2: width"},
        {"maze", "", "line 2: scene is empty"},
        {"mean_ms", "mean", "no column \"mean_ms\""},
    };
    for (size_t i = 0; i < sizeof damages / sizeof *damages; i++) {
        written((made_up){0}, TABLE_SUMMARY);
        replace_in_file("table.csv", damages[i][0], damages[i][1]);
        results read = {0};
        assert_bad(csv_read_file("table.csv", TABLE_SUMMARY, &read, &last_error), damages[i][2]);
        results_free(&read);
    }
}

static void the_manual_names_every_column(void **state) {
    (void)state;
    const char *manual = text_of_file(SOURCE_DIR "/docs/results.md");
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        for (uint32_t i = 0; i < table_layouts[table].column_count; i++) {
            char quoted[64];
            snprintf(quoted, sizeof quoted, "`%s`", table_layouts[table].columns[i].name);
            assert_contains(manual, quoted);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(files_have_the_promised_columns_and_spelling),
        scratch_test(a_peer_leaves_empty_what_does_not_apply),
        scratch_test(every_table_reads_back_as_it_was_written),
        scratch_test(awkward_names_stay_text_and_come_back),
        scratch_test(a_name_that_is_not_utf8_is_escaped_and_still_found),
        scratch_test(numbers_have_a_point_in_a_locale_with_commas),
        scratch_test(a_spreadsheets_copy_with_further_columns_is_read),
        scratch_test(a_damaged_cell_is_refused_by_line_and_column),
        scratch_test(the_manual_names_every_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
