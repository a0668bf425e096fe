/* The options of text, and measuring it. */
#include <string.h>

#include "client.h"

struct blitd_text text_options(const struct blitd_text *options)
{
	struct blitd_text full = options ? *options : (struct blitd_text){0};
	if (!full.font)
		full.font = "";
	if (full.font_size == 0)
		full.font_size =
			(double)wire_properties[BLITD_PROPERTY_FONT_SIZE].initial / (1 << NUMBER_BITS);
	return full;
}

static bool take_extent(
	struct blitd *blitd, enum wire_event type, const union event *event, void *data)
{
	if (type != WIRE_EVENT_MEASURED)
		return false;
	const struct event_measured *measured = &event->measured;
	blitd->extent = (struct blitd_extent){
		measured->width, measured->height, measured->baseline, measured->lines};
	return true;
}

enum blitd_result blitd_measure(struct blitd *blitd, const char *text,
	const struct blitd_text *options, const struct blitd_extent **extent)
{
	blitd->extent = (struct blitd_extent){0};
	*extent = &blitd->extent;
	struct blitd_text style = text_options(options);
	if ((text && strlen(text) > BLITD_MAX_STRING) || strlen(style.font) > BLITD_MAX_STRING)
		return fail_call(blitd,
			&(struct blitd_failure){BLITD_ERROR_LIMIT, 0, "measure", "text",
				"the text or the font's name is too long; give at most 64 KiB"});

	/* The daemon refuses a size of 0, and says what the range is. */
	double scaled = style.font_size * (1 << NUMBER_BITS) + 0.5;
	int32_t size = scaled > 0 && scaled < INT32_MAX ? (int32_t)scaled : 0;
	struct query query = {
		.serial = next_serial(blitd), .last = WIRE_EVENT_MEASURED, .take = take_extent};
	return query_run(blitd, &query, WIRE_REQUEST_MEASURE,
		&(struct request_measure){query.serial, text, style.font, size, style.width, style.lines});
}
