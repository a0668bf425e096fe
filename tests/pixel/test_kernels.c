/*
 * Every vector kernel gives the bytes of plain C. This needs only libc, so that it can be built for
 * other processors. An argument names a level that must be there.
 */
#include "picture.h"
#include "pixel/kernels.h"
#include "pixel/simd.h"

#define MAX_WIDTH 100
#define MAX_HEIGHT 3
#define ALIGNMENTS 16
#define MARGIN 64
#define EXIT_SKIP 77

enum shape {
	FILL,
	WASH,
	BLIT,
	FADE,
	COVER,
	EXPAND,
	SEARCH,
	DITHER,
};

#define KERNEL(name, ...) \
	{ \
#name, offsetof(struct kernels, name), __VA_ARGS__ \
	}

static const struct kernel {
	const char *name;
	size_t offset;
	enum shape shape;
	int32_t to_bytes, from_bytes;
} all_kernels[] = {
	KERNEL(fill, FILL, 4, 4),
	KERNEL(fill16, FILL, 2, 2),
	KERNEL(fill_over, FILL, 4, 4),
	KERNEL(wash, WASH, 4, 4),
	KERNEL(copy, BLIT, 4, 4),
	KERNEL(copy16, BLIT, 2, 2),
	KERNEL(over, BLIT, 4, 4),
	KERNEL(copy_faded, FADE, 4, 4),
	KERNEL(over_faded, FADE, 4, 4),
	KERNEL(from_xrgb, BLIT, 4, 4),
	KERNEL(from_rgb565, BLIT, 4, 2),
	KERNEL(to_rgb565, BLIT, 2, 4),
	KERNEL(over_rgb565, BLIT, 2, 4),
	KERNEL(add, FADE, 4, 4),
	KERNEL(subtract, FADE, 4, 4),
	KERNEL(multiply, FADE, 4, 4),
	KERNEL(solid_over_covered, COVER, 4, 4),
	KERNEL(over_covered, COVER, 4, 4),
	KERNEL(mix_covered, COVER, 4, 4),
	KERNEL(copy_covered, COVER, 4, 4),
	KERNEL(swap, BLIT, 4, 4),
	KERNEL(swap_opaque, BLIT, 4, 4),
	KERNEL(from_a8, BLIT, 4, 1),
	KERNEL(from_rgb888, BLIT, 4, 3),
	KERNEL(to_rgb888, BLIT, 3, 4),
	KERNEL(from_bgr888, BLIT, 4, 3),
	KERNEL(to_bgr888, BLIT, 3, 4),
	KERNEL(from_bgr565, BLIT, 4, 2),
	KERNEL(to_bgr565, BLIT, 2, 4),
	KERNEL(from_xrgb1555, BLIT, 4, 2),
	KERNEL(to_xrgb1555, BLIT, 2, 4),
	KERNEL(expand, EXPAND, 4, 1),
	KERNEL(nearest, SEARCH, 4, 4),
	KERNEL(dither, DITHER, 4, 4),
	KERNEL(present, BLIT, 4, 4),
};

_Static_assert(LENGTH(all_kernels) * sizeof(blit_kernel *) == sizeof(struct kernels),
	"every kernel must be listed");

/* Rows in an arena, and the bytes around them that are scribbled on and compared. */
struct block {
	size_t first_row, start, size;
	ptrdiff_t pitch;
};

struct trial {
	const struct kernel *kernel;
	struct block to, from;
	int32_t width, height;
	uint32_t value;
	const uint8_t *coverage;
	struct dither dither;
};

static struct random rng;
static struct kernels plain;
static struct arena source, actual, expected, coverages;
static uint32_t palette[256];

/* `gap` pixels away from one of the guard pages. */
static struct block place(const struct trial *trial, int32_t bytes, int32_t gap, bool at_end)
{
	size_t row = (size_t)trial->width * bytes;
	size_t pitch = row + (size_t)random_between(&rng, 0, 3) * bytes;
	size_t last_row = pitch * (size_t)(trial->height - 1), margin = (size_t)gap * bytes;
	size_t top = at_end ? source.size - margin - row - last_row : margin;
	size_t size = margin + last_row + row + MARGIN;
	bool upwards = random_next(&rng) % 4 == 0;
	return (struct block){upwards ? top + last_row : top, at_end ? source.size - size : 0, size,
		upwards ? -(ptrdiff_t)pitch : (ptrdiff_t)pitch};
}

static void call(const struct kernels *table, const struct trial *trial, struct arena target)
{
	const void *entry = (const char *)table + trial->kernel->offset;
	uint8_t *to = target.data + trial->to.first_row;
	const uint8_t *from = source.data + trial->from.first_row;

	const uint32_t *colors = (const void *)from;

	switch (trial->kernel->shape) {
	case FILL:
		(*(fill_kernel *const *)entry)(
			to, trial->to.pitch, trial->width, trial->height, trial->value);
		break;
	case WASH:
		(*(wash_kernel *const *)entry)(
			to, trial->to.pitch, trial->width, trial->height, trial->value, colors[0]);
		break;
	case BLIT:
		(*(blit_kernel *const *)entry)(
			to, trial->to.pitch, from, trial->from.pitch, trial->width, trial->height);
		break;
	case FADE:
		(*(fade_kernel *const *)entry)(to, trial->to.pitch, from, trial->from.pitch, trial->width,
			trial->height, trial->value >> 24);
		break;
	case COVER:
		(*(cover_kernel *const *)entry)(to, colors, trial->coverage, trial->width);
		break;
	case EXPAND:
		(*(expand_kernel *const *)entry)(to, from, palette, trial->width);
		break;
	case SEARCH:
		*to = (uint8_t)(*(search_kernel *const *)entry)(
			colors, (uint32_t)MIN(trial->width, 256), trial->value);
		break;
	case DITHER:
		(*(dither_kernel *const *)entry)(to, colors, &trial->dither, trial->width);
		break;
	}
}

static const uint8_t *random_coverage(int32_t width, bool at_end)
{
	uint8_t *coverage = coverages.data + (at_end ? coverages.size - (size_t)width : 0);
	scribble(&rng, coverage, (size_t)width);
	return coverage;
}

static void random_dither(struct dither *dither)
{
	dither->red_bits = (uint32_t)random_between(&rng, 1, 8);
	dither->green_bits = (uint32_t)random_between(&rng, 1, 8);
	dither->blue_bits = (uint32_t)random_between(&rng, 1, 8);
	for (int i = 0; i < DITHER_PERIOD; i++)
		dither->noise[i] = dither->noise[i + DITHER_PERIOD] = random_next(&rng) & 0x30303;
}

static bool agrees(const struct kernel *kernel, int32_t width, int32_t gap, bool at_end)
{
	struct trial trial = {kernel, .width = width, .height = random_between(&rng, 1, MAX_HEIGHT)};
	trial.to = place(&trial, kernel->to_bytes, gap, at_end);
	int32_t source_gap = gap ? random_between(&rng, 0, ALIGNMENTS - 1) : 0;
	trial.from = place(&trial, kernel->from_bytes, source_gap, at_end);
	if (kernel->shape == COVER)
		trial.coverage = random_coverage(width, at_end);
	if (kernel->shape == DITHER)
		random_dither(&trial.dither);
	scribble(&rng, &trial.value, sizeof(trial.value));
	scribble(&rng, source.data + trial.from.start, trial.from.size);
	scribble(&rng, actual.data + trial.to.start, trial.to.size);
	memcpy(expected.data + trial.to.start, actual.data + trial.to.start, trial.to.size);

	call(&plain, &trial, expected);
	call(&kernels, &trial, actual);
	if (memcmp(expected.data + trial.to.start, actual.data + trial.to.start, trial.to.size) == 0)
		return true;
	printf("%s %s differs at %dx%d, %d pixels from the %s\n", simd_selected(), kernel->name, width,
		trial.height, gap, at_end ? "end" : "start");
	return false;
}

static bool agrees_everywhere(const struct kernel *kernel)
{
	for (int32_t width = 1; width <= MAX_WIDTH; width++) {
		for (int32_t gap = 0; gap < ALIGNMENTS; gap++) {
			if (!agrees(kernel, width, gap, false) || !agrees(kernel, width, gap, true))
				return false;
		}
	}
	for (int32_t gap = 0; gap < ALIGNMENTS; gap++) {
		if (!agrees(kernel, random_between(&rng, MAX_WIDTH, 4096), gap, gap % 2 == 0))
			return false;
	}
	return true;
}

/* Random pixels could miss a rounding error in a single product. */
static bool products_are_exact(void)
{
	uint32_t ramp[256], faded[256];
	for (uint32_t i = 0; i < 256; i++)
		ramp[i] = i * 0x01010101;
	for (uint32_t opacity = 0; opacity < 256; opacity++) {
		kernels.copy_faded((uint8_t *)faded, 0, (uint8_t *)ramp, 0, 256, 1, opacity);
		for (uint32_t i = 0; i < 256; i++) {
			if (faded[i] != (i * opacity + 127) / 255 * 0x01010101) {
				printf("%s rounds %u * %u wrongly\n", simd_selected(), i, opacity);
				return false;
			}
		}
	}
	return true;
}

int main(int argc, char **argv)
{
	if (argc > 1 && !simd_select(argv[1])) {
		printf("there is no level %s\n", argv[1]);
		return EXIT_FAILURE;
	}
	rng = random_seeded();
	kernels_use_c(&plain);
	source = arena_create(65536);
	actual = arena_create(source.size);
	expected = arena_create(source.size);
	coverages = arena_create(4096);
	for (size_t i = 0; i < LENGTH(palette); i++)
		palette[i] = random_next(&rng);

	for (size_t level = 1; simd_available(level); level++) {
		if (!simd_select(simd_available(level)) || !products_are_exact())
			return EXIT_FAILURE;
		if (memcmp(&kernels, &plain, sizeof(plain)) == 0) {
			printf("%s replaces no kernel\n", simd_selected());
			return EXIT_FAILURE;
		}
		for (size_t i = 0; i < LENGTH(all_kernels); i++) {
			if (!agrees_everywhere(&all_kernels[i]))
				return EXIT_FAILURE;
		}
		printf("%s equals plain C\n", simd_selected());
	}
	return simd_available(1) ? EXIT_SUCCESS : EXIT_SKIP;
}
