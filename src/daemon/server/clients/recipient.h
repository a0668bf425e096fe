/* An object that input has reached, and the connections that hear of that. */
#pragma once

#include "daemon/scene/tree/object.h"

/* It holds a reference and a copy of the name, to be told of its loss even once it is removed. */
struct recipient {
	struct object *object; /* NULL for none */
	char name[BLITD_MAX_NAME + 1];
};

struct client;

/* `object` may be NULL. */
void recipient_set(struct recipient *recipient, struct object *object);

/* The same for a bare pointer that holds a reference. */
void object_pointer_set(struct object **pointer, struct object *object);

bool client_hears_input(const struct client *client, const struct resource *resource);
