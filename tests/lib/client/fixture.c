#include "fixture.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

int folder_setup(void **state)
{
	static struct fixture fixture;
	fixture = (struct fixture){.folder = "/tmp/blitd-test-XXXXXX"};
	assert_non_null(mkdtemp(fixture.folder));
	snprintf(fixture.socket, sizeof(fixture.socket), "%s/socket", fixture.folder);
	setenv("BLITD_SOCKET", fixture.socket, 1);
	*state = &fixture;
	return 0;
}

pid_t spawn(const char *variable, char *arguments[])
{
	arguments[0] = getenv(variable);
	pid_t process = fork();
	assert_true(process >= 0);
	if (process == 0) {
		/* A test that crashes leaves no daemon behind. */
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (arguments[0])
			execv(arguments[0], arguments);
		_exit(127);
	}
	return process;
}

static void spawn_daemon(struct fixture *fixture, char *format, char *clock)
{
	fixture->daemon = spawn("BLITD",
		(char *[]){NULL, "--backend", "headless", "--clock", clock, "--mode", "320x240", "--format",
			format, "--pitch", "1344", "--socket", fixture->socket, NULL});
}

void fixture_start_daemon(struct fixture *fixture)
{
	spawn_daemon(fixture, "XRGB8888", "manual");
}

static int start_daemon(void **state, char *format, char *clock)
{
	folder_setup(state);
	struct fixture *fixture = *state;
	spawn_daemon(fixture, format, clock);
	while (!(fixture->blitd = blitd_connect(fixture->socket, NULL, 0))) {
		assert_int_equal(waitpid(fixture->daemon, NULL, WNOHANG), 0);
		usleep(2000);
	}
	return 0;
}

int daemon_setup(void **state)
{
	return start_daemon(state, "XRGB8888", "manual");
}

int c8_daemon_setup(void **state)
{
	return start_daemon(state, "C8", "manual");
}

int running_daemon_setup(void **state)
{
	return start_daemon(state, "XRGB8888", "real");
}

void fixture_kill_daemon(struct fixture *fixture)
{
	kill(fixture->daemon, SIGKILL);
	waitpid(fixture->daemon, NULL, 0);
	fixture->daemon = 0;
}

static int remove_file(const char *path, const struct stat *file, int type, struct FTW *walk)
{
	return remove(path);
}

int fixture_teardown(void **state)
{
	struct fixture *fixture = *state;
	blitd_disconnect(fixture->blitd);
	if (fixture->daemon) {
		kill(fixture->daemon, SIGTERM);
		expect_exit_0(fixture->daemon);
	}
	return nftw(fixture->folder, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

int fixture_listen(const struct fixture *fixture)
{
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	memcpy(address.sun_path, fixture->socket, sizeof(fixture->socket));
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	assert_int_equal(bind(fd, (struct sockaddr *)&address, sizeof(address)), 0);
	assert_int_equal(listen(fd, 1), 0);
	return fd;
}

void expect_exit_0(pid_t process)
{
	int status = -1;
	waitpid(process, &status, 0);
	assert_int_equal(status, 0);
}

struct blitd_pixels screenshot(struct blitd *blitd)
{
	struct blitd_pixels pixels;
	if (blitd_screenshot(blitd, NULL, BLITD_SOURCE_PICTURE, &pixels) != BLITD_OK)
		fail_msg("%s", blitd_last_failure(blitd)->message);
	return pixels;
}

void show(struct blitd *blitd)
{
	if (blitd_show(blitd) != BLITD_OK)
		fail_msg("%s", blitd_last_failure(blitd)->message);
}

const struct blitd_failure *show_refused(struct blitd *blitd, enum blitd_error code)
{
	assert_int_equal(blitd_show(blitd), BLITD_REFUSED);
	assert_int_equal(blitd_last_failure(blitd)->code, code);
	return blitd_last_failure(blitd);
}

uint32_t rgb_at(const struct blitd_pixels *pixels, int x, int y)
{
	const char *row = (const char *)pixels->data + (size_t)y * pixels->pitch;
	return ((const uint32_t *)row)[x] & 0xffffff;
}

void expect_pixels(struct blitd *blitd, const struct probe *probes)
{
	show(blitd);
	struct blitd_pixels pixels = screenshot(blitd);
	for (const struct probe *at = probes; at->x >= 0; at++) {
		uint32_t rgb = rgb_at(&pixels, at->x, at->y);
		if (rgb != at->rgb)
			fail_msg("%d,%d is %06x, not %06x", at->x, at->y, rgb, at->rgb);
	}
}

void expect_text(const char *text, const char *part)
{
	if (!strstr(text, part))
		fail_msg("'%s' lacks '%s'", text, part);
}
