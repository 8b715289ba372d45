// Splits the text of a UDMF map into tokens.
#pragma once

#include <portaltile.h>

typedef enum udmf_token_kind {
    UDMF_END,
    UDMF_WORD,   // A name, a keyword or a number.
    UDMF_STRING, // Without its quotes.
    UDMF_MARK,   // One of { } = ;
} udmf_token_kind;

enum { UDMF_MAX_TEXT = 128 };

typedef struct udmf_token {
    udmf_token_kind kind;
    char text[UDMF_MAX_TEXT]; // In lower case, and cut to fit.
} udmf_token;

typedef struct udmf_scanner {
    const char *at, *end;
    size_t line; // Of the latest token.
} udmf_scanner;

udmf_scanner udmf_scan(const uint8_t *bytes, size_t size);
pt_status udmf_next(udmf_scanner *scanner, udmf_token *token, pt_error *err);

static inline bool udmf_is_mark(const udmf_token *token, char mark) {
    return token->kind == UDMF_MARK && token->text[0] == mark;
}
