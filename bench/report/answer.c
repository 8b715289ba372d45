#include "bench/report/answer.h"

#include "bench/report/sentences.h"

char *answer_text(const results *run) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    standing_list standings;
    bool written = standings_of(run, &standings, NULL) == PT_OK && write_picture_answer(out, run);
    if (written) {
        const long before = ftell(out);
        write_speed_answer(out, run, &standings);
        written =
            (ftell(out) > before || write_time_answer(out, run)) && write_peer_answer(out, run);
    }
    array_free(&standings);
    if (!fclose(out) && written) return text;
    free(text);
    return NULL;
}
