#include "state/restore.h"

#include <stdlib.h>

#include "scene/animation.h"
#include "scene/marquee.h"
#include "scene/text.h"
#include "server/replay.h"
#include "util/log.h"

struct restorer {
	const struct folder *folder;
	struct server *server;
	struct scene *scene;
	int64_t shift;
	struct replay *replay;
	struct buffer orphans; /* uint32_t: objects whose parent was not kept */
};

/* The request at `*offset`, and moves past it. NULL at the end, or if it is not whole. */
static struct wire_header *next_request(struct record *record, size_t *offset)
{
	struct wire_header *message = (void *)(record_requests(record) + *offset);
	size_t left = record->request_size - *offset;
	if (left < sizeof(*message) || message->size < sizeof(*message) || message->size > left ||
		message->size % 4)
		return NULL;
	*offset += message->size;
	return message;
}

/* The pointer or a property may name what was not saved. It stays unset; an object without its
 * parent goes. */
static bool play(struct restorer *restorer, struct wire_header *message, struct fault *fault)
{
	struct request_set_pointer look;
	if (message->opcode == WIRE_REQUEST_SET_POINTER &&
		!wire_decode(&wire_requests[WIRE_REQUEST_SET_POINTER], message, &look) && look.surface &&
		!folder_record(restorer->folder, look.surface))
		return true;
	struct request_set set;
	if (message->opcode == WIRE_REQUEST_SET &&
		!wire_decode(&wire_requests[WIRE_REQUEST_SET], message, &set) &&
		set.property < WIRE_PROPERTY_COUNT && property_is_resource(set.property) &&
		set.value.size == sizeof(uint32_t) &&
		!folder_record(restorer->folder, *(uint32_t *)set.value.data)) {
		if (set.property != BLITD_PROPERTY_PARENT)
			return true;
		uint32_t *orphan = buffer_add(&restorer->orphans, sizeof(*orphan));
		if (orphan)
			*orphan = set.id;
		return orphan || FAIL_NO_MEMORY(fault);
	}
	return replay_request(restorer->replay, message, fault);
}

static bool load_pixels(struct restorer *restorer, const struct record *record, struct fault *fault)
{
	struct resource *resource = replay_resource(restorer->replay, record->id);
	if (!resource || !resource_is_surface(resource))
		return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "it has pixels without a surface");
	surface_from(resource)->blank = false;
	struct pixels *pixels = surface_from(resource)->pixels;
	bool loaded = chunks_load(restorer->folder, record, &pixels->image, fault);
	struct rect all = image_bounds(&pixels->image);
	pixels_note_written(pixels, &all, 1);
	return loaded;
}

/* Each record's first request makes its subject. All are made before any mentions another. */
static bool play_records(
	struct restorer *restorer, struct record **records, size_t count, struct fault *fault)
{
	for (size_t i = 0; i < count; i++) {
		struct wire_header *first = next_request(records[i], &(size_t){0});
		if ((first && !play(restorer, first, fault)) ||
			(records[i]->chunk_count && !load_pixels(restorer, records[i], fault)))
			return false;
	}
	for (size_t i = 0; i < count; i++) {
		size_t offset = 0;
		next_request(records[i], &offset);
		for (struct wire_header *message; (message = next_request(records[i], &offset));)
			if (!play(restorer, message, fault))
				return false;
		if (offset != records[i]->request_size)
			return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "it has a broken request");
	}
	for (size_t i = 0; i < restorer->orphans.size / sizeof(uint32_t); i++) {
		uint32_t message[] = {12, WIRE_REQUEST_REMOVE, ((uint32_t *)restorer->orphans.data)[i]};
		if (!replay_request(restorer->replay, (struct wire_header *)message, fault))
			return false;
	}
	return replay_commit(restorer->replay, fault);
}

static int64_t shifted(const struct restorer *restorer, int64_t time)
{
	return CLAMP(time, -SCENE_NEVER / 2, SCENE_NEVER / 2) + restorer->shift;
}

/* What no request can say. */
static void finish_object(const struct restorer *restorer, const struct record *record)
{
	struct resource *resource = replay_resource(restorer->replay, record->id);
	if (!resource || !resource->live || resource_is_surface(resource))
		return;
	struct object *object = object_from(resource);
	object_set_age(restorer->scene, object, record->age);
	if (record->deadline != SCENE_NEVER)
		object_set_deadline(restorer->scene, object, shifted(restorer, record->deadline));
	if (object_marquee(object))
		marquee_set_phase(object_marquee(object),
			(struct marquee_phase){record->marquee_place, shifted(restorer, record->marquee_time)});
}

static bool restore_user(
	struct restorer *restorer, struct record **records, size_t count, struct fault *fault)
{
	restorer->replay = replay_begin(restorer->server, records[0]->uid, restorer->shift, fault);
	restorer->orphans.size = 0;
	if (!restorer->replay)
		return false;
	bool good = true;
	if (!replay_user_has_kept(restorer->replay)) {
		size_t carriers = 0;
		for (size_t i = 0; i < count; i++)
			carriers += records[i]->kind < RECORD_SURFACE;
		replay_make_room(restorer->replay, folder_id_count(restorer->folder), count, carriers);
		good = play_records(restorer, records, count, fault);
		for (size_t i = 0; good && i < count; i++)
			finish_object(restorer, records[i]);
	}
	replay_end(restorer->replay);
	return good;
}

/* The displays may have changed meanwhile, so a setting that is refused costs only its commit. */
static void restore_outputs(struct restorer *restorer, struct record *record)
{
	struct fault fault;
	struct replay *replay = replay_begin(restorer->server, record->uid, 0, &fault);
	size_t offset = 0;
	for (struct wire_header *message; replay && (message = next_request(record, &offset));) {
		if (message->opcode != WIRE_REQUEST_COMMIT)
			replay_request(replay, message, &fault);
		else if (!replay_commit(replay, &fault))
			log_warning("an output's settings are not restored: %s", fault.message);
	}
	replay_end(replay);
}

static int compare(const void *a, const void *b)
{
	const struct record *ours = *(struct record *const *)a, *theirs = *(struct record *const *)b;
	if (ours->uid != theirs->uid)
		return ours->uid < theirs->uid ? -1 : 1;
	if (ours->kind != theirs->kind)
		return ours->kind < theirs->kind ? -1 : 1;
	return (ours->age > theirs->age) - (ours->age < theirs->age);
}

bool restore(const struct folder *folder, struct server *server, struct scene *scene, int64_t shift,
	struct fault *fault)
{
	struct restorer restorer = {folder, server, scene, shift};
	struct record **records = calloc(folder_id_count(folder) + 1, sizeof(struct record *));
	if (!records)
		return FAIL_NO_MEMORY(fault);
	size_t count = 0;
	for (size_t id = 0; id < folder_id_count(folder); id++) {
		struct record *record = folder_record(folder, id);
		if (record && record->kind == RECORD_OUTPUTS)
			restore_outputs(&restorer, record);
		else if (record && record->kind < RECORD_KIND_COUNT)
			records[count++] = record;
	}
	qsort((void *)records, count, sizeof(struct record *), compare);

	bool good = true;
	struct fault later;
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && records[end]->uid == records[first]->uid)
			end++;
		good &= restore_user(&restorer, records + first, end - first, good ? fault : &later);
	}
	buffer_finish(&restorer.orphans);
	free((void *)records);
	return good;
}
