/* The matrix of patterns that usefulness.c works on. */
#pragma once

#include "checks/usefulness.h"

/* One pattern of a row, with the rest of the row. Rows share their tails. */
typedef struct Row {
    const struct Row *next;
    const Node *pattern;  /* NULL matches anything */
    guint peeled;         /* how many of the references that it looks through are behind us */
    Candidate *candidate; /* in the cell that ends a row, which has no pattern; may be NULL */
} Row;

typedef struct Column {
    const struct Column *next;
    Type *type;
} Column;

typedef struct {
    Checker *c;
    Session *session;
    bool is_in_doubt;  /* a row was left out, or a type may have no value */
    bool finds_useful; /* every constructor is visited, and not only until one is missing */
} Matrix;

const Row *row_prepend(Matrix *m, Row first, const Row *rest);

/* For a row that is set aside, since sprig can't compare its first pattern with others. */
void assume_useful(const Row *row);

/* Adds the row with no binding or alternatives in its first column. */
void push_expanded(Matrix *m, VfList *rows, const Row *row, const Node *first);

/* Whether the first pattern of a row can match a constructor with that many fields. */
bool row_admits(const Matrix *m, const Row *row, guint arity);

/* What the first pattern of a row has for one field of a constructor. */
Row row_field(const Matrix *m, const Row *row, guint index, guint arity);
