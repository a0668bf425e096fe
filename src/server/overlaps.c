/* The `overlaps` request. */
#include <stdlib.h>

#include "scene/overlap.h"
#include "scene/ticker.h"
#include "server/private.h"
#include "server/requests.h"

struct known {
	uintptr_t address; /* of an object */
	uint32_t id; /* or 0 */
};

static int by_address(const void *a, const void *b)
{
	const struct known *first = a, *second = b;
	return (first->address > second->address) - (first->address < second->address);
}

static struct known *look_up(struct known *known, size_t count, const void *object)
{
	return bsearch(&(struct known){(uintptr_t)object}, known, count, sizeof(*known), by_address);
}

/* The connection's ids are read once, however many objects there are to name. */
static bool send_overlaps(
	struct client *client, const struct object *const *objects, size_t count, struct fault *fault)
{
	if (count == 0)
		return true;
	struct known *known = calloc(count, sizeof(*known));
	if (!known)
		return FAIL_NO_MEMORY(fault);
	for (size_t i = 0; i < count; i++)
		known[i].address = (uintptr_t)objects[i];
	qsort(known, count, sizeof(*known), by_address);

	uint32_t id = (uint32_t)(client->transaction.handles.size / sizeof(struct resource *));
	client->query_cost += id;
	while (id-- > 1) {
		struct known *match = look_up(known, count, handle_peek(&client->transaction, id));
		if (match)
			match->id = id;
	}
	for (size_t i = 0; i < count; i++) {
		struct event_overlap event = {
			look_up(known, count, objects[i])->id, resource_name(&objects[i]->resource)};
		client_send(client, WIRE_EVENT_OVERLAP, &event);
	}
	free(known);
	return true;
}

bool answer_overlaps(struct client *client, const union request *request, struct fault *fault)
{
	const struct request_overlaps *query = &request->overlaps;
	struct resource *resource = handle_peek(&client->transaction, query->id);
	if (resource && resource_is_surface(resource))
		return FAIL(fault, BLITD_ERROR_INVALID, "id",
			"id %u is a surface; ask about an object that shows it", query->id);
	if (!resource || !resource->live)
		return FAIL(fault, BLITD_ERROR_NOT_FOUND, "id",
			"id %u is no object in the scene; create or find it, and commit first", query->id);
	if (query->by_pixel > 1)
		return FAIL(
			fault, BLITD_ERROR_INVALID, "by_pixel", "by_pixel is %u; use 0 or 1", query->by_pixel);

	if (!object_shown(object_from(resource)))
		scene_catch_up(client->server->scene);
	struct buffer found = {0};
	bool done = scene_find_overlaps(client->server->scene, object_from(resource), query->by_pixel,
					&found, &client->query_cost, fault) &&
		send_overlaps(client, found.data, found.size / sizeof(struct object *), fault);
	buffer_finish(&found);
	if (done)
		client_send_done(client, query->serial);
	return done;
}
