// Defines the words that the answer uses.
#include "bench/report/answer.h"

#include <stdio.h>
#include <string.h>

static bool has_renderer(const results *run, const char *renderer) {
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++)
        if (strcmp(results_compare(run)[i].config->renderer, renderer) == 0) return true;
    return false;
}

static bool has_draw(const results *run, pt_draw draw) {
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++)
        if (results_compare(run)[i].config->draw == (int)draw) return true;
    return false;
}

bool answer_compares_the_forms(const results *run) {
    return has_renderer(run, "combined") || has_renderer(run, "planes-combined") ||
           has_renderer(run, "scissor-combined");
}

answer_terms terms_of_answer(const results *run) {
    answer_terms terms;
    (void)snprintf(
        terms.text, sizeof terms.text, "%s%s%s",
        answer_compares_the_forms(run)
            ? " combined tests only portals, and hands draw every wall and each portal that fails;"
              " nested tests every polygon, and draws only the walls that pass."
            : "",
        has_draw(run, PT_DRAW_CLIPPED)
            ? " Under clipped, draw cuts a polygon to the portals that it is seen through."
            : "",
        has_draw(run, PT_DRAW_WHOLE) ? " Under whole, draw fills all of a polygon and tests depth."
                                     : "");
    if (*terms.text) memmove(terms.text, terms.text + 1, strlen(terms.text));
    return terms;
}
