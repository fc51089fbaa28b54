/* What the lexer's files share. */
#pragma once

#include "syntax/token.h"

typedef struct {
    Session *session;
    const SourceFile *file;
    const char *start; /* of the token being read */
    const char *at, *end;
    GArray *tokens;      /* their delimiters are not paired yet */
    bool is_probe;       /* it only looks ahead, and reports nothing */
    const char *problem; /* why it stopped early */
} Lexer;

/* lexer.c */
Span lexer_span(const Lexer *lexer, const char *from, const char *to);
void lexer_error(Lexer *lexer, const char *from, const char *to, const char *message);
void lexer_fatal_error(Lexer *lexer, const char *from, const char *to, const char *message);
/* Adds the token that reaches from `start` to `at`. */
void lexer_emit(Lexer *lexer, Token token);
bool starts_word(const char *at);
bool is_keyword(Symbol text, int edition);
bool at_raw_word(const char *at);
/* Reads on to the end of a word. */
Symbol read_word(Lexer *lexer);

/* lex_literal.c */
Token literal_token(Lexer *lexer, TokenKind kind, const char *from, const char *to);
void lex_number(Lexer *lexer);
void lex_string(Lexer *lexer);
void lex_lifetime_or_char(Lexer *lexer);
/* False if the word that was just read is not the prefix of a literal. */
bool lex_prefixed_literal(Lexer *lexer, Symbol prefix);

/* delimiters.c: gives each opening token its length. False if it reported an error. */
bool pair_delimiters(Lexer *lexer);
