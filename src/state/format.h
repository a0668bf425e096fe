/* What is on disk. docs/state.md describes it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define STATE_MAGIC "blitdsav"
#define STATE_VERSION 1
#define STATE_CHUNK_SIZE ((size_t)256 << 10)

/* One instant, on three clocks. */
struct state_time {
	int64_t scene, boot, real;
};

struct state_header {
	char magic[8];
	uint32_t version;
	uint32_t returning; /* connections for which the picture is held */
	struct state_time time;
	uint64_t length, checksum; /* of the records that follow */
	uint64_t own_checksum; /* of all before it */
};

/* In the order in which they are restored. */
enum record_kind {
	RECORD_DELETED,
	RECORD_OUTPUTS,
	RECORD_PALETTE,
	RECORD_MAPPED_PALETTE,
	RECORD_SURFACE,
	RECORD_OBJECT,
	RECORD_POINTER,
	RECORD_KIND_COUNT,
	/* From here on, kinds that a later blitd may add and this one does without. */
	RECORD_FIRST_OPTIONAL = 256,
};

struct chunk_hash {
	uint64_t high, low;
};

/* Requests follow the hashes. It replaces any earlier record with its id. */
struct record {
	uint32_t size; /* of all of it; a multiple of 8 */
	uint32_t id; /* also what requests call it */
	uint32_t kind, uid;
	uint32_t chunk_count, request_size;
	uint32_t age; /* of an object */
	uint32_t reserved;
	int64_t deadline; /* of an object's lifetime, on the scene's clock */
	int64_t marquee_place, marquee_time;
	struct chunk_hash chunks[];
};

_Static_assert(sizeof(struct state_header) == 64 && sizeof(struct record) == 56,
	"saved states of version 1 exist");

static inline char *record_requests(struct record *record)
{
	return (char *)(record->chunks + record->chunk_count);
}

static inline size_t chunks_in(size_t size)
{
	return (size + STATE_CHUNK_SIZE - 1) / STATE_CHUNK_SIZE;
}
