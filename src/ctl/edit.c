/* The commands that make surfaces, and that change and remove things. */
#include <blitd-image.h>
#include <limits.h>
#include <string.h>

#include "command.h"
#include "create.h"
#include "failure.h"
#include "number.h"
#include "property.h"

/* Takes over a new surface. */
static bool adopt_surface(struct session *session, const char *name, struct blitd_surface *surface,
	const char *keep, GError **error)
{
	session_add_surface(session, name, surface);
	return property_set(session, blitd_as_object(surface), BLITD_PROPERTY_KEEP, keep, error);
}

bool command_screen(struct session *session, struct args *args, GError **error)
{
	const char *name = args_next(args);
	/* The key stays unclaimed, so that it places the sprite too. */
	const char *output = args_peek(args, "output");

	struct blitd *blitd = session_edit(session, NULL);
	struct blitd_surface *surface = blitd ? blitd_surface_create_screen(blitd, name, output) : NULL;
	return adopt_surface(session, name, surface, create_keep(args), error) &&
		create_object_of(
			session, BLITD_KIND_SPRITE, name, BLITD_PROPERTY_SURFACE, name, args, error);
}

static const struct blitd_format_info *parse_format(const char *text, GError **error)
{
	const struct blitd_format_info *format = blitd_format_by_name(text);
	if (!format) {
		GPtrArray *choices = g_ptr_array_new();
		for (size_t i = 0; blitd_format_at(i); i++)
			choices_add(choices, blitd_format_at(i)->name);
		fail_unknown(error, "format", text, choices);
	}
	return format;
}

bool command_surface(struct session *session, struct args *args, GError **error)
{
	const char *name = args_next(args);
	int32_t width;
	int32_t height;
	if (!create_check_name(name, error) || !number_parse_int(args_next(args), &width, error) ||
		!number_parse_int(args_next(args), &height, error))
		return false;
	const char *keep = create_keep(args);
	const struct blitd_format_info *format =
		parse_format(args_value(args, "format", "ARGB8888"), error);
	const char *shared = args_value(args, "palette", NULL);
	const char *mapped = args_value(args, "palette-map", NULL);
	if (!format || !args_check(args, error))
		return false;
	if (shared && mapped)
		return fail(error, STATUS_USAGE, "give only one of palette= and palette-map=");
	const char *other = shared ? shared : mapped;
	if (other && format->palette_size == 0)
		return fail(
			error, STATUS_USAGE, "%s has no palette; give format=C1, C2, C4 or C8", format->name);

	struct blitd *blitd = session_edit(session, NULL);
	struct blitd_surface *surface = NULL;
	if (blitd && other)
		surface = blitd_surface_create_indexed(blitd, name, width, height, format->fourcc,
			shared ? BLITD_PALETTE_USE_SHARED : BLITD_PALETTE_USE_MAPPED,
			session_surface(session, other));
	else if (blitd)
		surface = blitd_surface_create(blitd, name, width, height, format->fourcc);
	return adopt_surface(session, name, surface, keep, error);
}

/* How a picture file becomes a surface. */
struct loading {
	const char *keep;
	bool indexed;
	uint32_t format; /* 0 for the file's own. */
};

static bool read_loading(struct args *args, struct loading *loading, GError **error)
{
	const char *format_name = args_value(args, "format", NULL);
	int32_t indexed;
	if (!value_parse_switch(
			args_value(args, "indexed", format_name ? "on" : "off"), &indexed, error))
		return fail_in(error, "indexed");
	*loading = (struct loading){.keep = create_keep(args), .indexed = indexed};
	if (!format_name)
		return true;
	const struct blitd_format_info *format = parse_format(format_name, error);
	if (!format)
		return false;
	loading->format = format->fourcc;
	return (indexed && format->palette_size > 0) ||
		fail(error, STATUS_USAGE,
			"format= keeps a file's indices; use C1, C2, C4 or C8, or leave it out for true colour");
}

static bool load_surface(struct session *session, const char *name, const char *path,
	const struct loading *loading, GError **error)
{
	if (!create_check_name(name, error) || !session_check_input(session, path, error))
		return false;
	struct blitd *blitd = session_edit(session, NULL);
	if (!blitd)
		return true;

	struct blitd_surface *surface;
	char cause[BLITD_ERROR_SIZE + PATH_MAX];
	enum blitd_image_result result = loading->indexed
		? blitd_image_load_indexed(
			  blitd, name, path, loading->format, &surface, cause, sizeof(cause))
		: blitd_image_load(blitd, name, path, &surface, cause, sizeof(cause));
	switch (result) {
	case BLITD_IMAGE_OK:
		return adopt_surface(session, name, surface, loading->keep, error);
	case BLITD_IMAGE_REFUSED:
		return session_check(session, BLITD_REFUSED, error);
	case BLITD_IMAGE_DISCONNECTED:
		return session_check(session, BLITD_DISCONNECTED, error);
	default:
		return fail(error, STATUS_REFUSED, "%s", cause);
	}
}

bool command_load(struct session *session, struct args *args, GError **error)
{
	const char *name = args_next(args);
	const char *path = args_next(args);
	struct loading loading;
	return read_loading(args, &loading, error) && args_check(args, error) &&
		load_surface(session, name, path, &loading, error);
}

bool command_image(struct session *session, struct args *args, GError **error)
{
	const char *name = args_next(args);
	const char *path = args_next(args);
	struct loading loading;
	return read_loading(args, &loading, error) &&
		load_surface(session, name, path, &loading, error) &&
		create_object_of(
			session, BLITD_KIND_SPRITE, name, BLITD_PROPERTY_SURFACE, name, args, error);
}

bool command_set(struct session *session, struct args *args, GError **error)
{
	const char *name = args_next(args);
	uint32_t kinds;
	return property_kinds_for(session, name, args, &kinds, error) &&
		property_set_all(session, session_object(session, name), kinds, args, error);
}

bool command_output(struct session *session, struct args *args, GError **error)
{
	const char *name = args_count_plain(args) > 0 ? args_next(args) : NULL;
	if (!args_has(args, 1))
		return fail(error, STATUS_USAGE, "nothing to set on '%s'; add KEY=VALUE", name);
	struct blitd *blitd = session_edit(session, NULL);
	struct blitd_object *output = blitd ? blitd_output_find(blitd, name) : NULL;
	bool set = property_set_all(session, output, KIND_BIT(BLITD_KIND_OUTPUT), args, error);
	blitd_object_release(output);
	return set;
}

bool command_remove(struct session *session, struct args *args, GError **error)
{
	for (const char *pattern; (pattern = args_next(args));) {
		if (!session_remove(session, pattern, error))
			return false;
	}
	return true;
}
