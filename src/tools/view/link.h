/* A connection whose socket wakes SDL's event loop, which can wait for nothing else. */
#pragma once

#include <SDL.h>
#include <blitd.h>

struct link {
	struct blitd *blitd; /* NULL while it is closed */
	SDL_Thread *sentry;
	SDL_sem *orders;
	SDL_atomic_t on_guard, closing;
};

/* As blitd_connect(), errno included. The link must not move until it is closed. */
bool link_open(struct link *link, const char *path, char *error, size_t error_size);
/* Tolerates one that is closed. */
void link_close(struct link *link);

/* Sees that an SDL_USEREVENT comes once there is something to read. Call it before each wait. */
void link_guard(struct link *link);
