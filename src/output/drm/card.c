#include "output/drm/card.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

#include "util/log.h"

#define OPEN_FLAGS (O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)

static void explain_permission(const char *path)
{
	struct stat node;
	const struct group *group = NULL;
	if (stat(path, &node) == 0 && node.st_gid != 0 && (node.st_mode & S_IWGRP))
		group = getgrgid(node.st_gid);
	if (group)
		log_error("no permission to open %s; join the group %s (sudo usermod -aG %s $USER) and "
				  "log in again",
			path, group->gr_name, group->gr_name);
	else
		log_error(
			"no permission to open %s; give this user access to it, or run blitd as root", path);
}

static enum drm_card_result explain_open(const char *path, int error, bool named)
{
	if (error == EACCES || error == EPERM)
		explain_permission(path);
	else if (!named && (error == ENOENT || error == ENODEV || error == ENXIO))
		return DRM_CARD_IGNORED;
	else
		log_error(
			"cannot open %s: %s; name one of /dev/dri/card* with --device", path, strerror(error));
	return DRM_CARD_REFUSED;
}

static bool can_display(int fd)
{
	uint64_t dumb_buffers = 0;
	return drmGetNodeTypeFromFd(fd) == DRM_NODE_PRIMARY && drmIsKMS(fd) &&
		drmGetCap(fd, DRM_CAP_DUMB_BUFFER, &dumb_buffers) == 0 && dumb_buffers;
}

static bool uploads_per_buffer(int fd)
{
	drmVersion *driver = drmGetVersion(fd);
	bool uploads =
		driver && (strcmp(driver->name, "virtio_gpu") == 0 || strcmp(driver->name, "vmwgfx") == 0);
	drmFreeVersion(driver);
	return uploads;
}

static enum drm_card_result open_card(struct drm_card *card, const char *path, bool named)
{
	card->fd = open(path, OPEN_FLAGS);
	if (card->fd < 0)
		return explain_open(path, errno, named);
	if (!can_display(card->fd)) {
		if (!named)
			return DRM_CARD_IGNORED;
		log_error("%s is not a card that can drive a display; name a /dev/dri/card* that can, "
				  "or leave out --device",
			path);
		return DRM_CARD_REFUSED;
	}
	/* Whoever opens a card that has no master becomes it. */
	if (!drmIsMaster(card->fd)) {
		log_error("%s is busy: another program (a desktop, Plymouth or another blitd) has the "
				  "display; stop it, or switch to a text console with Ctrl+Alt+F3",
			path);
		return DRM_CARD_REFUSED;
	}
	if (drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) != 0) {
		log_error(
			"the driver of %s has no atomic mode setting; name another card with --device", path);
		return DRM_CARD_REFUSED;
	}

	card->uploads_per_buffer = uploads_per_buffer(card->fd);
	card->buffer_fd = open(path, OPEN_FLAGS);
	if (card->buffer_fd < 0)
		return explain_open(path, errno, named);
	card->path = strdup(path);
	card->resources = drmModeGetResources(card->fd);
	card->planes = drmModeGetPlaneResources(card->fd);
	if (!card->path || !card->resources || !card->planes)
		return explain_open(path, errno, named);
	return DRM_CARD_OPEN;
}

enum drm_card_result drm_card_init(struct drm_card *card, const char *path, bool named)
{
	*card = (struct drm_card){.fd = -1, .buffer_fd = -1};
	list_init(&card->displays);
	enum drm_card_result result = open_card(card, path, named);
	if (result != DRM_CARD_OPEN)
		drm_card_finish(card);
	return result;
}

void drm_card_finish(struct drm_card *card)
{
	drmModeFreePlaneResources(card->planes);
	drmModeFreeResources(card->resources);
	free(card->path);
	if (card->buffer_fd >= 0)
		close(card->buffer_fd);
	if (card->fd >= 0)
		close(card->fd);
}
