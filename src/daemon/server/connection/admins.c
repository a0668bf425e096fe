#include "daemon/server/connection/admins.h"

#include <grp.h>
#include <stdlib.h>
#include <unistd.h>

#include "protocol/messages.h"

void admins_init(struct admins *admins, const char *group_name)
{
	const struct group *group = getgrnam(group_name);
	*admins = (struct admins){group_name, group != NULL, group ? group->gr_gid : 0};
}

static bool has_supplementary_group(int connection, gid_t wanted)
{
	/* Given no room, the kernel says how much it needs. */
	socklen_t size = 0;
	getsockopt(connection, SOL_SOCKET, SO_PEERGROUPS, NULL, &size);
	gid_t *groups = size ? malloc(size) : NULL;
	bool found = false;
	if (groups && getsockopt(connection, SOL_SOCKET, SO_PEERGROUPS, groups, &size) == 0)
		for (size_t i = 0; i < size / sizeof(*groups); i++)
			found |= groups[i] == wanted;
	free(groups);
	return found;
}

bool admins_include(const struct admins *admins, int connection, const struct ucred *peer)
{
	if (peer->uid == 0 || peer->uid == geteuid())
		return true;
	return admins->has_group &&
		(peer->gid == admins->group || has_supplementary_group(connection, admins->group));
}

bool admins_refuse(const struct admins *admins, struct fault *fault)
{
	if (admins->has_group)
		return FAIL(fault, BLITD_ERROR_PERMISSION, NULL,
			"no permission for %s; join the group %s and log in again, or run it as root",
			fault->request, admins->group_name);
	return FAIL(fault, BLITD_ERROR_PERMISSION, NULL,
		"no permission for %s; run it as root, or create and join the group %s and restart blitd",
		fault->request, admins->group_name);
}
