#include "engine/tile/registry.h"

#include <string.h>

uint32_t pt_variant_count(void) { return pt_variant_table_size; }

const pt_variant *pt_variant_at(uint32_t index) {
    return index < pt_variant_table_size ? &pt_variant_table[index].variant : NULL;
}

const pt_variant *pt_variant_find(const char *name) {
    for (uint32_t i = 0; i < pt_variant_table_size; i++)
        if (strcmp(pt_variant_table[i].variant.name, name) == 0) return pt_variant_at(i);
    return NULL;
}

const pt_registered_variant *pt_registration_of(const pt_variant *variant) {
    for (uint32_t i = 0; i < pt_variant_table_size; i++)
        if (variant == pt_variant_at(i)) return &pt_variant_table[i];
    return NULL;
}

pt_preparer *pt_preparer_of(const pt_registered_variant *variant) {
    const pt_draw draw = variant->variant.draws_whole ? PT_DRAW_WHOLE : PT_DRAW_CLIPPED;
    return variant->builds[pt_build_for(PT_ISA_BASE)][draw][0]->prepare;
}
