/* The kernels in plain C. */
#include "pixel/kernels.h"

#include <string.h>

#include "pixel/color.h"

/* Each of these defines a kernel by what it stores in a pixel, given `under` and `source`. */
#define FILL_KERNEL(name, type, result) \
	static void name(uint8_t *to, ptrdiff_t pitch, int32_t width, int32_t height, uint32_t source) \
	{ \
		for (ptrdiff_t y = 0; y < height; y++) { \
			for (int32_t x = 0; x < width; x++) { \
				__typeof__(type) *under = (type *)(to + y * pitch) + x; \
				*under = (type)(result); \
			} \
		} \
	}

#define BLIT_KERNEL(name, to_type, from_type, result, ...) \
	static void name(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch, \
		int32_t width, int32_t height, ##__VA_ARGS__) \
	{ \
		for (ptrdiff_t y = 0; y < height; y++) { \
			for (int32_t x = 0; x < width; x++) { \
				__typeof__(to_type) *under = (to_type *)(to + y * to_pitch) + x; \
				uint32_t source = ((const from_type *)(from + y * from_pitch))[x]; \
				*under = (to_type)(result); \
			} \
		} \
	}

#define FADE_KERNEL(name, result) BLIT_KERNEL(name, uint32_t, uint32_t, result, uint32_t opacity)

FILL_KERNEL(fill, uint32_t, source)
FILL_KERNEL(fill16, uint16_t, source)
FILL_KERNEL(fill_over, uint32_t, color_over(source, *under))
BLIT_KERNEL(over, uint32_t, uint32_t, color_over(source, *under))
FADE_KERNEL(copy_faded, color_scale(source, opacity))
FADE_KERNEL(over_faded, color_over(color_scale(source, opacity), *under))
BLIT_KERNEL(from_xrgb, uint32_t, uint32_t, source | COLOR_ALPHA)
BLIT_KERNEL(from_rgb565, uint32_t, uint16_t, color_from_rgb565(source))
BLIT_KERNEL(to_rgb565, uint16_t, uint32_t, color_to_rgb565(source))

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

#define PLAIN_KERNELS \
	{ \
		.fill = fill, .fill16 = fill16, .fill_over = fill_over, .copy = copy, .copy16 = copy16, \
		.over = over, .copy_faded = copy_faded, .over_faded = over_faded, .from_xrgb = from_xrgb, \
		.from_rgb565 = from_rgb565, .to_rgb565 = to_rgb565, .present = from_xrgb, \
	}

struct kernels kernels = PLAIN_KERNELS;

void kernels_use_c(struct kernels *table)
{
	*table = (struct kernels)PLAIN_KERNELS;
}
