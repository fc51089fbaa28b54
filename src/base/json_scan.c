#include "json_scan.h"

#include <string.h>

bool vf_json_scan_fail(JsonScanner *scanner, const char *problem)
{
    scanner->problem = scanner->at < scanner->end ? problem : "the text ends too early";
    return false;
}

static bool accept_word(JsonScanner *scanner, const char *word)
{
    size_t length = strlen(word);
    size_t left = scanner->end - scanner->at;
    if (left < length || memcmp(scanner->at, word, length) != 0)
        return false;

    scanner->at += length;
    return true;
}

void vf_json_skip_bom(JsonScanner *scanner)
{
    accept_word(scanner, VF_UTF8_BOM);
}

static bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

void vf_json_skip_space(JsonScanner *scanner)
{
    const char *at = scanner->at;
    const char *end = scanner->end;

    /* Laid-out text is mostly indentation, which is skipped faster in runs than by the byte. */
    static const char RUN[] = "        ";
    const ptrdiff_t run_length = sizeof RUN - 1;
    if (at < end && *at == '\n')
        at++;
    while (end - at >= run_length && memcmp(at, RUN, run_length) == 0)
        at += run_length;

    while (at < end && is_space(*at))
        at++;
    scanner->at = at;
}

/* escape = "\" (one of "\/bfnrt | "u" hex hex hex hex) */
static bool scan_escape(JsonScanner *scanner)
{
    scanner->at++;
    if (accept(scanner, 'u')) {
        for (int i = 0; i < 4; i++) {
            if (!g_ascii_isxdigit(peek(scanner)))
                return vf_json_scan_fail(scanner, "\\u needs four hex digits");
            scanner->at++;
        }
        return true;
    }

    char letter = peek(scanner);
    if (!letter || !strchr("\"\\/bfnrt", letter))
        return vf_json_scan_fail(scanner, "unknown escape");
    scanner->at++;
    return true;
}

bool vf_json_scan_string(JsonScanner *scanner)
{
    scanner->at++;
    while (!accept(scanner, '"')) {
        unsigned char byte = peek(scanner);
        if (byte < ' ')
            return vf_json_scan_fail(scanner, "a raw control character in a string");

        if (byte == '\\') {
            if (!scan_escape(scanner))
                return false;
        } else if (vf_is_ascii(byte)) {
            scanner->at++;
        } else {
            size_t length = vf_utf8_length(scanner->at, scanner->end - scanner->at);
            if (length == 0)
                return vf_json_scan_fail(scanner, "bytes that are not UTF-8");
            scanner->at += length;
        }
    }
    return true;
}

static bool scan_digits(JsonScanner *scanner)
{
    if (!g_ascii_isdigit(peek(scanner)))
        return vf_json_scan_fail(scanner, "expected a digit");

    while (g_ascii_isdigit(peek(scanner)))
        scanner->at++;
    return true;
}

/* number = "-"? ("0" | digits) ("." digits)? (("e" | "E") ("+" | "-")? digits)? */
static bool scan_number(JsonScanner *scanner)
{
    accept(scanner, '-');
    if (!accept(scanner, '0') && !scan_digits(scanner))
        return false;

    if (accept(scanner, '.') && !scan_digits(scanner))
        return false;

    if (!accept(scanner, 'e') && !accept(scanner, 'E'))
        return true;
    if (!accept(scanner, '+'))
        accept(scanner, '-');
    return scan_digits(scanner);
}

bool vf_json_scan_scalar(JsonScanner *scanner, VfJsonType *type)
{
    char first = peek(scanner);
    if (first == '"') {
        *type = VF_JSON_STRING;
        return vf_json_scan_string(scanner);
    }
    if (first == '-' || g_ascii_isdigit(first)) {
        *type = VF_JSON_NUMBER;
        return scan_number(scanner);
    }
    if (accept_word(scanner, "null")) {
        *type = VF_JSON_NULL;
        return true;
    }
    if (accept_word(scanner, "true") || accept_word(scanner, "false")) {
        *type = VF_JSON_BOOL;
        return true;
    }
    return vf_json_scan_fail(scanner, "expected a value");
}
