/* The kernels in plain C. */
#include "pixel/kernels.h"

#include <string.h>

#include "pixel/color.h"

/* Each of these defines a kernel by what it stores in a pixel, given `under` and `source`. */
#define FILL_KERNEL(name, type, result, ...) \
	static void name(uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t source, \
		##__VA_ARGS__) \
	{ \
		for (ptrdiff_t y = 0; y < height; y++) { \
			for (int32_t x = 0; x < width; x++) { \
				__typeof__(type) *under = (type *)(to + y * pitch) + x; \
				*under = (type)(result); \
			} \
		} \
	}

#define BLIT_KERNEL(name, to_bytes, from_bytes, result, ...) \
	static void name(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch, \
		int32_t width, int32_t height, ##__VA_ARGS__) \
	{ \
		for (ptrdiff_t y = 0; y < height; y++) { \
			for (ptrdiff_t x = 0; x < width; x++) { \
				uint8_t *under = to + y * to_pitch + x * (to_bytes); \
				uint32_t source = \
					pixel_load(from + y * from_pitch + x * (from_bytes), from_bytes); \
				pixel_store(under, to_bytes, result); \
			} \
		} \
	}

#define FADE_KERNEL(name, blend) \
	BLIT_KERNEL( \
		name, 4, 4, blend(color_scale(source, opacity), pixel_load(under, 4)), uint32_t opacity)

#define COVER_KERNEL(name, result) \
	static void name(uint8_t *to, const uint32_t *colors, const uint8_t *coverage, int32_t width) \
	{ \
		uint32_t *under = (uint32_t *)to; \
		for (int32_t x = 0; x < width; x++) \
			under[x] = (result); \
	}

FILL_KERNEL(fill, uint32_t, source)
FILL_KERNEL(fill16, uint16_t, source)
FILL_KERNEL(fill_over, uint32_t, color_over(source, *under))
FILL_KERNEL(wash, uint32_t, color_add(color_product(source, *under), added), uint32_t added)
BLIT_KERNEL(over, 4, 4, color_over(source, pixel_load(under, 4)))
BLIT_KERNEL(
	over_rgb565, 2, 4, color_to_rgb565(color_over(source, color_from_rgb565(pixel_load(under, 2)))))
BLIT_KERNEL(copy_faded, 4, 4, color_scale(source, opacity), uint32_t opacity)
FADE_KERNEL(over_faded, color_over)
FADE_KERNEL(add, color_add)
FADE_KERNEL(subtract, color_subtract)
FADE_KERNEL(multiply, color_multiply)
COVER_KERNEL(solid_over_covered, color_over(color_scale(colors[0], coverage[x]), under[x]))
COVER_KERNEL(over_covered, color_over(color_scale(colors[x], coverage[x]), under[x]))
COVER_KERNEL(mix_covered, color_mix(colors[x], under[x], coverage[x]))
COVER_KERNEL(copy_covered, color_scale(colors[x], coverage[x]))
BLIT_KERNEL(from_xrgb, 4, 4, source | COLOR_ALPHA)
BLIT_KERNEL(swap, 4, 4, color_swap(source))
BLIT_KERNEL(swap_opaque, 4, 4, color_swap(source) | COLOR_ALPHA)
BLIT_KERNEL(from_a8, 4, 1, source * 0x01010101)
BLIT_KERNEL(from_rgb888, 4, 3, source | COLOR_ALPHA)
BLIT_KERNEL(to_rgb888, 3, 4, source)
BLIT_KERNEL(from_bgr888, 4, 3, color_swap(source) | COLOR_ALPHA)
BLIT_KERNEL(to_bgr888, 3, 4, color_swap(source))
BLIT_KERNEL(from_rgb565, 4, 2, color_from_rgb565(source))
BLIT_KERNEL(to_rgb565, 2, 4, color_to_rgb565(source))
BLIT_KERNEL(from_bgr565, 4, 2, color_swap(color_from_rgb565(source)))
BLIT_KERNEL(to_bgr565, 2, 4, color_to_rgb565(color_swap(source)))
BLIT_KERNEL(from_xrgb1555, 4, 2, color_from_xrgb1555(source))
BLIT_KERNEL(to_xrgb1555, 2, 4, color_to_xrgb1555(source))

static void copy16(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	for (ptrdiff_t y = 0; y < height; y++)
		memcpy(to + y * to_pitch, from + y * from_pitch, (size_t)width * 2);
}

static void copy(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	copy16(to, to_pitch, from, from_pitch, width * 2, height);
}

static void expand(uint8_t *to, const uint8_t *indices, const uint32_t *colors, int32_t width)
{
	for (int32_t x = 0; x < width; x++)
		((uint32_t *)to)[x] = colors[indices[x]];
}

static uint32_t nearest(const uint32_t *colors, uint32_t count, uint32_t color)
{
	return colors_nearest(colors, count, color);
}

static void dither(uint8_t *to, const uint32_t *colors, const struct dither *how, int32_t width)
{
	for (int32_t x = 0; x < width; x++)
		((uint32_t *)to)[x] = COLOR_ALPHA | DITHERED(colors[x], how->noise[x % DITHER_PERIOD], how);
}

#define PLAIN_KERNELS \
	{ \
		.fill = fill, .fill16 = fill16, .fill_over = fill_over, .wash = wash, .copy = copy, \
		.copy16 = copy16, .over = over, .over_rgb565 = over_rgb565, .copy_faded = copy_faded, \
		.over_faded = over_faded, .add = add, .subtract = subtract, .multiply = multiply, \
		.solid_over_covered = solid_over_covered, .over_covered = over_covered, \
		.mix_covered = mix_covered, .copy_covered = copy_covered, .from_xrgb = from_xrgb, \
		.swap = swap, .swap_opaque = swap_opaque, .from_a8 = from_a8, .from_rgb888 = from_rgb888, \
		.to_rgb888 = to_rgb888, .from_bgr888 = from_bgr888, .to_bgr888 = to_bgr888, \
		.from_rgb565 = from_rgb565, .to_rgb565 = to_rgb565, .from_bgr565 = from_bgr565, \
		.to_bgr565 = to_bgr565, .from_xrgb1555 = from_xrgb1555, .to_xrgb1555 = to_xrgb1555, \
		.present = from_xrgb, .expand = expand, .nearest = nearest, .dither = dither, \
	}

const struct kernels plain_kernels = PLAIN_KERNELS;
struct kernels kernels = PLAIN_KERNELS;

void kernels_use_c(struct kernels *table)
{
	*table = plain_kernels;
}
