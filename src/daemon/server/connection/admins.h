/* Who may make the requests that are for administrators: root, the daemon's user, and a group. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

#include "util/fault.h"

struct admins {
	const char *group_name;
	bool has_group;
	gid_t group;
};

/* Looks the group up once, since a name service may block. It need not exist. */
void admins_init(struct admins *admins, const char *group_name);

/* Judges a connection by the groups that its peer had when it connected. */
bool admins_include(const struct admins *admins, int connection, const struct ucred *peer);

/* Fails the fault's request, and says how to become one. */
bool admins_refuse(const struct admins *admins, struct fault *fault);
