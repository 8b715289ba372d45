#include "bench/report/page.h"

#include "bench/report/answer.h"
#include "bench/report/assets.h"
#include "bench/report/page_data.h"
#include "bench/report/render_command.h"
#include "bench/results/layout.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_THUMBNAIL_BYTES = 1 << 20, MAX_BYTES_OF_DIFFERENCES = 12 << 20 };

static json_t *png_address(const file_contents *png) {
    static const char prefix[] = "data:image/png;base64,";
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = malloc(sizeof prefix + (png->size + 2) / 3 * 4);
    if (!text) return NULL;
    char *end = stpcpy(text, prefix);
    for (size_t at = 0; at < png->size; at += 3) {
        const size_t left = png->size - at;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) bits = bits << 8 | (i < left ? png->bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(i > left ? '=' : digits[bits >> (18 - 6 * i) & 63]);
    }
    json_t *address = json_stringn(text, (size_t)(end - text));
    free(text);
    return address;
}

// A scene without a readable thumbnail is shown without one.
static json_t *page_thumbnails(const results *run) {
    json_t *pictures = json_object();
    const result_table table = results_count(run, TABLE_SUMMARY) ? TABLE_SUMMARY : TABLE_VERIFY;
    for (size_t i = 0; run->folder && i < results_count(run, table); i++) {
        const char *scene_name = row_config(results_row(run, table, i))->scene;
        if (json_object_get(pictures, scene_name)) continue;
        const path_text path = layout_thumbnail_path(run->folder, scene_name);
        file_contents png = {0};
        if (!file_read(path.text, MAX_THUMBNAIL_BYTES, &png, NULL))
            json_object_set_new(pictures, scene_name, png_address(&png));
        free(png.bytes);
    }
    return pictures;
}

// Rows that come without their run.json still say when and where they were measured.
static json_t *page_run(const results *run) {
    if (run->run) return json_incref(run->run);
    if (!results_count(run, TABLE_SUMMARY)) return json_object();
    const summary_row *row = results_summary(run);
    return json_pack("{s:s, s:s, s:s, s:s}", "run_id", row->run_id, "date", row->date, "commit",
                     row->commit, "machine", row->machine);
}

// By configuration. Those that no longer fit are left in the run's folder.
static json_t *page_differences(const results *run) {
    json_t *pictures = json_array();
    size_t room = MAX_BYTES_OF_DIFFERENCES;
    for (size_t i = 0; run->folder && i < results_count(run, TABLE_VERIFY); i++) {
        const verify_row *row = &results_verify(run)[i];
        if (row->worst_frame == NO_VALUE) continue;
        const path_text path = layout_differences_path(
            path_join(run->folder, RESULT_DIFFERENCES_FOLDER).text, row->config);
        file_contents png;
        if (file_read(path.text, room, &png, NULL)) continue;
        room -= png.size;
        json_push(&pictures,
                  json_pack("{s:I, s:o}", "config", (json_int_t)results_config_number(row->config),
                            "differences", png_address(&png)));
        free(png.bytes);
    }
    return pictures;
}

static json_t *page_commands(const results *run) {
    json_t *commands = json_array();
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(run)[i];
        if (!row_has_render_command(row)) continue;
        char *command = render_command(run, row);
        json_push(&commands,
                  json_pack("{s:I, s:s}", "config", (json_int_t)results_config_number(row->config),
                            "command", command));
        free(command);
    }
    return commands;
}

static json_t *page_site(const page_request *request) {
    if (!request->site_root) return json_null();
    return json_pack("{s:s, s:O}", "root", request->site_root, "files", request->site_files);
}

static char *dump_data(const page_request *request) {
    const results *run = request->run;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"run", page_run(run)},
        {"configs", page_configs(run)},
        {"summary", page_table(run, TABLE_SUMMARY)},
        {"counters", page_counter_names()},
        {"compare", page_table(run, TABLE_COMPARE)},
        {"overall", page_table(run, TABLE_OVERALL)},
        {"verify", page_table(run, TABLE_VERIFY)},
        {"frames",
         request->frame_times ? json_incref(request->frame_times) : page_frame_times(run)},
        {"breakdowns", page_breakdowns(run)},
        {"commands", page_commands(run)},
        {"thumbnails", page_thumbnails(run)},
        {"differences", page_differences(run)},
        {"trends", request->history ? page_trends(request->history) : json_null()},
        {"site", page_site(request)},
    };
    json_t *data = json_object();
    bool failed = false;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        failed |= json_object_set_new(data, members[i].key, members[i].value) != 0;
    char *text = failed ? NULL : json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(5));
    json_decref(data);
    return text;
}

// In JSON, "<" stands only inside strings, where its escape means the same and ends no element.
static void write_data(FILE *out, const char *json) {
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1)
        fprintf(out, "%.*s\\u003c", (int)(bracket - json), json);
    fputs(json, out);
}

// The answer is markup, so that it shows without scripts and in previews.
static void write_answer(FILE *out, const char *answer) {
    for (const char *at = answer; *at; at++) {
        if (at == answer || at[-1] == '\n') fputs("<p>", out);
        if (*at == '\n')
            fputs("</p>\n", out);
        else
            fprintf(out, strchr("<>&", *at) ? "&#%d;" : "%c", *at);
    }
}

static void write_plain(FILE *out, const char *text) { fputs(text, out); }

static void fill_template(FILE *out, const results *run, const char *answer, const char *data) {
    const struct {
        const char *mark, *text;
        void (*write)(FILE *, const char *);
    } slots[] = {
        {"/* style */", (const char *)page_style, write_plain},
        {"<!-- forms -->", answer_compares_the_forms(run) ? (const char *)page_forms : "",
         write_plain},
        {"<!-- answer -->", answer, write_answer},
        {"/* data */", data, write_data},
        {"/* chart library */", (const char *)page_chart_library, write_plain},
        {"/* scripts */", (const char *)page_scripts, write_plain},
    };
    const char *rest = (const char *)page_markup;
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
        const char *mark = strstr(rest, slots[i].mark);
        fwrite(rest, 1, (size_t)(mark - rest), out);
        slots[i].write(out, slots[i].text);
        rest = mark + strlen(slots[i].mark);
    }
    fputs(rest, out);
}

pt_status page_write(const page_request *request, const char *path, pt_error *err) {
    char *answer = answer_text(request->run), *data = dump_data(request);
    file_writer writer;
    pt_status status = answer && data ? file_writer_open(&writer, path, err) : fail_no_memory(err);
    if (!status) {
        fill_template(writer.stream, request->run, answer, data);
        status = file_writer_commit(&writer, err);
    }
    free(answer);
    free(data);
    return status;
}
