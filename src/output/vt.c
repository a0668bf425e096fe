#include "output/vt.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "util/log.h"

struct vt {
	int fd;
};

static int open_in_graphics_mode(const char *path)
{
	int fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
	if (fd >= 0 && ioctl(fd, KDSETMODE, KD_GRAPHICS) == 0)
		return fd;
	log_debug("no graphics mode on %s: %s", path, strerror(errno));
	if (fd >= 0)
		close(fd);
	return -1;
}

struct vt *vt_create(void)
{
	struct vt *vt = malloc(sizeof(*vt));
	if (!vt)
		return NULL;
	vt->fd = open_in_graphics_mode("/dev/tty");
	if (vt->fd < 0)
		vt->fd = open_in_graphics_mode("/dev/tty0");
	if (vt->fd < 0) {
		free(vt);
		return NULL;
	}
	return vt;
}

void vt_destroy(struct vt *vt)
{
	if (!vt)
		return;
	/* Not the mode found at the start: a killed blitd leaves graphics mode behind. */
	if (ioctl(vt->fd, KDSETMODE, KD_TEXT) < 0)
		log_warning("cannot bring back the text console: %s; start and stop blitd once more",
			strerror(errno));
	close(vt->fd);
	free(vt);
}
