/* How people write gradients, so that a box's properties and a primitive's keys agree. */
#pragma once

#include "protocol/messages.h"

/* Bytes in a length or a stop, with its NUL. */
#define SPELLING_WORD 64

struct spelled_stops {
	size_t count;
	double places[BLITD_MAX_STOPS]; /* from 0 to 1, never falling */
	uint32_t colors[BLITD_MAX_STOPS];
};

struct spelling_mistake {
	enum {
		MISTAKE_FORM,
		MISTAKE_RANGE,
		MISTAKE_COLOR
	} kind;
	char color[SPELLING_WORD]; /* what was no colour */
	char message[3 * SPELLING_WORD];
};

/*
 * Reads `red,30%:#0f0,blue`. As in CSS, the first stop is by default at 0, the last at 100%, and
 * others lie evenly between their neighbours.
 */
bool spelling_read_stops(
	const char *text, struct spelled_stops *stops, struct spelling_mistake *mistake);

/* Reads exactly `count` lengths with commas between them, each into the two words of its type. */
bool spelling_read_lengths(const char *text, size_t count, int32_t lengths[][2]);
