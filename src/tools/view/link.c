#include "link.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>

/* Uses nothing of the connection but its descriptor, and never reads from that. */
static int stand_guard(void *data)
{
	struct link *link = data;
	while (SDL_SemWait(link->orders) == 0 && !SDL_AtomicGet(&link->closing)) {
		poll(&(struct pollfd){.fd = blitd_fd(link->blitd), .events = POLLIN}, 1, -1);
		SDL_AtomicSet(&link->on_guard, false);
		SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
	}
	return 0;
}

bool link_open(struct link *link, const char *path, char *error, size_t error_size)
{
	*link = (struct link){.blitd = blitd_connect(path, error, error_size)};
	if (!link->blitd)
		return false;
	link->orders = SDL_CreateSemaphore(0);
	if (link->orders)
		link->sentry = SDL_CreateThread(stand_guard, "sentry", link);
	if (link->sentry)
		return true;
	snprintf(error, error_size, "cannot start a thread: %s; stop another program and try again",
		SDL_GetError());
	link_close(link);
	errno = ENOMEM;
	return false;
}

void link_close(struct link *link)
{
	if (link->sentry) {
		SDL_AtomicSet(&link->closing, true);
		shutdown(blitd_fd(link->blitd), SHUT_RDWR);
		SDL_SemPost(link->orders);
		SDL_WaitThread(link->sentry, NULL);
	}
	if (link->orders)
		SDL_DestroySemaphore(link->orders);
	blitd_disconnect(link->blitd);
	*link = (struct link){0};
}

void link_guard(struct link *link)
{
	if (SDL_AtomicCAS(&link->on_guard, false, true))
		SDL_SemPost(link->orders);
}
