// How the engine stands against the peers.
#include "bench/report/sentences.h"

#include "bench/results/overall.h"

#include <math.h>
#include <string.h>

typedef struct peer_comparison {
    const results *run;
    row_index engine_rows; // Summaries, by everything but the scene.
    row_index same_frames; // Summaries, by what a peer shares with a variant.
} peer_comparison;

static void write_peer_ratio(FILE *out, const char *peer, double speed) {
    if (strcmp(peer, "floor") == 0)
        fprintf(out, "takes %.1fx the time of storing a constant to every pixel", 1 / speed);
    else
        fprintf(out, "runs at %.*fx the speed of %s%s", speed < 2 ? 2 : 1, speed, peer,
                strcmp(peer, "embree") == 0 ? " (which shades nothing)" : "");
}

enum { MAX_PEERS = 8 };

typedef struct peer_ratio {
    const char *name;
    geometric_mean speed; // The engine's, as a multiple of the peer's.
} peer_ratio;

// `scenes` are the engine's rows in one setting.
static size_t find_peer_ratios(const peer_comparison *self, row_group scenes, peer_ratio *ratios) {
    size_t count = 0;
    for (size_t scene = 0; scene < scenes.count; scene++) {
        const summary_row *engine = scenes.rows[scene];
        const row_group group = row_index_find(&self->same_frames, engine->config);
        for (size_t i = 0; i < group.count; i++) {
            const summary_row *peer = group.rows[i];
            if (!config_is_peer(peer->config)) continue;
            size_t at = 0;
            while (at < count && ratios[at].name != peer->config->renderer) at++;
            if (at == MAX_PEERS || (at == count && renderer_drew_wrong(self->run, peer->config)))
                continue;
            if (at == count) ratios[count++] = (peer_ratio){.name = peer->config->renderer};
            geometric_mean_add(&ratios[at].speed, summary_ms(peer) / summary_ms(engine));
        }
    }
    return count;
}

static void write_peers(FILE *out, const result_config *engine, unsigned parts,
                        const peer_ratio *ratios, size_t count, size_t scene_count) {
    fprintf(out, "With shading %s, %s under %s ", config_describe(engine, parts).text,
            engine->renderer, name_of(&draw_names, engine->draw));
    for (size_t i = 0; i < count; i++) {
        fputs(list_joint(i, count), out);
        write_peer_ratio(out, ratios[i].name, geometric_mean_value(ratios[i].speed));
        if (ratios[i].speed.count > 1) fprintf(out, " over %zu scenes", ratios[i].speed.count);
        if (ratios[i].speed.count == 1 && scene_count > 1) fputs(" in one scene", out);
    }
    fputs(".\n", out);
}

// A sentence for each setting of the engine's renderer and draw mode.
static void write_settings(FILE *out, const peer_comparison *self, const result_config *engine) {
    const unsigned parts = (CONFIG_SETTING & ~CONFIG_TILE) | varying_setting_parts(self->run);
    size_t settings = 0;
    for (size_t i = 0; i < results_count(self->run, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(self->run)[i];
        if (config_compare(row->config, engine, CONFIG_RENDERER | CONFIG_DRAW)) continue;
        const row_group scenes = row_index_find(&self->engine_rows, row->config);
        peer_ratio ratios[MAX_PEERS];
        const size_t count = scenes.rows[0] == row ? find_peer_ratios(self, scenes, ratios) : 0;
        if (count && settings++ < MAX_ANSWERED_SETTINGS)
            write_peers(out, row->config, parts, ratios, count, scenes.count);
    }
    if (settings > MAX_ANSWERED_SETTINGS)
        fprintf(out, "summary.csv has the peers' times in %zu more.\n",
                settings - MAX_ANSWERED_SETTINGS);
}

static void write_wrong_peer(FILE *out, const results *run) {
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++) {
        const compare_row *row = &results_compare(run)[i];
        if (!config_is_peer(row->config) || row->verdict != VERDICT_WRONG) continue;
        fprintf(out, "%s draws a wrong picture of %s, so its time says nothing.\n",
                row->config->renderer, row->config->scene);
        return;
    }
}

static bool peers_lack_intervals(const results *run) {
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++) {
        const compare_row *row = &results_compare(run)[i];
        // A peer that cannot do the same work has no ratio at all.
        const bool has_ratio = row->verdict != VERDICT_WRONG && !isnan(row->speedup);
        if (config_is_peer(row->config) && has_ratio && isnan(row->speedup_low)) return true;
    }
    return false;
}

// The library's default stands for the engine, or else the first variant. The fastest of many would
// flatter it.
static const result_config *choose_engine(const results *run) {
    const result_config usual = {.renderer = "nested", .draw = PT_DRAW_CLIPPED}, *first = NULL;
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const result_config *config = results_summary(run)[i].config;
        if (!config_compare(config, &usual, CONFIG_RENDERER | CONFIG_DRAW)) return config;
        if (!first && !config_is_peer(config) && !renderer_is_of_other_build(config->renderer))
            first = config;
    }
    return first;
}

bool write_peer_answer(FILE *out, const results *run) {
    const unsigned frame_parts = CONFIG_SCENE | CONFIG_SHADING | CONFIG_THREADS | CONFIG_SIZE;
    const result_config *engine = choose_engine(run);
    if (!engine || renderer_drew_wrong(run, engine)) return true;
    peer_comparison self = {.run = run};
    const bool ready = !row_index_create(run, TABLE_SUMMARY, CONFIG_ALL & ~CONFIG_SCENE,
                                         &self.engine_rows, NULL) &&
                       !row_index_create(run, TABLE_SUMMARY, frame_parts, &self.same_frames, NULL);
    if (peers_lack_intervals(run))
        fputs("The peers have too few rounds for intervals, so they are not ranked.\n", out);
    else if (ready)
        write_settings(out, &self, engine);
    write_wrong_peer(out, run);
    row_index_free(&self.engine_rows);
    row_index_free(&self.same_frames);
    return ready;
}
