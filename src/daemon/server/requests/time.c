/* Waiting for animations and lifetimes, and their events. */
#include "daemon/server/requests/queries.h"
#include "daemon/server/transaction/handles.h"

struct wait {
	struct object_wait base;
	struct list link; /* in client.waits */
	struct client *client;
	uint32_t serial;
};

static void wait_destroy(struct wait *wait)
{
	list_remove(&wait->base.link);
	list_remove(&wait->link);
	account_free(&wait->client->user->account, wait, sizeof(*wait));
}

static void wait_done(struct object_wait *base)
{
	struct wait *wait = CONTAINER_OF(base, struct wait, base);
	client_send_done(wait->client, wait->serial);
	wait_destroy(wait);
}

bool answer_wait(struct client *client, const union request *request, struct fault *fault)
{
	struct resource *target = handle_get(&client->transaction, request->wait.id, "id", fault);
	if (!target)
		return false;
	if (resource_is_surface(target))
		return FAIL(fault, BLITD_ERROR_INVALID, "id",
			"a surface has no animations; wait for an object that shows it");
	struct wait *wait = account_alloc(&client->user->account, sizeof(*wait), fault);
	if (!wait)
		return false;
	*wait = (struct wait){.base.done = wait_done, .client = client, .serial = request->wait.serial};
	list_append(&client->waits, &wait->link);
	if (object_wait(object_from(target), &wait->base, fault))
		return true;
	wait_destroy(wait);
	return false;
}

void client_cancel_waits(struct client *client)
{
	list_for_each_safe (struct wait, wait, &client->waits, link)
		wait_destroy(wait);
}

bool answer_listen(struct client *client, const union request *request, struct fault *fault)
{
	client->listens = request->listen.all;
	return true;
}

static size_t finished(
	void *data, const struct object *object, enum blitd_property id, uint32_t tag, int64_t time)
{
	const struct server *server = data;
	const struct resource *resource = &object->resource;
	size_t told = 0;
	list_for_each (struct client, client, &server->clients, link) {
		if (!client_hears(client, resource))
			continue;
		struct event_finished event = {
			client_id_for(client, resource, tag), resource_name(resource), id, time};
		client_tell(client, WIRE_EVENT_FINISHED, &event, 0);
		told++;
	}
	return told;
}

static size_t expired(void *data, const struct object *object, int64_t time)
{
	const struct server *server = data;
	const struct resource *resource = &object->resource;
	size_t told = 0;
	list_for_each (struct client, client, &server->clients, link) {
		if (!client_hears(client, resource))
			continue;
		struct event_expired event = {
			client_id_for(client, resource, 0), resource_name(resource), time};
		client_tell(client, WIRE_EVENT_EXPIRED, &event, 0);
		told++;
	}
	return told;
}

const struct time_listener server_time_listener = {
	.finished = finished, .expired = expired, .scrolled = server_tell_scrolled};
