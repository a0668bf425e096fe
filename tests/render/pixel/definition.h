/* The rules of docs/reference/formats.md, a bit and a channel at a time. */
#pragma once

#include <limits.h>

#include "picture.h"

static inline int channel(uint32_t color, int index)
{
	return (int)(color >> 8 * index & 0xff);
}

static inline int product(int a, int b)
{
	return (a * b + 127) / 255;
}

static inline uint32_t mask_of(const struct wire_format *format, int index)
{
	return (const uint32_t[]){format->blue, format->green, format->red, format->alpha}[index];
}

/* The bits of `value`, repeated for as long as they are needed. */
static inline uint32_t resized(uint32_t value, int from_bits, int to_bits)
{
	uint32_t result = 0;
	for (int i = 0; i < to_bits; i++)
		result = result << 1 | (value >> (from_bits - 1 - i % from_bits) & 1);
	return result;
}

static inline uint32_t defined_color(const struct image *image, uint32_t pixel)
{
	if (format_indexed(image->format))
		return image->palette->colors[pixel];
	if (image->format == FORMAT(A8))
		return pixel * 0x01010101;

	uint32_t color = 0;
	for (int i = 0; i < 4; i++) {
		uint32_t mask = mask_of(image->format, i), value = 255;
		if (mask)
			value = resized((pixel & mask) >> __builtin_ctz(mask), __builtin_popcount(mask), 8);
		color |= value << 8 * i;
	}
	return color;
}

static inline uint32_t defined_nearest(
	const uint32_t *colors, uint32_t count, uint32_t color, int channels)
{
	uint32_t best = 0;
	int least = INT_MAX;
	for (uint32_t entry = 0; entry < count; entry++) {
		int distance = 0;
		for (int i = 0; i < channels; i++) {
			int gap = channel(colors[entry], i) - channel(color, i);
			distance += gap * gap;
		}
		if (distance < least) {
			least = distance;
			best = entry;
		}
	}
	return best;
}

/* With ones for padding. */
static inline uint32_t defined_pixel(const struct image *image, uint32_t color)
{
	if (format_indexed(image->format))
		return defined_nearest(
			image->palette->colors, UINT64_C(1) << image->format->bits, color, 4);

	uint32_t pixel = UINT32_MAX;
	for (int i = 0; i < 4; i++) {
		uint32_t mask = mask_of(image->format, i);
		if (mask) {
			uint32_t value = resized((uint32_t)channel(color, i), 8, __builtin_popcount(mask));
			pixel = (pixel & ~mask) | value << __builtin_ctz(mask);
		}
	}
	return pixel;
}

static inline uint32_t defined_scale(uint32_t color, int factor)
{
	uint32_t result = 0;
	for (int i = 0; i < 4; i++)
		result |= (uint32_t)product(channel(color, i), factor) << 8 * i;
	return result;
}

static inline uint32_t defined_blend(uint32_t color, uint32_t under, uint8_t blend, int coverage)
{
	uint32_t result = 0;
	color = defined_scale(color, coverage);
	for (int i = 0; i < 4; i++) {
		int s = channel(color, i), u = channel(under, i);
		int over = s + product(u, 255 - channel(color, 3));
		const int values[] = {
			[BLITD_BLEND_OVER] = over,
			[BLITD_BLEND_COPY] = s + product(u, 255 - coverage),
			[BLITD_BLEND_ADD] = s + u,
			[BLITD_BLEND_SUBTRACT] = i == 3 ? u : u - s,
			[BLITD_BLEND_MULTIPLY] = over - s + product(s, 255 - channel(under, 3)) + product(s, u),
		};
		result |= (uint32_t)CLAMP(values[blend], 0, 255) << 8 * i;
	}
	return result;
}

static inline void put_pixel(const struct image *image, int32_t x, int32_t y, uint32_t pixel)
{
	uint32_t bits = image->format->bits;
	uint8_t *at = image_at(image, x, y);
	if (bits >= 8) {
		memcpy(at, &pixel, bits / 8);
		return;
	}
	for (uint32_t i = 0; i < bits; i++) {
		uint8_t bit = 0x80 >> ((uint32_t)x * bits + i) % 8;
		*at = pixel >> (bits - 1 - i) & 1 ? *at | bit : *at & ~bit;
	}
}

/* As fbdev describes them: fields in any order, with padding between. */
static inline const struct wire_format *random_masks(struct random *random)
{
	static struct wire_format formats[2];
	static size_t next;
	struct wire_format *format = &formats[next++ % LENGTH(formats)];
	int32_t bits = 8 * random_between(random, 1, 4), count = random_between(random, 3, 4), used = 0;
	*format = (struct wire_format){.name = "masks", .bits = (uint32_t)bits};

	uint32_t *fields[] = {&format->red, &format->green, &format->blue, &format->alpha};
	for (int32_t left = count; left > 0; left--) {
		int32_t room = bits - used - (left - 1), pick = random_between(random, 0, left - 1);
		int32_t size = random_between(random, 1, MIN(room, 10));
		used += size < room ? random_between(random, 0, 1) : 0;
		*fields[pick] = ((1U << size) - 1) << used;
		fields[pick] = fields[left - 1];
		used += size;
	}
	return format;
}
