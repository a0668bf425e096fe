/* The `list` and `list_outputs` requests. */
#include <string.h>

#include "daemon/server/private.h"

struct listing {
	struct client *client;
	struct fault *fault;
	bool fits;
};

static void send_entry(
	struct listing *listing, const struct resource *resource, struct event_entry entry)
{
	struct client *client = listing->client;
	if (!listing->fits)
		return;
	entry.kind = resource->kind;
	entry.name = resource_name(resource);
	client_send(client, WIRE_EVENT_ENTRY, &entry);
	for (enum blitd_property id = 0; id < WIRE_PROPERTY_COUNT; id++) {
		const union slot *value = properties_get(&resource->properties, id);
		if (!value)
			continue;
		struct event_value event = {id, {(void *)value, wire_properties[id].words * 4U}};
		if (property_is_resource(id) || wire_properties[id].type == BLITD_TYPE_STRING) {
			const char *text =
				property_is_resource(id) ? resource_name(value->resource) : value->string;
			event.value = (struct wire_bytes){(void *)text, (uint32_t)strlen(text)};
		}
		client_send(client, WIRE_EVENT_VALUE, &event);
	}
	listing->fits = client_weigh(client, listing->fault);
}

static void list_object(void *data, const struct object *object, struct scene_place place)
{
	struct listing *listing = data;
	struct event_entry entry = {
		.depth = (uint32_t)place.depth,
		.x = place.x,
		.y = place.y,
		.width = object->size.width,
		.height = object->size.height,
	};
	if (object->resource.account == &listing->client->user->account)
		send_entry(listing, &object->resource, entry);
}

bool answer_list(struct client *client, const union request *request, struct fault *fault)
{
	scene_catch_up(client->server->context.scene);
	size_t unsent = connection_unsent(&client->connection);
	struct listing listing = {client, fault, true};
	scene_visit(client->server->context.scene, list_object, &listing);
	const struct names *surfaces = &client->user->account.surfaces;
	for (size_t i = 0; i < surfaces->bucket_count; i++) {
		for (const struct name *name = surfaces->buckets[i]; name; name = name->next) {
			const struct image *image = &surface_from(name->resource)->pixels->image;
			struct event_entry entry = {
				.width = image->width, .height = image->height, .format = image->format->fourcc};
			send_entry(&listing, name->resource, entry);
		}
	}
	if (listing.fits)
		client_send_done(client, request->list.serial);
	else
		connection_retract(&client->connection, unsent);
	return listing.fits;
}

bool answer_list_outputs(struct client *client, const union request *request, struct fault *fault)
{
	const struct server *server = client->server;
	const char *name = request->list_outputs.output;
	size_t output;
	if (!server->context.host->expects_output(server->context.host_data, name) &&
		!find_output(server, name, &output, fault))
		return false;
	struct event_entry entry;
	const union value *values[WIRE_PROPERTY_COUNT];
	for (size_t i = 0;
		server->context.host->describe_settings(server->context.host_data, i, &entry, values);
		i++) {
		if (*name && strcasecmp(name, entry.name) != 0)
			continue;
		client_send(client, WIRE_EVENT_ENTRY, &entry);
		for (enum blitd_property id = 0; id < WIRE_PROPERTY_COUNT; id++)
			if (values[id])
				client_send(client, WIRE_EVENT_VALUE,
					&(struct event_value){
						id, {(void *)values[id], wire_properties[id].words * 4U}});
	}
	client_send_done(client, request->list_outputs.serial);
	return true;
}
