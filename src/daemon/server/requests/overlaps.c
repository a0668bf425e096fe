/* The `overlaps` request. */
#include "daemon/scene/paint/overlap.h"
#include "daemon/server/requests/queries.h"
#include "daemon/server/transaction/handles.h"

static bool refuse_id(uint32_t id, struct fault *fault)
{
	return FAIL(fault, BLITD_ERROR_NOT_FOUND, "id",
		"id %u is no object in the scene; create or find it, and commit first", id);
}

/* Catching up may have ended the object. */
static bool begin(struct client *client, struct fault *fault)
{
	uint32_t id = (uint32_t)client->task.argument >> 1;
	struct resource *resource = handle_peek(&client->transaction, id);
	if (!resource->live)
		return refuse_id(id, fault);
	edit_hold(&client->user->edit, &client->transaction);
	client->task.data = overlap_search_create(object_from(resource), client->task.argument & 1);
	return client->task.data || FAIL_NO_MEMORY(fault);
}

static bool run_overlaps(struct client *client, int64_t *budget)
{
	struct fault fault = {.request = "overlaps"};
	bool good = client->task.data || begin(client, &fault);
	while (good) {
		const struct object *found;
		enum work work = overlap_search_next(client->task.data, &found, budget, &fault);
		if (work == WORK_LEFT)
			return false;
		good = work == WORK_DONE;
		if (!good || !found)
			break;
		struct event_overlap event = {
			client_id_for(client, &found->resource, 0), resource_name(&found->resource)};
		good = connection_withhold(&client->connection, WIRE_EVENT_OVERLAP, &event) ||
			FAIL_NO_MEMORY(&fault);
	}
	client_answer_withheld(client, good, &fault);
	return true;
}

static void finish_overlaps(struct client *client)
{
	overlap_search_destroy(client->task.data);
}

bool answer_overlaps(struct client *client, const union request *request, struct fault *fault)
{
	const struct request_overlaps *query = &request->overlaps;
	struct resource *resource = handle_peek(&client->transaction, query->id);
	if (resource && resource_is_surface(resource))
		return FAIL(fault, BLITD_ERROR_INVALID, "id",
			"id %u is a surface; ask about an object that shows it", query->id);
	if (!resource || !resource->live)
		return refuse_id(query->id, fault);
	if (query->by_pixel > 1)
		return FAIL(
			fault, BLITD_ERROR_INVALID, "by_pixel", "by_pixel is %u; use 0 or 1", query->by_pixel);

	if (!object_shown(object_from(resource)))
		scene_catch_up(client->server->context.scene, &client->user->account, CATCH_UP_BUDGET);
	client->task = (struct task){run_overlaps, finish_overlaps, NULL, query->serial,
		(int32_t)(query->id << 1 | query->by_pixel)};
	return true;
}
