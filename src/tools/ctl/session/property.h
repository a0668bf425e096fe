#pragma once

/* KEY=VALUE words, applied through the library's table of properties. */

#include "tools/ctl/parse/args.h"
#include "tools/ctl/parse/value.h"
#include "tools/ctl/session/session.h"

#define KIND_BIT(kind) (1u << (kind))
#define ANY_OBJECT (~(KIND_BIT(BLITD_KIND_SURFACE) | KIND_BIT(BLITD_KIND_OUTPUT)))

/* Whether one of `kinds`, a bit for each, has this property, and a word can spell its value. */
bool property_suits(const struct blitd_property_info *info, uint32_t kinds);

/* The first property of one of `kinds` whose key `word` has, or NULL. */
const struct blitd_property_info *property_of_word(const char *word, uint32_t kinds);

/* Likewise, but fails if there is none. Sets `text` to the value. */
const struct blitd_property_info *property_read_word(
	const struct args *args, const char *word, uint32_t kinds, const char **text, GError **error);

/*
 * Gives the kinds by which to read `args` for the object `name`. Asks the daemon only if a key,
 * such as `size`, stands for different properties in different kinds.
 */
bool property_kinds_for(struct session *session, const char *name, const struct args *args,
	uint32_t *kinds, GError **error);

/* Like value_parse(), with the key in its failure. */
bool property_parse(
	enum blitd_property property, const char *text, struct blitd_value *value, GError **error);

/* Sets one property. Empty text unsets any but a string. */
bool property_set(struct session *session, struct blitd_object *object,
	enum blitd_property property, const char *text, GError **error);

/* Sets a property for each unclaimed word. `kinds` has a bit for each that `object` may be. */
bool property_set_all(struct session *session, struct blitd_object *object, uint32_t kinds,
	const struct args *args, GError **error);
