/* JSON's tokens. A scan that fails sets `problem`, and leaves `at` on the fault. */
#pragma once

#include "verdictfs/base.h"

typedef struct {
    const char *at, *end;
    const char *problem;
} JsonScanner;

/* The next byte, or NUL at the end. */
static inline char peek(const JsonScanner *scanner)
{
    return scanner->at < scanner->end ? *scanner->at : '\0';
}

/* Steps over the next byte if it is the wanted one. */
static inline bool accept(JsonScanner *scanner, char wanted)
{
    if (peek(scanner) != wanted)
        return false;

    scanner->at++;
    return true;
}

/* Sets the problem, and returns false. */
bool vf_json_scan_fail(JsonScanner *scanner, const char *problem);

void vf_json_skip_bom(JsonScanner *scanner);
void vf_json_skip_space(JsonScanner *scanner);

/* The next byte must be the opening quote. */
bool vf_json_scan_string(JsonScanner *scanner);
bool vf_json_scan_scalar(JsonScanner *scanner, VfJsonType *type);
