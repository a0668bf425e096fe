/* Connecting, failing to, and losing the daemon. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"

static void expect_failure(const char *path, int cause, const char *words)
{
	char error[BLITD_ERROR_SIZE];
	assert_null(blitd_connect(path, error, sizeof(error)));
	assert_int_equal(errno, cause);
	expect_text(error, words);
	assert_null(strchr(error, '\n'));
}

static void no_daemon_names_the_socket_from_the_environment(void **state)
{
	const struct fixture *fixture = *state;
	expect_failure(NULL, ENOENT, fixture->socket);
	expect_failure(NULL, ENOENT, "start blitd");
}

static void a_stale_socket_is_told_from_another_file(void **state)
{
	const struct fixture *fixture = *state;
	close(fixture_listen(fixture));
	expect_failure(fixture->socket, ECONNREFUSED, "stale");
	unlink(fixture->socket);
	close(creat(fixture->socket, 0600));
	expect_failure(fixture->socket, ECONNREFUSED, "not a socket");
}

static void a_missing_permission_says_to_join_the_group(void **state)
{
	const struct fixture *fixture = *state;
	close(fixture_listen(fixture));
	chmod(fixture->folder, 0755);
	chmod(fixture->socket, 0060);
	/* Nobody is told to join root's own group. */
	if (getegid() == 0)
		assert_int_equal(chown(fixture->socket, (uid_t)-1, 1), 0);
	/* Root passes any file mode, so it asks as nobody. For other users this changes nothing. */
	int user = setfsuid(65534);
	char error[BLITD_ERROR_SIZE];
	struct blitd *blitd = blitd_connect(fixture->socket, error, sizeof(error));
	setfsuid(user);
	assert_null(blitd);
	expect_text(error, "join the group");
}

static void a_long_path_still_leaves_room_for_the_fix(void **state)
{
	const struct fixture *fixture = *state;
	char path[2000];
	snprintf(path, sizeof(path), "%s/%01900d", fixture->folder, 0);
	expect_failure(path, ENAMETOOLONG, "at most 107 bytes");
}

static void the_outputs_are_known_on_connecting(void **state)
{
	struct blitd *blitd = ((struct fixture *)*state)->blitd;
	const struct blitd_output *output = blitd_outputs(blitd);
	assert_string_equal(output->backend, "headless");
	assert_int_equal(output->width, WIDTH);
	assert_int_equal(output->height, HEIGHT);
	assert_int_equal(output->pitch, PITCH);

	const struct blitd_status *status;
	assert_int_equal(blitd_status(blitd, &status), BLITD_OK);
	assert_int_equal(status->clients, 1);
	assert_ptr_equal(blitd_outputs(blitd), output);
	assert_null(output->next);
	assert_null(blitd_next_event(blitd, 1));
}

static void a_lost_daemon_is_no_refusal(void **state)
{
	struct fixture *fixture = *state;
	struct blitd *blitd = fixture->blitd;
	struct blitd_surface *screen = blitd_screen(blitd, NULL, NULL, NULL);
	fixture_kill_daemon(fixture);

	for (int i = 0; i < 10000; i++)
		blitd_draw_pixel(blitd_surface_canvas(screen), BLITD_PAINT(0xffffffff), 0, 0);
	assert_int_equal(blitd_show(blitd), BLITD_DISCONNECTED);
	expect_text(blitd_last_failure(blitd)->message, "closed the connection");
	assert_int_equal(blitd_lock(screen, &(struct blitd_pixels){0}), BLITD_DISCONNECTED);
	assert_int_equal(poll(&(struct pollfd){.fd = blitd_fd(blitd), .events = POLLIN}, 1, 0), 1);
	for (int i = 0; i < 2; i++)
		assert_int_equal(blitd_next_event(blitd, -1)->type, BLITD_EVENT_DISCONNECTED);
}

static int count_descriptors_and_shared_memory(void)
{
	int count = 0;
	DIR *descriptors = opendir("/proc/self/fd");
	while (readdir(descriptors))
		count++;
	closedir(descriptors);
	FILE *maps = fopen("/proc/self/maps", "r");
	for (char line[512]; fgets(line, sizeof(line), maps);)
		count += strstr(line, "memfd:") != NULL;
	fclose(maps);
	return count;
}

static void disconnecting_frees_descriptors_and_mappings(void **state)
{
	int before = count_descriptors_and_shared_memory();
	struct blitd *blitd = blitd_connect(NULL, NULL, 0);
	struct blitd_pixels pixels;
	assert_int_equal(blitd_lock(blitd_screen(blitd, NULL, NULL, NULL), &pixels), BLITD_OK);
	screenshot(blitd);
	assert_int_equal(count_descriptors_and_shared_memory(), before + 3);
	blitd_disconnect(blitd);
	assert_int_equal(count_descriptors_and_shared_memory(), before);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_FOLDER(no_daemon_names_the_socket_from_the_environment),
		WITH_FOLDER(a_stale_socket_is_told_from_another_file),
		WITH_FOLDER(a_missing_permission_says_to_join_the_group),
		WITH_FOLDER(a_long_path_still_leaves_room_for_the_fix),
		WITH_DAEMON(the_outputs_are_known_on_connecting),
		WITH_DAEMON(a_lost_daemon_is_no_refusal),
		WITH_DAEMON(disconnecting_frees_descriptors_and_mappings),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
