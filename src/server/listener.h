/* The listening socket, and the lock that says which daemon owns its path. */
#pragma once

#include <stdbool.h>
#include <sys/un.h>

struct listener {
	int fd, lock_fd;
	struct sockaddr_un address;
	char lock_path[sizeof(struct sockaddr_un) + sizeof(".lock")];
};

/* On failure logs one line with the cause and the fix. */
bool listener_init(struct listener *listener, const char *path);
void listener_finish(struct listener *listener);
