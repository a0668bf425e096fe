/* The desktop window. Calls that return false leave the cause in SDL_GetError(). */
#pragma once

#include <SDL.h>
#include <blitd.h>

/* All zeros but `zoom` until the first picture. */
struct window {
	double zoom; /* 0 is 1, or less if the desktop is too small for that */
	SDL_Window *frame;
	SDL_Renderer *renderer;
	SDL_Texture *texture;
	int width, height; /* of the picture */
	bool stale;
};

/* Copies what changed. A picture of a new size opens the window, or resizes it. */
bool window_update(struct window *window, const struct blitd_damage *damage);

/* If it is stale, shows the picture, and waits for the desktop's refresh. */
void window_present(struct window *window);

/* The place in the picture of a point of the window. It may be outside. */
SDL_FPoint window_locate(const struct window *window, int x, int y);

void window_set_title(struct window *window, const char *title);
void window_finish(struct window *window);
