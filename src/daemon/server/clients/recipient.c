#include "daemon/server/clients/recipient.h"

#include <stdio.h>

#include "daemon/server/clients/client.h"

void object_pointer_set(struct object **pointer, struct object *object)
{
	if (object)
		resource_ref(&object->resource);
	if (*pointer)
		resource_unref(&(*pointer)->resource);
	*pointer = object;
}

void recipient_set(struct recipient *recipient, struct object *object)
{
	if (object)
		snprintf(recipient->name, sizeof(recipient->name), "%s", resource_name(&object->resource));
	object_pointer_set(&recipient->object, object);
}

bool client_hears_input(const struct client *client, const struct resource *resource)
{
	return client_hears(client, resource) &&
		(resource->owner == &resource->account->kept ||
			resource->owner == &client->transaction.owned || client->topics & BLITD_TOPIC_OTHERS);
}
