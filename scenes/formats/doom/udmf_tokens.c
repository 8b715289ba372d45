#include "scenes/formats/doom/udmf_tokens.h"

#include "scenes/base/failure.h"

#include <string.h>

static bool looks_at(const udmf_scanner *scanner, const char *text) {
    const size_t length = strlen(text);
    return (size_t)(scanner->end - scanner->at) >= length && memcmp(scanner->at, text, length) == 0;
}

udmf_scanner udmf_scan(const uint8_t *bytes, size_t size) {
    udmf_scanner scanner = {(const char *)bytes, (const char *)bytes + size, 1};
    if (looks_at(&scanner, "\xef\xbb\xbf")) scanner.at += 3;
    return scanner;
}

static bool is_blank(char letter) { return (unsigned char)letter <= ' '; }
static bool is_mark(char letter) {
    return letter == '{' || letter == '}' || letter == '=' || letter == ';';
}

static bool at_line_end(const udmf_scanner *scanner) {
    return *scanner->at == '\n' || (*scanner->at == '\r' && !looks_at(scanner, "\r\n"));
}

static void advance(udmf_scanner *scanner) {
    scanner->line += at_line_end(scanner);
    scanner->at++;
}

static pt_status skip_blanks(udmf_scanner *scanner, pt_error *err) {
    while (scanner->at < scanner->end) {
        if (is_blank(*scanner->at)) {
            advance(scanner);
        } else if (looks_at(scanner, "//")) {
            while (scanner->at < scanner->end && !at_line_end(scanner)) scanner->at++;
        } else if (looks_at(scanner, "/*")) {
            for (scanner->at += 2; !looks_at(scanner, "*/"); advance(scanner))
                if (scanner->at == scanner->end)
                    return fail_with(err, PT_BAD_ARGUMENT, "the text ends inside a comment");
            scanner->at += 2;
        } else {
            break;
        }
    }
    return PT_OK;
}

static bool in_word(const udmf_scanner *scanner) {
    return scanner->at < scanner->end && !is_blank(*scanner->at) && !is_mark(*scanner->at) &&
           *scanner->at != '"' && !looks_at(scanner, "//") && !looks_at(scanner, "/*");
}

static void take_letter(udmf_scanner *scanner, udmf_token *token, size_t *length) {
    const char letter = *scanner->at;
    if (*length + 1 < sizeof token->text)
        token->text[(*length)++] =
            (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    advance(scanner);
}

pt_status udmf_next(udmf_scanner *scanner, udmf_token *token, pt_error *err) {
    *token = (udmf_token){.kind = UDMF_END};
    const pt_status status = skip_blanks(scanner, err);
    if (status || scanner->at == scanner->end) return status;
    size_t length = 0;
    if (is_mark(*scanner->at)) {
        token->kind = UDMF_MARK;
        take_letter(scanner, token, &length);
    } else if (*scanner->at == '"') {
        token->kind = UDMF_STRING;
        for (scanner->at++; !looks_at(scanner, "\""); take_letter(scanner, token, &length)) {
            if (looks_at(scanner, "\\")) scanner->at++;
            if (scanner->at == scanner->end)
                return fail_with(err, PT_BAD_ARGUMENT, "the text ends inside a string");
        }
        scanner->at++;
    } else {
        token->kind = UDMF_WORD;
        while (in_word(scanner)) take_letter(scanner, token, &length);
    }
    return PT_OK;
}
