/* Content hashes: XXH3-128. Fast, and safe against accidents but not against an attacker. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t bytes[16];
} VfHash;

/* A hash in hex, with a NUL after it. */
typedef struct {
    char text[33];
} VfHashText;

VfHash vf_hash(const void *data, size_t length);

/* Hashes all that is left in `fd`. False, with errno, if it can't be read. */
bool vf_hash_fd(int fd, VfHash *hash);

/* Folds one more piece into a hash. The order of the pieces and where each ends both count. */
void vf_hash_add(VfHash *hash, const void *data, size_t length);
void vf_hash_add_string(VfHash *hash, const char *text);

bool vf_hash_equal(VfHash a, VfHash b);
VfHashText vf_hash_text(VfHash hash);

/* For GHashTables whose keys point at a VfHash. */
unsigned vf_hash_key(const void *hash);
int vf_hash_key_equal(const void *a, const void *b);
