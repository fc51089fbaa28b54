#include "verdictfs/base.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

/* The canonical form has the same bytes on every machine. */
static VfHash to_canonical(XXH128_hash_t native)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, native);
    VfHash hash;
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    return hash;
}

VfHash vf_hash(const void *data, size_t length)
{
    return to_canonical(XXH3_128bits(data, length));
}

bool vf_hash_fd(int fd, VfHash *hash)
{
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);

    char block[1 << 16];
    ssize_t count;
    do {
        count = TEMP_FAILURE_RETRY(read(fd, block, sizeof block));
        if (count > 0)
            XXH3_128bits_update(state, block, count);
    } while (count > 0);

    *hash = to_canonical(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    return count == 0;
}

void vf_hash_add(VfHash *hash, const void *data, size_t length)
{
    VfHash pair[2] = {*hash, vf_hash(data, length)};
    *hash = vf_hash(pair, sizeof pair);
}

void vf_hash_add_string(VfHash *hash, const char *text)
{
    vf_hash_add(hash, text, strlen(text));
}

bool vf_hash_equal(VfHash a, VfHash b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

VfHashText vf_hash_text(VfHash hash)
{
    static const char DIGITS[] = "0123456789abcdef";
    VfHashText hex = {0};
    for (size_t i = 0; i < sizeof hash.bytes; i++) {
        hex.text[2 * i] = DIGITS[hash.bytes[i] / 16];
        hex.text[2 * i + 1] = DIGITS[hash.bytes[i] % 16];
    }
    return hex;
}

unsigned vf_hash_key(const void *hash)
{
    unsigned start;
    memcpy(&start, hash, sizeof start);
    return start;
}

int vf_hash_key_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(VfHash)) == 0;
}
