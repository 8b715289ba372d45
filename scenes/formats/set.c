#include "scenes/formats/set.h"

#include "scenes/base/failure.h"

#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t";

// Cuts the line down to its argument, which is empty if it has none. Quotation marks come from
// spreadsheets, which put them around any text with a comma, and from file managers.
static pt_status find_argument(char *line, char **argument, pt_error *err) {
    char *start = line + strspn(line, blanks), *end = start;
    if (*start == '"') {
        end = strchr(++start, '"');
        const char *after = end ? end + 1 + strspn(end + 1, blanks) : NULL;
        if (!after || (*after && *after != '#'))
            return fail_with(err, PT_BAD_ARGUMENT, "expected one scene between quotation marks");
    } else {
        while (*end && !(*end == '#' && (end == start || strchr(blanks, end[-1])))) end++;
        while (end > start && strchr(blanks, end[-1])) end--;
    }
    *end = '\0';
    *argument = start;
    return PT_OK;
}

pt_status set_parse(const char *text, set_visitor *visit, void *context, pt_error *err) {
    bool is_empty = true;
    for (size_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\r\n");
        char *line = strndup(text, length), *argument = NULL;
        pt_status status = line ? find_argument(line, &argument, err) : fail_no_memory(err);
        if (argument && *argument && *argument != '#') {
            is_empty = false;
            status = visit(argument, context, err);
        }
        free(line);
        if (status) return fail_at(err, status, "line %zu", number);
        text += length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return is_empty ? fail_with(err, PT_BAD_ARGUMENT, "the set names no scene") : PT_OK;
}
