#pragma once

#include <stdint.h>

#include "report.h"

#define INDEXED_MOST_COLORS 256

struct indexed_picture {
	int32_t width, height;
	uint32_t bits; /* Of each pixel in the file. */
	uint8_t *indices; /* A byte for each pixel, with no padding. */
	uint32_t palette[INDEXED_MOST_COLORS]; /* Black where the file has no entry. */
};

/*
 * Reads an indexed PNG that fits a surface, and whose indices fit `bits`; "-" is standard input.
 * Call indexed_finish() whatever the result.
 */
bool indexed_decode(
	struct indexed_picture *picture, const char *path, uint32_t bits, struct report *report);
void indexed_finish(struct indexed_picture *picture);
