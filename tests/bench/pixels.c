/* Whole-screen operations. */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "raster/blit.h"

/* Its bytes are alike, so that memset() can make the same picture. */
#define GREY 0xff606060

static void fill_blitd(void *screen)
{
	struct canvas canvas = canvas_of(screen);
	raster_fill(&canvas, canvas.clip, &(struct paint){.color = GREY});
}

static void fill_pixman(void *state)
{
	const struct image *screen = state;
	pixman_fill((uint32_t *)screen->data, (int)screen->pitch / 4, 32, 0, 0, screen->width,
		screen->height, GREY);
}

static void fill_memset(void *state)
{
	const struct image *screen = state;
	memset(screen->data, GREY & 0xff, image_size(screen));
}

struct layers {
	const struct image *screen;
	struct image veil;
	pixman_image_t *pixman_screen, *pixman_veil;
};

static void *layers_create(const void *parameters, const struct image *screen)
{
	struct layers *layers = allocate(sizeof(*layers));
	layers->screen = screen;
	layers->veil = image_allocate(screen->width, screen->height, FORMAT(ARGB8888));
	art_backdrop(screen);
	art_veil(&layers->veil);
	layers->pixman_screen = as_pixman(screen);
	layers->pixman_veil = as_pixman(&layers->veil);
	return layers;
}

static void layers_destroy(void *state)
{
	struct layers *layers = state;
	pixman_image_unref(layers->pixman_screen);
	pixman_image_unref(layers->pixman_veil);
	free(layers->veil.data);
	free(layers);
}

static void over_blitd(void *state)
{
	const struct layers *layers = state;
	struct canvas canvas = canvas_of(layers->screen);
	raster_blit(
		&canvas, &(struct blit){.source = &layers->veil, .crop = canvas.clip, .opacity = 255});
}

static void over_pixman(void *state)
{
	const struct layers *layers = state;
	pixman_image_composite32(PIXMAN_OP_OVER, layers->pixman_veil, NULL, layers->pixman_screen, 0, 0,
		0, 0, 0, 0, SCREEN_WIDTH, SCREEN_HEIGHT);
}

const struct workload pixel_workloads[] = {
	{"full fill", NULL, 20,
		{
			&(const struct contender){.name = "blitd", .run = fill_blitd},
			&(const struct contender){.name = "pixman", .run = fill_pixman},
			&(const struct contender){.name = "memset", .run = fill_memset},
		}},
	{"full-screen over", NULL, 5,
		{
			&(const struct contender){"blitd", layers_create, over_blitd, layers_destroy},
			&(const struct contender){"pixman", layers_create, over_pixman, layers_destroy},
		}},
	{0},
};
