/*
 * Screen surfaces follow their output: a lock that finds one out of date puts a new surface behind
 * the same handle. The old id is held until that transaction is known to have been accepted.
 */
#include <stdlib.h>
#include <string.h>

#include "client.h"

struct screen {
	struct blitd_surface *surface;
	struct screen *next;
	uint32_t reshapes; /* the connection's, when it last fitted */
	struct blitd_surface *other; /* during a renewal, a handle for the id that is not in use */
	uint32_t serial; /* of the renewal's commit; 0 until then */
	bool undone;
	char output[];
};

void screen_attach(struct blitd_surface *surface, const char *output)
{
	struct blitd *blitd = surface->object.blitd;
	output = output ? output : "";
	size_t size = strlen(output) + 1;
	struct screen *screen = calloc(1, sizeof(*screen) + size);
	if (!screen) {
		fail_transaction(blitd, BLITD_ERROR_MEMORY, "create_screen", "",
			"this program ran out of memory; free some");
		return;
	}
	*screen = (struct screen){surface, blitd->screens, .reshapes = blitd->reshapes};
	memcpy(screen->output, output, size);
	blitd->screens = surface->screen = screen;
}

void screen_detach(struct blitd_surface *surface)
{
	struct screen *screen = surface->screen, **link = &surface->object.blitd->screens;
	if (!screen)
		return;
	while (*link != screen)
		link = &(*link)->next;
	*link = screen->next;
	blitd_surface_release(screen->other);
	free(screen);
	surface->screen = NULL;
}

static void swap_ids(struct blitd_surface *a, struct blitd_surface *b)
{
	struct blitd_object **by_id = a->object.blitd->handles.by_id;
	uint32_t id = a->object.id;
	a->object.id = a->canvas.id = b->object.id;
	b->object.id = b->canvas.id = id;
	by_id[a->object.id] = &a->object;
	by_id[b->object.id] = &b->object;
}

static bool fits(const struct screen *screen, const struct blitd_pixels *pixels)
{
	const struct blitd_output *output = screen->surface->object.blitd->first_output;
	while (output && *screen->output && !wire_same_name(output->name, screen->output))
		output = output->next;
	return !output ||
		(pixels->width == output->width && pixels->height == output->height &&
			pixels->pitch == output->pitch && pixels->format == output->format);
}

bool screen_renew(struct screen *screen, const struct blitd_pixels *pixels)
{
	struct blitd_surface *surface = screen->surface;
	struct blitd *blitd = surface->object.blitd;
	/* The lock has been answered, so a refusal of the last renewal would have come by now. */
	blitd_surface_release(screen->other);
	screen->other = NULL;
	bool stale = (screen->undone || screen->reshapes != blitd->reshapes) && !fits(screen, pixels);
	screen->reshapes = blitd->reshapes;
	screen->undone = false;
	screen->serial = 0;
	if (!stale)
		return false;

	blitd_unlock(surface, &(struct blitd_rect){0}, 0, BLITD_UNLOCK_LAST);
	screen->other = handle_replace_screen(surface, screen->output);
	if (screen->other)
		swap_ids(surface, screen->other);
	return true;
}

void screens_commit(struct blitd *blitd, uint32_t serial)
{
	for (struct screen *screen = blitd->screens; screen; screen = screen->next)
		if (screen->other && !screen->serial)
			screen->serial = serial;
}

void screens_undo(struct blitd *blitd, uint32_t serial)
{
	for (struct screen *screen = blitd->screens; screen; screen = screen->next) {
		if (screen->other && !screen->undone && screen->serial == serial) {
			swap_ids(screen->surface, screen->other);
			screen->undone = true;
		}
	}
}
