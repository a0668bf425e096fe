#include "daemon/settings.h"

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

void settings_apply(const struct settings *settings, struct output *output)
{
	output_set_dither(output, settings->values[BLITD_PROPERTY_DITHER].word[0]);
	output_set_palette(output, &settings->palette);
}
