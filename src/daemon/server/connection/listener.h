/* The listening socket, and the lock that says which daemon owns its path. */
#pragma once

#include <stdbool.h>
#include <sys/un.h>

struct listener {
	int fd;
	int lock_fd; /* -1 if the socket is adopted */
	struct sockaddr_un address;
	char lock_path[sizeof(struct sockaddr_un) + sizeof(".lock")];
};

/* On failure each logs one line with the cause and the fix. */
bool listener_init(struct listener *listener, const char *path);
/* Takes over a socket whose path stays with the service manager. */
bool listener_adopt(struct listener *listener, int fd);
void listener_finish(struct listener *listener);
