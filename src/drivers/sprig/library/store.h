/* A snapshot's file: values by key and records by number, in small frames of zstd-compressed
 * msgpack, so that a reader unpacks only what it asks for. A value or a record is a flat array.
 * Each frame is a block of a memo file. */
#pragma once

#include "verdictfs/base.h"

#include <msgpack.h>

typedef struct StoreWriter StoreWriter;
StoreWriter *store_writer_new(void);
void store_writer_free(StoreWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoreWriter, store_writer_free)

void store_add_to_key(StoreWriter *writer, const char *key, guint64 number);

/* These add to the record being written. */
void store_put_number(StoreWriter *writer, guint64 number);
void store_put_text(StoreWriter *writer, const char *text, size_t length); /* NULL is nil */

/* Records are numbered from 0. */
void store_end_record(StoreWriter *writer);

GBytes *store_finish(StoreWriter *writer);

typedef struct Store Store;

/* Takes over the file. NULL if that is NULL, or is too damaged to open. */
Store *store_open(VfMemoFile *file);
void store_close(Store *store);

/* An answer lasts until the next question. It is empty if there is none, or if its frame is
 * damaged, which store_is_damaged() tells from then on. */
msgpack_object_array store_value(Store *store, const char *key);
msgpack_object_array store_record(Store *store, guint32 number);

/* The first number of the key's value, or 0. */
guint64 store_number(Store *store, const char *key);

bool store_is_damaged(const Store *store);
