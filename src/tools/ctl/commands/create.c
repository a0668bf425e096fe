/* The commands that make an object and nothing else. */
#include "tools/ctl/commands/create.h"

#include "tools/ctl/commands/command.h"
#include "tools/ctl/parse/failure.h"
#include "tools/ctl/session/property.h"

bool create_check_name(const char *name, GError **error)
{
	return *name || fail(error, STATUS_USAGE, "the name is empty; give one");
}

const char *create_keep(const struct session *session, struct args *args)
{
	/* A child cannot outlast its parent. */
	const char *parent = args_peek(args, "parent");
	bool unkept = parent && g_hash_table_contains(session->unkept, parent);
	return args_value(args, "keep", unkept ? "off" : NULL);
}

bool create_set_keep(
	struct session *session, struct blitd_object *object, const char *keep, GError **error)
{
	if (keep)
		return property_set(session, object, BLITD_PROPERTY_KEEP, keep, error);
	blitd_keep(object);
	return true;
}

bool create_adopt_surface(struct session *session, const char *name, struct blitd_surface *surface,
	const char *keep, GError **error)
{
	session_add_surface(session, name, surface);
	return create_set_keep(session, blitd_as_object(surface), keep, error);
}

void create_tie_surface(struct blitd_surface *surface)
{
	blitd_set_int(blitd_as_object(surface), BLITD_PROPERTY_TRANSIENT, true);
}

bool create_set_keys(struct session *session, const char *name, enum blitd_kind kind,
	struct args *args, GError **error)
{
	const char *keep = create_keep(session, args);
	if (keep && (!*keep || g_str_equal(keep, "off")))
		g_hash_table_add(session->unkept, g_strdup(name));
	else
		g_hash_table_remove(session->unkept, name);
	struct blitd_object *object = session_object(session, name);
	return create_set_keep(session, object, keep, error) &&
		property_set_all(session, object, KIND_BIT(kind), args, error);
}

bool create_object_of(struct session *session, enum blitd_kind kind, const char *name,
	enum blitd_property subject, const char *text, struct args *args, GError **error)
{
	if (!create_check_name(name, error))
		return false;
	struct blitd_object *object = session_create(session, name, kind);
	return property_set(session, object, subject, text, error) &&
		create_set_keys(session, name, kind, args, error);
}

static bool create_from_name(
	struct session *session, enum blitd_kind kind, struct args *args, GError **error)
{
	const char *name = args_next(args);
	if (!create_check_name(name, error))
		return false;
	session_create(session, name, kind);
	return create_set_keys(session, name, kind, args, error);
}

static bool create_from_subject(struct session *session, enum blitd_kind kind,
	enum blitd_property subject, struct args *args, GError **error)
{
	const char *name = args_next(args);
	const char *text = args_next(args);
	return create_object_of(session, kind, name, subject, text, args, error);
}

bool command_box(struct session *session, struct args *args, GError **error)
{
	return create_from_name(session, BLITD_KIND_BOX, args, error);
}

bool command_group(struct session *session, struct args *args, GError **error)
{
	return create_from_name(session, BLITD_KIND_GROUP, args, error);
}

bool command_scroll(struct session *session, struct args *args, GError **error)
{
	return create_from_name(session, BLITD_KIND_SCROLL, args, error);
}

bool command_mode7(struct session *session, struct args *args, GError **error)
{
	return create_from_name(session, BLITD_KIND_MODE7, args, error);
}

bool command_sprite(struct session *session, struct args *args, GError **error)
{
	return create_from_subject(session, BLITD_KIND_SPRITE, BLITD_PROPERTY_SURFACE, args, error);
}

bool command_layer(struct session *session, struct args *args, GError **error)
{
	return create_from_subject(session, BLITD_KIND_LAYER, BLITD_PROPERTY_SURFACE, args, error);
}

bool command_cycle(struct session *session, struct args *args, GError **error)
{
	return create_from_subject(session, BLITD_KIND_CYCLE, BLITD_PROPERTY_SURFACE, args, error);
}

bool command_text(struct session *session, struct args *args, GError **error)
{
	return create_from_subject(session, BLITD_KIND_TEXT, BLITD_PROPERTY_TEXT, args, error);
}

bool command_clock(struct session *session, struct args *args, GError **error)
{
	return create_from_subject(session, BLITD_KIND_TEXT, BLITD_PROPERTY_CLOCK, args, error);
}

bool command_qr(struct session *session, struct args *args, GError **error)
{
	return create_from_subject(session, BLITD_KIND_QR, BLITD_PROPERTY_TEXT, args, error);
}
