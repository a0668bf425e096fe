#include "daemon/server/requests/returners.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "daemon/server/requests/queries.h"
#include "util/fixed.h"

/* One that has yet to come back. */
struct absentee {
	struct list link; /* in server.absentees */
	struct server *server;
	uid_t uid;
	struct returner returner;
	struct loop_watch exit; /* a pidfd, or -1 */
};

static void note_change(const struct server *server, uid_t uid)
{
	if (server->context.watcher)
		server->context.watcher->returners_changed(server->context.watcher_data, uid);
}

static void unwatch(struct server *server, struct loop_watch *watch)
{
	if (watch->fd < 0)
		return;
	loop_remove(server->loop, watch);
	close(watch->fd);
	watch->fd = -1;
}

static void absentee_destroy(struct absentee *absentee)
{
	note_change(absentee->server, absentee->uid);
	unwatch(absentee->server, &absentee->exit);
	list_remove(&absentee->link);
	free(absentee);
}

static void absentee_exited(struct loop_watch *watch, uint32_t events)
{
	absentee_destroy(CONTAINER_OF(watch, struct absentee, exit));
}

void server_expect_returner(struct server *server, uid_t uid, const struct returner *returner)
{
	int fd = returner->pid ? (int)syscall(SYS_pidfd_open, returner->pid, 0) : -1;
	if (returner->pid && fd < 0 && errno == ESRCH)
		return;
	struct absentee *absentee = malloc(sizeof(*absentee));
	if (!absentee) {
		if (fd >= 0)
			close(fd);
		return;
	}
	*absentee = (struct absentee){
		.server = server, .uid = uid, .returner = *returner, .exit = {fd, absentee_exited}};
	list_append(&server->absentees, &absentee->link);
	if (fd >= 0 && !loop_add(server->loop, &absentee->exit, EPOLLIN))
		unwatch(server, &absentee->exit);
}

static bool add(struct buffer *out, struct returner returner, bool awaited)
{
	struct returner *place = buffer_add(out, sizeof(returner));
	if (!awaited)
		returner.flags &= ~(uint32_t)RETURNER_AWAITED;
	if (place)
		*place = returner;
	return place;
}

bool server_list_returners(const struct server *server, uid_t uid, bool awaited, struct buffer *out)
{
	bool good = true;
	list_for_each (struct client, client, &server->clients, link) {
		struct returner returner = {client->token, (uint32_t)client->pid, client->last_commit,
			RETURNER_AWAITED | (client->lasting ? RETURNER_LASTING : 0)};
		if (client->user->account.uid == uid && (client->returns || client->token))
			good &= add(out, returner, awaited && client->returns);
	}
	list_for_each (struct absentee, absentee, &server->absentees, link)
		if (absentee->uid == uid)
			good &= add(out, absentee->returner, awaited);
	return good;
}

static void take_place(struct client *client, struct absentee *absentee)
{
	client->awaited = absentee->returner.flags & RETURNER_AWAITED && !client->committed;
	client->lasting |= absentee->returner.flags & RETURNER_LASTING;
	client->has_returned = true;
	absentee_destroy(absentee);
}

bool answer_identify(struct client *client, const union request *request, struct fault *fault)
{
	uid_t uid = client->user->account.uid;
	struct event_resumed resumed = {0};
	client->token = request->identify.token;
	list_for_each (struct absentee, absentee, &client->server->absentees, link) {
		if (client->token && absentee->returner.token == client->token && absentee->uid == uid) {
			resumed.commit = client->last_commit = absentee->returner.commit;
			take_place(client, absentee);
			break;
		}
	}
	note_change(client->server, uid);
	client_send(client, WIRE_EVENT_RESUMED, &resumed);
	return true;
}

/* One without a token is known by its process. */
bool answer_returns(struct client *client, const union request *request, struct fault *fault)
{
	client->returns = request->returns.returns;
	client->awaited &= client->returns;
	list_for_each_safe (struct absentee, absentee, &client->server->absentees, link) {
		const struct returner *returner = &absentee->returner;
		if (client->returns && !client->has_returned && !returner->token &&
			(!returner->pid || returner->pid == (uint32_t)client->pid))
			take_place(client, absentee);
	}
	note_change(client->server, client->user->account.uid);
	return true;
}

void returner_leave(const struct client *client)
{
	if (client->returns || client->token)
		note_change(client->server, client->user->account.uid);
}

/* Only one whose exit can be seen is remembered any longer. */
static void end_hold(struct server *server)
{
	unwatch(server, &server->hold_timer);
	list_for_each_safe (struct absentee, absentee, &server->absentees, link) {
		note_change(server, absentee->uid);
		absentee->returner.flags &= ~(uint32_t)RETURNER_AWAITED;
		if (!absentee->returner.token || absentee->exit.fd < 0)
			absentee_destroy(absentee);
	}
}

static void hold_expired(struct loop_watch *watch, uint32_t events)
{
	end_hold(CONTAINER_OF(watch, struct server, hold_timer));
}

void server_begin_hold(struct server *server, int64_t time)
{
	if (list_empty(&server->absentees))
		return;
	struct loop_watch *timer = &server->hold_timer;
	*timer = (struct loop_watch){timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), hold_expired};
	struct itimerspec when = {.it_value = {time / SECOND, time % SECOND}};
	if (!time || timer->fd < 0 || timerfd_settime(timer->fd, 0, &when, NULL) < 0 ||
		!loop_add(server->loop, timer, EPOLLIN))
		end_hold(server);
}

bool server_holds(struct server *server)
{
	if (server->hold_timer.fd < 0)
		return false;
	list_for_each (struct absentee, absentee, &server->absentees, link)
		if (absentee->returner.flags & RETURNER_AWAITED)
			return true;
	list_for_each (struct client, client, &server->clients, link)
		if (client->awaited && !client->committed)
			return true;
	end_hold(server);
	return false;
}

void returners_finish(struct server *server)
{
	unwatch(server, &server->hold_timer);
	list_for_each_safe (struct absentee, absentee, &server->absentees, link)
		absentee_destroy(absentee);
}
