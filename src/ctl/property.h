#pragma once

/* KEY=VALUE words, applied through the library's table of properties. */

#include "args.h"
#include "session.h"
#include "value.h"

#define KIND_BIT(kind) (1u << (kind))
#define ANY_OBJECT (~(KIND_BIT(BLITD_KIND_SURFACE) | KIND_BIT(BLITD_KIND_OUTPUT)))

/* Sets one property. Empty text unsets any but a string. */
bool property_set(struct session *session, struct blitd_object *object,
	enum blitd_property property, const char *text, GError **error);

/* Sets a property for each unclaimed word. `kinds` has a bit for each that `object` may be. */
bool property_set_all(struct session *session, struct blitd_object *object, uint32_t kinds,
	const struct args *args, GError **error);
