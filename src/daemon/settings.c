#include "daemon/settings.h"

#include "pixel/color.h"

#define WORD(property) (values[BLITD_PROPERTY_##property].word[0])
#define QUARTER_TURN 90

void settings_init(struct settings *settings)
{
	for (size_t id = 0; id < WIRE_PROPERTY_COUNT; id++)
		settings->values[id] = (union value){.word = {wire_properties[id].initial}};
	color_table_init(&settings->palette, LENGTH(settings->palette.colors));
}

void settings_set_colors(
	struct settings *settings, size_t first, const uint32_t *colors, size_t count)
{
	for (size_t i = 0; i < count; i++)
		settings->palette.colors[first + i] = colors[i] | 0xff000000;
}

/* The key of a setting that cannot do without the shadow, or NULL. */
static const char *shadow_user(const union value *values)
{
	if (WORD(LOGICAL_SIZE))
		return "size";
	if (WORD(SMOOTHING))
		return "smooth";
	return WORD(RESTORE) ? NULL : "restore";
}

bool settings_check(const union value *values, const char *prefix, char joint, struct fault *fault)
{
	if (WORD(ROTATE) % QUARTER_TURN)
		return FAIL(fault, BLITD_ERROR_INVALID, "rotate", "%srotate is %d; use 0, 90, 180 or 270",
			prefix, WORD(ROTATE));
	const char *user = shadow_user(values);
	if (user && WORD(PRESENT) == BLITD_PRESENT_DIRECT)
		return FAIL(fault, BLITD_ERROR_INVALID, "present",
			"%spresent%cdirect has no shadow frame, which this value of %s%s needs; use %spresent%cauto",
			prefix, joint, prefix, user, prefix, joint);
	return true;
}

struct output_config settings_config(const union value *values)
{
	const int32_t *size = values[BLITD_PROPERTY_LOGICAL_SIZE].word;
	return (struct output_config){
		.mapping = {size[0], size[1], WORD(SCALER), WORD(ROTATE) / QUARTER_TURN},
		.background = color_premultiply((uint32_t)WORD(BACKGROUND)),
		.full_redraw = WORD(REDRAW) == BLITD_REDRAW_FULL,
		.trails = !WORD(RESTORE),
		.smooth = WORD(SMOOTHING),
		.dither = WORD(DITHER),
		.show_damage = WORD(SHOW_DAMAGE),
		.shadow = WORD(PRESENT) == BLITD_PRESENT_SHADOW || shadow_user(values),
	};
}

void settings_apply(const struct settings *settings, struct output *output)
{
	struct output_config config = settings_config(settings->values);
	output_configure(output, &config);
	output_set_palette(output, &settings->palette);
}
