// The answer in plain words, for the terminal, the page and the job summary.
#pragma once

#include "bench/results/results.h"

// Says whether the pictures agree, which variant is faster under each draw mode, by how much (a
// geometric mean) and which counters explain it; ranks three or more if there are intervals; and
// places the peers. A run without comparisons gets its fastest configuration. Each paragraph is one
// unwrapped line that ends in '\n'. The caller frees the text, which is NULL if memory runs out.
char *answer_text(const results *run);

// Whether the run compares a variant that has the loop `combined`.
bool answer_compares_the_forms(const results *run);

// One line that defines the forms and the draw modes of a comparison. Empty for any other run.
typedef struct answer_terms {
    char text[320];
} answer_terms;
answer_terms terms_of_answer(const results *run);
