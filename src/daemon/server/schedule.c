/*
 * Whose requests are read, and how many. Each iteration gives every user with work one slice, which
 * its connections share, so more connections buy nothing. Iterations follow each other until the
 * next frame. A commit or a query is not cut in slices, so a user that overruns with one rests
 * afterwards.
 */
#include <string.h>

#include "daemon/server/private.h"

/* Counted in pixels drawn: about a millisecond on a desktop processor. */
#define SLICE (4 << 20)
#define SLICE_TIME (3 * MILLISECOND)
#define MOST_SHIFT 4
#define LEAST_SHARE (SLICE / 256)
/* What a commit takes cannot be told beforehand, so the clock ends a slice too. */
#define MOST_SLICE_TIME (4 * MILLISECOND)

#define OVERLONG (8 * MILLISECOND)
#define REST_FACTOR 3
/* In the long run a user's overruns get one part in this many of the time. */
#define DEBT_FACTOR 32
/* So much debt is let pass, for a program that sets up its scene. */
#define CREDIT (6 * SECOND)
/* Nanoseconds that queueing one event counts for. */
#define EVENT_TIME 400

static bool is_resting(const struct client *client)
{
	return !client->admin && loop_timer_running(&client->user->rest);
}

bool client_runnable(struct client *client)
{
	return client->doomed || (client->has_work && !client_stalled(client));
}

bool client_stalled(struct client *client)
{
	return is_resting(client) || text_hold_waiting(&client->transaction.text) ||
		client_congested(client);
}

static bool has_rival(const struct server *server, const struct user *user, int64_t since)
{
	list_for_each (struct user, other, &server->users, link)
		if (other != user && other->active_until > since)
			return true;
	return false;
}

static void make_pay(struct server *server, struct user *user, int64_t spent)
{
	int64_t now = loop_now(server->loop);
	if (spent <= OVERLONG || !has_rival(server, user, server->iteration_start))
		return;
	user->in_debt_until = MAX(user->in_debt_until, now) + (spent - OVERLONG) * DEBT_FACTOR;
	int64_t end = MAX(now + spent * REST_FACTOR, user->in_debt_until - CREDIT);
	loop_timer_start(server->loop, &user->rest, MAX(end, user->rest.deadline));
}

void server_bill(struct server *server, uid_t uid, int64_t spent)
{
	struct user *user = server_find_user(server, uid);
	if (user)
		make_pay(server, user, spent);
}

static struct stopwatch start_watch(struct server *server)
{
	server->host_time = 0;
	return loop_start_watch(server->loop);
}

/* The host's time is left out, since it goes on everyone's animations. */
static int64_t stop_watch(struct server *server, struct stopwatch start)
{
	return loop_read_watch(server->loop, start) - server->host_time;
}

/* A small board draws a slice ten times more slowly, so it gets smaller ones. */
static void fit_slices(struct server *server, int64_t spent)
{
	if (spent > SLICE_TIME && server->slice_shift < MOST_SHIFT)
		server->slice_shift++;
	else if (spent < SLICE_TIME / 4 && server->slice_shift)
		server->slice_shift--;
}

static int64_t by_priority(const struct client *client, int64_t amount)
{
	return (amount << client->priority) >> BLITD_PRIORITY_NORMAL;
}

static void serve(struct server *server, struct client *client)
{
	uint32_t priority = client->priority;
	int64_t time_left =
		by_priority(client, MOST_SLICE_TIME) - client->user->iteration_time[priority];
	if (time_left <= 0)
		return;
	int64_t contenders = (int64_t)MAX(client->user->contenders, 1);
	int64_t slice = MAX((SLICE >> server->slice_shift) / contenders, LEAST_SHARE);
	struct stopwatch start = start_watch(server);
	client->user->account.share = &client->share;
	handouts_collect(&server->handouts);
	client_work(client, by_priority(client, slice), start.now + time_left);
	struct user *user = client->user; /* which its requests may have changed */
	user->account.share = NULL;

	int64_t spent = stop_watch(server, start), elapsed = loop_now(server->loop) - start.now;
	user->iteration_time[priority] += elapsed;
	user->active_until = loop_now(server->loop) + SECOND;
	if (client->has_work)
		fit_slices(server, elapsed * contenders);
	if (!client->admin)
		make_pay(server, user, spent);
	/* The connections that it has left no time for come first in the next iteration. */
	if (elapsed >= time_left) {
		list_remove(&client->link);
		list_append(&server->clients, &client->link);
	}
}

static void see_off(struct server *server, struct client *client)
{
	struct user *user = client->user;
	struct stopwatch start = start_watch(server);
	if (client_destroy(client))
		server_note_change(server);
	make_pay(server, user, stop_watch(server, start));
	if (loop_timer_running(&server->accept_pause))
		loop_timer_start(server->loop, &server->accept_pause, 0);
}

static void begin_iteration(struct server *server)
{
	int64_t now = loop_now(server->loop);
	/* What animations send is work outside any slice. */
	list_for_each (struct user, user, &server->users, link) {
		make_pay(
			server, user, MIN((int64_t)user->events * EVENT_TIME, now - server->iteration_start));
		user->events = 0;
	}
	server->iteration_start = now;
	list_for_each (struct user, user, &server->users, link) {
		user->contenders = 0;
		memset(user->iteration_time, 0, sizeof(user->iteration_time));
		if (user->account.damages != user->damages_seen)
			user->active_until = now + SECOND;
		user->damages_seen = user->account.damages;
	}
	list_for_each (struct client, client, &server->clients, link) {
		client->due = !client->doomed && client_runnable(client);
		client->user->contenders += client->due;
	}
}

bool server_work(struct server *server)
{
	begin_iteration(server);
	for (uint32_t priority = BLITD_PRIORITY_HIGH + 1; priority-- > 0;) {
		list_for_each_safe (struct client, client, &server->clients, link) {
			if (client->due && client->priority == priority) {
				client->due = false;
				serve(server, client);
			}
		}
	}

	bool more = false;
	list_for_each_safe (struct client, client, &server->clients, link) {
		if (client->doomed)
			see_off(server, client);
		else
			more |= client_runnable(client);
	}
	users_forget_idle(server);
	return more;
}

bool answer_priority(struct client *client, const union request *request, struct fault *fault)
{
	uint32_t priority = request->priority.priority;
	if (priority > BLITD_PRIORITY_NORMAL && !client->admin)
		return admins_refuse(&client->server->admins, fault);
	client->priority = priority;
	client_send_done(client, request->priority.serial);
	return true;
}
