#include "daemon/main/systemd_store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "util/fixed.h"
#include "util/log.h"

#define NAME_PREFIX "card-"
/* A card that this blitd has not drawn on by then is gone, or no longer chosen. */
#define INHERITED_LIFETIME (60 * SECOND)

static dev_t device_of(int fd)
{
	struct stat node;
	return fstat(fd, &node) == 0 ? node.st_rdev : 0;
}

static void keep(struct systemd_store *store, int fd, dev_t device)
{
	for (size_t i = 0; i < store->count; i++)
		if (store->cards[i].device == device && !store->cards[i].inherited)
			return;
	char message[64];
	snprintf(message, sizeof(message), "FDSTORE=1\nFDPOLL=0\nFDNAME=" NAME_PREFIX "%u",
		store->next_serial);
	if (store->count < SYSTEMD_STORE_MAX && sd_pid_notify_with_fds(0, false, message, &fd, 1) > 0)
		store->cards[store->count++] = (struct stored_card){device, store->next_serial++, false};
	else
		log_warning("systemd does not take the card, so a restart will blink; see its log");
}

/* Moves the last one into the gap, so callers count down. */
static void drop(struct systemd_store *store, size_t index)
{
	sd_notifyf(false, "FDSTOREREMOVE=1\nFDNAME=" NAME_PREFIX "%u", store->cards[index].serial);
	store->cards[index] = store->cards[--store->count];
}

static void notify(struct fd_store *fd_store, int fd, enum fd_store_event event)
{
	struct systemd_store *store = CONTAINER_OF(fd_store, struct systemd_store, fd_store);
	dev_t device = device_of(fd);
	if (event == FD_STORE_SHOWING) {
		keep(store, fd, device);
		return;
	}
	for (size_t i = store->count; i-- > 0;)
		if (store->cards[i].device == device &&
			(store->cards[i].inherited || event == FD_STORE_CLOSING))
			drop(store, i);
}

static bool has_inherited(const struct fd_store *fd_store, int fd)
{
	const struct systemd_store *store =
		CONTAINER_OF(fd_store, const struct systemd_store, fd_store);
	for (size_t i = 0; i < store->count; i++)
		if (store->cards[i].inherited && store->cards[i].device == device_of(fd))
			return true;
	return false;
}

static void expired(struct loop_timer *timer)
{
	struct systemd_store *store = CONTAINER_OF(timer, struct systemd_store, expiry);
	for (size_t i = store->count; i-- > 0;)
		if (store->cards[i].inherited)
			drop(store, i);
}

void systemd_store_init(struct systemd_store *store)
{
	*store = (struct systemd_store){.fd_store = {notify, has_inherited}, .expiry.expired = expired};
}

void systemd_store_finish(struct systemd_store *store)
{
	loop_timer_stop(&store->expiry);
}

bool systemd_store_inherit(struct systemd_store *store, struct loop *loop, int fd, const char *name)
{
	if (strncmp(name, NAME_PREFIX, strlen(NAME_PREFIX)) != 0)
		return false;
	unsigned serial = (unsigned)strtoul(name + strlen(NAME_PREFIX), NULL, 10);
	store->next_serial = MAX(store->next_serial, serial + 1);
	if (store->count < SYSTEMD_STORE_MAX)
		store->cards[store->count++] = (struct stored_card){device_of(fd), serial, true};
	loop_timer_start(loop, &store->expiry, loop_now(loop) + INHERITED_LIFETIME);
	/* systemd's own copy is what keeps the picture. */
	close(fd);
	return true;
}
