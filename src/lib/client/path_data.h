/* SVG's path data, turned into the steps of a `path` primitive. */
#pragma once

#include <blitd.h>

typedef void path_sink(void *data, enum blitd_step step, double x, double y);

struct path_mistake {
	size_t at; /* bytes from the start */
	const char *wanted; /* there, as in "a number" */
};

/* Gives `sink` each step, as far as the text is good. */
bool path_data_read(const char *text, path_sink *sink, void *data, struct path_mistake *mistake);
