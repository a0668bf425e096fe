#include "daemon/state/files/instant.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/fixed.h"
#include "util/loop.h"

#define BOOT_ID "/proc/sys/kernel/random/boot_id"
#define HARDWARE_CLOCK "/sys/class/rtc/rtc0/since_epoch"
/* In seconds: the hardware clock counts whole ones, and drifts. */
#define MOST_DISAGREEMENT 30

/* Leaves `text` as it is if the file cannot be read. */
static bool read_text(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool good = fd >= 0 && read(fd, text, size) > 0;
	if (fd >= 0)
		close(fd);
	return good;
}

struct instant instant_now(int64_t scene_time)
{
	struct instant now = {
		scene_time, loop_read_clock(CLOCK_BOOTTIME), loop_read_clock(CLOCK_REALTIME)};
	read_text(BOOT_ID, now.boot_id, sizeof(now.boot_id));
	return now;
}

/*
 * A board with no clock starts from the date that it last wrote down, which looks plausible. One
 * whose clock has no battery has its date moved there as well, and then the two disagree.
 */
void instant_check_date(struct instant *now)
{
	char text[24] = "";
	int64_t date = now->real / SECOND;
	bool has_clock = read_text(HARDWARE_CLOCK, text, sizeof(text) - 1);
	long long seconds = strtoll(text, NULL, 10);
	now->date_is_known =
		has_clock && seconds >= date - MOST_DISAGREEMENT && seconds <= date + MOST_DISAGREEMENT;
}

bool instant_same_boot(const struct instant *then, const struct instant *now)
{
	return then->boot_id[0] && memcmp(then->boot_id, now->boot_id, sizeof(now->boot_id)) == 0 &&
		then->boot >= 0 && then->boot <= now->boot;
}

bool instant_downtime(const struct instant *then, const struct instant *now, int64_t *time)
{
	*time = 0;
	if (instant_same_boot(then, now))
		*time = now->boot - then->boot;
	else if (then->date_is_known && now->date_is_known && then->real >= 0 &&
		then->real <= now->real)
		*time = now->real - then->real;
	else
		return false;
	return true;
}
