/* The `overlaps` request. */
#include "daemon/scene/paint/overlap.h"
#include "daemon/scene/time/ticker.h"
#include "daemon/server/private.h"
#include "daemon/server/transaction/requests.h"

static void send_overlaps(struct client *client, const struct object *const *objects, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct resource *resource = &objects[i]->resource;
		struct event_overlap event = {client_id_for(client, resource, 0), resource_name(resource)};
		client_send(client, WIRE_EVENT_OVERLAP, &event);
	}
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
		scene_catch_up(client->server->context.scene);
	struct buffer found = {0};
	bool done = scene_find_overlaps(client->server->context.scene, object_from(resource),
		query->by_pixel, &found, &client->query_cost, fault);
	if (done) {
		send_overlaps(client, found.data, found.size / sizeof(struct object *));
		client_send_done(client, query->serial);
	}
	buffer_finish(&found);
	return done;
}
