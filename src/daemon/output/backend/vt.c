#include "daemon/output/backend/vt.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kd.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define OPEN_FLAGS (O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)

struct vt {
	int fd;
	unsigned number;
	bool own;
};

/* Takes the descriptor, which may be the -1 of a failure. */
static bool use_terminal(struct vt *vt, int fd)
{
	vt->fd = fd;
	if (vt->fd < 0)
		return false;
	unsigned device = 0;
	if (ioctl(vt->fd, TIOCGDEV, &device) == 0 && major(device) == TTY_MAJOR &&
		minor(device) <= MAX_NR_CONSOLES) {
		vt->number = minor(device);
		return true;
	}
	close(vt->fd);
	errno = ENOTTY;
	return false;
}

/* A hang-up, as when a login on it ends, spoils the descriptor but leaves the modes. */
static bool control(struct vt *vt, unsigned long request, uintptr_t argument)
{
	if (ioctl(vt->fd, request, argument) == 0)
		return true;
	if (errno != EIO)
		return false;
	char path[32];
	snprintf(path, sizeof(path), "/dev/tty%u", vt->number);
	int fd = open(path, OPEN_FLAGS);
	if (fd < 0)
		return false;
	close(vt->fd);
	vt->fd = fd;
	return ioctl(fd, request, argument) == 0;
}

struct vt *vt_create(void)
{
	struct vt *vt = malloc(sizeof(*vt));
	if (!vt)
		return NULL;
	bool given = use_terminal(vt, open("/dev/tty", OPEN_FLAGS)) ||
		use_terminal(vt, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
	vt->own = given && getsid(0) == getpid();
	if (given || use_terminal(vt, open("/dev/tty0", OPEN_FLAGS)))
		return vt;
	free(vt);
	return NULL;
}

void vt_destroy(struct vt *vt)
{
	if (vt)
		close(vt->fd);
	free(vt);
}

bool vt_take(struct vt *vt)
{
	struct vt_mode mode = {
		.mode = VT_PROCESS, .relsig = VT_LEAVE_SIGNAL, .acqsig = VT_ENTER_SIGNAL};
	return control(vt, VT_SETMODE, (uintptr_t)&mode) && control(vt, KDSKBMODE, K_OFF) &&
		control(vt, KDSETMODE, KD_GRAPHICS);
}

/* Not the modes found at the start, which may be those that a killed blitd left. */
bool vt_give_back(struct vt *vt)
{
	struct vt_mode mode = {.mode = VT_AUTO};
	return control(vt, KDSKBMODE, K_UNICODE) && control(vt, KDSETMODE, KD_TEXT) &&
		control(vt, VT_SETMODE, (uintptr_t)&mode);
}

void vt_answer(struct vt *vt, bool may_leave)
{
	control(vt, VT_RELDISP, may_leave);
}

bool vt_is_own(const struct vt *vt)
{
	return vt && vt->own;
}

bool vt_in_front(struct vt *vt)
{
	struct vt_stat state = {0};
	return !control(vt, VT_GETSTATE, (uintptr_t)&state) || state.v_active == vt->number;
}

void vt_switch(struct vt *vt, int number)
{
	control(vt, VT_ACTIVATE, number ? (unsigned)number : vt->number);
}

void vt_vacate(struct vt *vt)
{
	if (vt_is_own(vt) && vt_in_front(vt))
		vt_switch(vt, 1);
}
