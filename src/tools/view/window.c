#include "window.h"

/* Of the desktop, what a window may take unasked. The rest is for its frame. */
#define DESKTOP_SHARE 0.9

static double first_zoom(const struct window *window)
{
	SDL_Rect desktop;
	if (window->zoom > 0)
		return window->zoom;
	if (SDL_GetDisplayUsableBounds(0, &desktop) < 0)
		return 1;
	double room = SDL_min((double)desktop.w / window->width, (double)desktop.h / window->height);
	return SDL_min(1, room * DESKTOP_SHARE);
}

static bool open_frame(struct window *window, int width, int height)
{
	window->frame = SDL_CreateWindow("blitd", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
		width, height, SDL_WINDOW_RESIZABLE);
	if (window->frame)
		window->renderer = SDL_CreateRenderer(window->frame, -1, SDL_RENDERER_PRESENTVSYNC);
	if (!window->renderer)
		return false;
	/* An arrow would hide the daemon's own. SDL_Quit() frees it. */
	SDL_SetCursor(SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_CROSSHAIR));
	return true;
}

static bool reshape(struct window *window, const struct blitd_pixels *pixels)
{
	window->width = pixels->width;
	window->height = pixels->height;
	double zoom = first_zoom(window);
	int width = SDL_max(1, (int)SDL_lround(pixels->width * zoom));
	int height = SDL_max(1, (int)SDL_lround(pixels->height * zoom));
	if (window->frame) {
		SDL_DestroyTexture(window->texture);
		SDL_SetWindowSize(window->frame, width, height);
	} else if (!open_frame(window, width, height)) {
		return false;
	}
	window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_XRGB8888,
		SDL_TEXTUREACCESS_STREAMING, pixels->width, pixels->height);
	return window->texture;
}

bool window_update(struct window *window, const struct blitd_damage *damage)
{
	const struct blitd_pixels *pixels = &damage->pixels;
	if ((pixels->width != window->width || pixels->height != window->height) &&
		!reshape(window, pixels))
		return false;
	for (const struct blitd_rect *rect = damage->rects; rect < damage->rects + damage->count;
		rect++) {
		const char *row = (const char *)pixels->data + (size_t)rect->y * pixels->pitch;
		SDL_Rect area = {rect->x, rect->y, rect->width, rect->height};
		if (SDL_UpdateTexture(
				window->texture, &area, row + rect->x * sizeof(uint32_t), (int)pixels->pitch) < 0)
			return false;
	}
	window->stale = true;
	return true;
}

/* Where the picture lies: as large as fits, in the middle. */
static SDL_Rect place(const struct window *window)
{
	int width, height;
	SDL_GetWindowSize(window->frame, &width, &height);
	double zoom = SDL_min((double)width / window->width, (double)height / window->height);
	SDL_Rect rect = {
		.w = SDL_max(1, (int)SDL_lround(window->width * zoom)),
		.h = SDL_max(1, (int)SDL_lround(window->height * zoom)),
	};
	rect.x = (width - rect.w) / 2;
	rect.y = (height - rect.h) / 2;
	return rect;
}

void window_present(struct window *window)
{
	if (!window->stale || !window->texture)
		return;
	window->stale = false;
	SDL_Rect rect = place(window);
	SDL_SetTextureScaleMode(
		window->texture, rect.w % window->width ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
	SDL_RenderClear(window->renderer);
	SDL_RenderCopy(window->renderer, window->texture, NULL, &rect);
	SDL_RenderPresent(window->renderer);
}

SDL_FPoint window_locate(const struct window *window, int x, int y)
{
	SDL_Rect rect = place(window);
	return (SDL_FPoint){(float)((double)(x - rect.x) * window->width / rect.w),
		(float)((double)(y - rect.y) * window->height / rect.h)};
}

void window_set_title(struct window *window, const char *title)
{
	if (window->frame && SDL_strcmp(SDL_GetWindowTitle(window->frame), title) != 0)
		SDL_SetWindowTitle(window->frame, title);
}

void window_finish(struct window *window)
{
	if (window->renderer)
		SDL_DestroyRenderer(window->renderer);
	if (window->frame)
		SDL_DestroyWindow(window->frame);
}
