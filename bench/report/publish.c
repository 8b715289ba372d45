#include "bench/report/publish.h"

#include "bench/report/ci_files.h"
#include "bench/report/history.h"
#include "bench/report/page.h"
#include "bench/report/page_data.h"
#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "bench/results/folder.h"
#include "bench/results/integrity.h"
#include "bench/results/json_file.h"
#include "bench/results/overall.h"
#include "bench/results/text.h"
#include "scenes/base/failure.h"
#include "scenes/base/parallel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define LOCK_FILE ".portalbench.lock"
#define OUR_TITLE "<title>portalbench report</title>"

// Git hosts refuse large files, and a year of them would fill a site.
enum { MAX_PLAIN_FRAMES_BYTES = 8 << 20 };

typedef struct site {
    const char *path;
    int lock;
    site_history history;
    json_t *files; // Each run's, by its id. ci/publish does not fetch the files themselves.
} site;

// ---- What may be published, and where ----

static pt_status check_publishable(const results *run, const char *path, pt_error *err) {
    if (!run->run) return fail_with(err, PT_BAD_ARGUMENT, "%s: not a result folder", path);
    const run_shard shard = run_shard_of(run->run);
    if (shard.count > 1)
        return fail_with(err, PT_BAD_ARGUMENT, "%s is shard %u/%u; merge the shards first", path,
                         shard.number, shard.count);
    const pt_status status = integrity_check(run, ALL_TABLES, 1U << TABLE_COMPARE, err);
    if (status) return status;
    if (!results_count(run, TABLE_SUMMARY))
        return fail_with(err, PT_BAD_ARGUMENT, "%s has no times to publish", path);
    const char *id = run_text(run->run, "run_id");
    if (layout_id_names_a_folder(id)) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "%s: the run_id \"%s\" cannot name a folder", path, id);
}

// The list of runs is written before these files, so it is looked for after them: another command
// may be publishing meanwhile.
static pt_status check_ci_files_are_ours(const char *site_path, pt_error *err) {
    static const char *const names[] = {RESULT_JOB_SUMMARY_FILE, RESULT_ACTION_FILE};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (path_exists(path_join(site_path, names[i]).text) && !layout_holds_site(site_path))
            return fail_with(err, PT_BAD_ARGUMENT,
                             "the site has a %s of its own, which publishing would replace",
                             names[i]);
    return PT_OK;
}

static pt_status check_site_is_ours(const char *site_path, pt_error *err) {
    FILE *index = fopen(path_join(site_path, SITE_INDEX_FILE).text, "rbe");
    if (!index) return check_ci_files_are_ours(site_path, err);
    char start[1024] = {0};
    const bool is_report = fread(start, 1, sizeof start - 1, index) && strstr(start, OUR_TITLE);
    fclose(index);
    if (is_report && layout_holds_site(site_path)) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "the site has an " SITE_INDEX_FILE
                     " of its own, which publishing would replace");
}

// A file, because NFS locks only what is open for writing.
static pt_status lock_site(site *self, pt_error *err) {
    const path_text path = path_join(self->path, LOCK_FILE);
    self->lock = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    return self->lock < 0 || flock(self->lock, LOCK_EX) ? fail_with_errno(err, path.text) : PT_OK;
}

static pt_status read_run_list(site *self, pt_error *err) {
    const path_text path = path_join(self->path, SITE_RUN_LIST_FILE);
    if (!path_exists(path.text)) return (self->files = json_object()) ? PT_OK : fail_no_memory(err);
    json_t *list;
    const pt_status status = json_file_read(path.text, &list, err);
    self->files = json_incref(json_object_get(list, "files_by_run"));
    json_decref(list);
    if (status || json_is_object(self->files)) return status;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "the site has a " SITE_RUN_LIST_FILE
                     " of its own, which publishing would replace");
}

static pt_status open_site(site *self, pt_error *err) {
    pt_status status = check_site_is_ours(self->path, err);
    if (!status) status = folder_create(self->path, err);
    if (!status) status = lock_site(self, err);
    if (!status) status = read_run_list(self, err);
    return status ? status : history_read(self->path, &self->history, err);
}

// ---- A run's folder on the site ----

static pt_status write_gzipped(const char *from, const char *to, pt_error *err) {
    FILE *in = fopen(from, "rbe");
    if (!in) return fail_with_errno(err, from);
    gzFile out = gzopen(to, "wbe3"); // Rows repeat so much that higher levels gain little.
    char block[1 << 16];
    bool written = out;
    for (size_t size; written && (size = fread(block, 1, sizeof block, in));)
        written = gzfwrite(block, 1, size, out) == size;
    pt_status status = ferror(in) ? fail_with_errno(err, from) : PT_OK;
    if (!out || gzclose(out) != Z_OK || !written) status = fail_with_errno(err, to);
    (void)fclose(in);
    return status;
}

static pt_status copy_run(const results *run, const char *folder, pt_error *err) {
    pt_status status = layout_copy_file(path_join(run->folder, RESULT_RUN_FILE).text, folder, err);
    for (result_table table = 0; !status && table < TABLE_COUNT; table++) {
        const path_text path = path_join(run->folder, table_layouts[table].file);
        struct stat facts;
        if (!results_count(run, table) || stat(path.text, &facts)) continue;
        status =
            table == TABLE_FRAMES && facts.st_size > MAX_PLAIN_FRAMES_BYTES
                ? write_gzipped(path.text, path_join(folder, SITE_PACKED_FRAMES_FILE).text, err)
                : layout_copy_file(path.text, folder, err);
    }
    return status;
}

static json_t *list_files(const char *folder) {
    json_t *names = json_pack("[s]", RESULT_REPORT_FILE);
    for (result_table table = 0; table < TABLE_COUNT; table++)
        if (path_exists(path_join(folder, table_layouts[table].file).text))
            json_push(&names, json_string(table_layouts[table].file));
    if (path_exists(path_join(folder, SITE_PACKED_FRAMES_FILE).text))
        json_push(&names, json_string(SITE_PACKED_FRAMES_FILE));
    json_push(&names, json_string(RESULT_RUN_FILE));
    return names;
}

// Gives a run whose files are on the site its report, its entry in the list and its history.
static pt_status enter_run(site *self, const results *run, json_t *frame_times, pt_error *err) {
    const char *id = run_text(run->run, "run_id");
    const path_text folder = layout_site_run_path(self->path, id);
    json_t *own_files = json_pack("{s:o}", id, list_files(folder.text));
    const page_request page = {
        .run = run, .site_root = "../../", .site_files = own_files, .frame_times = frame_times};
    pt_status status = json_object_update(self->files, own_files) ? fail_no_memory(err) : PT_OK;
    if (!status) status = page_write(&page, path_join(folder.text, RESULT_REPORT_FILE).text, err);
    json_decref(own_files);
    return status ? status : history_add_run(&self->history, run, err);
}

// The first release stored a run's tables, but no report and no history of speed-ups. A run whose
// folder is gone or unreadable keeps its times, and gets no links.
static pt_status enter_earlier_runs(site *self, pt_error *err) {
    const results *rows = &self->history.rows;
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < self->history.stored[TABLE_SUMMARY]; i++) {
        const char *id = results_summary(rows)[i].run_id;
        if ((i && id == results_summary(rows)[i - 1].run_id) || !layout_id_names_a_folder(id) ||
            json_object_get(self->files, id))
            continue;
        results old = {0};
        if (!results_read(layout_site_run_path(self->path, id).text, ALL_TABLES, &old, NULL) &&
            strcmp(run_text(old.run, "run_id"), id) == 0) {
            status = overall_fill_in(&old, err);
            if (!status) status = enter_run(self, &old, NULL, err);
        }
        results_free(&old);
    }
    return status;
}

// ---- Publishing ----

static pt_status write_run_list(const site *self, pt_error *err) {
    json_t *list = json_pack("{s:O}", "files_by_run", self->files);
    const pt_status status =
        json_file_write(path_join(self->path, SITE_RUN_LIST_FILE).text, list, err);
    json_decref(list);
    return status;
}

// Packing a large run's frames takes longer than reducing them for the pages, so both go on at
// once.
typedef struct frame_work {
    const results *run;
    path_text folder;
    pt_status copy_status;
    pt_error *err;
    json_t *frame_times;
} frame_work;

static void copy_or_reduce(void *context, size_t index) {
    frame_work *work = context;
    if (index == 0)
        work->copy_status = copy_run(work->run, work->folder.text, work->err);
    else
        work->frame_times = page_frame_times(work->run);
}

// Each step may be repeated after a crash. Once history.csv names a run, the rest is there.
static pt_status add_to_site(site *self, const results *run, pt_error *err) {
    pt_status status = enter_earlier_runs(self, err);
    if (!status) status = history_write(&self->history, self->path, err);
    if (status) return status;
    frame_work work = {run, layout_site_run_path(self->path, run_text(run->run, "run_id")),
                       .err = err};
    parallel_for(2, copy_or_reduce, &work);
    json_t *frame_times = work.frame_times;
    status = work.copy_status ? work.copy_status : enter_run(self, run, frame_times, err);
    if (!status) status = write_run_list(self, err);
    const page_request index = {run, &self->history.rows, "", self->files, frame_times};
    if (!status) status = page_write(&index, path_join(self->path, SITE_INDEX_FILE).text, err);
    json_decref(frame_times);
    if (!status) status = ci_files_write(run, self->path, err);
    // GitHub Pages then serves the files as they are.
    if (!status) status = file_write(path_join(self->path, ".nojekyll").text, "", 0, err);
    return status ? status : history_write(&self->history, self->path, err);
}

pt_status publish_run(const char *run_path, const char *site_path, bool *added, pt_error *err) {
    results run = {0};
    site self = {.path = site_path, .lock = -1};
    pt_status status = results_read_complete(run_path, ALL_TABLES, &run, err);
    if (!status) status = check_publishable(&run, run_path, err);
    if (!status) status = overall_fill_in(&run, err);
    if (!status) status = open_site(&self, err);
    *added = !status && !history_has_run(&self.history, TABLE_SUMMARY, run_text(run.run, "run_id"));
    if (*added) status = add_to_site(&self, &run, err);
    if (self.lock >= 0) close(self.lock);
    json_decref(self.files);
    history_free(&self.history);
    results_free(&run);
    return status;
}
