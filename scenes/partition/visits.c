#include "scenes/partition/visits.h"

#include "scenes/partition/costs.h"

bool visits_start(const sight_lines *sample, visit_model *out) {
    *out = (visit_model){.sample = sample,
                         .lines = calloc(sample->lines.count + 1, sizeof *out->lines)};
    return out->lines;
}

void visits_free(visit_model *model) {
    free(model->lines);
    model->lines = NULL;
    array_free(&model->passages);
}

// Where lines pass n cells, a view holds about n cubed. Most of those are too small on the screen
// for any line of the sample to meet them, and yet each costs a whole visit.
static double cost_with(const visit_model *model, uint32_t line, uint32_t portals) {
    const double cells = 1.0 + portals;
    return VISIT_COST * model->sample->lines.items[line].view_share * cells * cells * cells;
}

static line_portals before(const visit_model *model, uint32_t line, float at) {
    line_portals left = model->lines[line];
    for (; left.count && model->passages.items[left.farthest].at > at; left.count--)
        left.farthest = model->passages.items[left.farthest].nearer;
    return left;
}

double visits_cost_of_portal(const visit_model *model, uint32_t line) {
    const uint32_t portals = model->lines[line].count;
    return cost_with(model, line, portals + 1) - cost_with(model, line, portals);
}

double visits_cost_behind(const visit_model *model, uint32_t line, float at) {
    return cost_with(model, line, model->lines[line].count) -
           cost_with(model, line, before(model, line, at).count);
}

bool visits_add_portal(visit_model *model, uint32_t line, float at) {
    if (model->sample->lines.items[line].view_share == 0) return true;
    if (!array_reserve(&model->passages, 1)) return false;
    model->cost += visits_cost_of_portal(model, line);
    passage *all = model->passages.items;
    uint32_t *link = &model->lines[line].farthest;
    for (uint32_t left = model->lines[line].count++; left && all[*link].at > at; left--)
        link = &all[*link].nearer;
    all[model->passages.count] = (passage){at, *link};
    *link = (uint32_t)model->passages.count++;
    return true;
}

void visits_add_wall(visit_model *model, uint32_t line, float at) {
    model->cost -= visits_cost_behind(model, line, at);
    model->lines[line] = before(model, line, at);
}
