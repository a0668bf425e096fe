/*
 * Whose requests are read, and how many. Each turn gives every user with work one slice, which its
 * connections share, so more connections buy nothing. Turns follow each other until the next frame.
 */
#include "server/private.h"

/* Counted in pixels drawn: about a millisecond on a desktop processor. */
#define SLICE (4 << 20)
#define SLICE_TIME (3 * MILLISECOND)
#define MOST_SHIFT 4
#define LEAST_SHARE (SLICE / 256)
/* A commit or a query is not cut in slices. A user whose slice takes longer than this makes up for
 * it. */
#define OVERLONG (8 * MILLISECOND)
#define REST_FACTOR 3

static bool is_resting(const struct client *client)
{
	return loop_timer_running(&client->user->rest);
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

static void rested(struct loop_timer *timer)
{
	/* Waking is enough: server_work() follows. */
}

static bool has_rival(const struct server *server, const struct user *user, int64_t now)
{
	list_for_each (struct user, other, &server->users, link)
		if (other != user && other->connections && now - other->served < SECOND)
			return true;
	return false;
}

/* A small board draws a slice ten times more slowly, so it gets smaller ones. */
static void fit_slices(struct server *server, int64_t spent)
{
	if (spent > SLICE_TIME && server->slice_shift < MOST_SHIFT)
		server->slice_shift++;
	else if (spent < SLICE_TIME / 4 && server->slice_shift)
		server->slice_shift--;
}

static void serve(struct server *server, struct client *client)
{
	int64_t contenders = (int64_t)MAX(client->user->contenders, 1);
	int64_t slice = MAX((SLICE >> server->slice_shift) / contenders, LEAST_SHARE);
	int64_t start = loop_now(server->loop);
	client->user->account.share = &client->share;
	client_work(client, (slice << client->priority) >> BLITD_PRIORITY_NORMAL);
	struct user *user = client->user; /* which its requests may have changed */
	user->account.share = NULL;

	user->served = loop_update_now(server->loop);
	int64_t spent = user->served - start;
	if (client->has_work)
		fit_slices(server, spent * contenders);
	if (spent > OVERLONG && !client->admin && has_rival(server, user, user->served)) {
		user->rest.expired = rested;
		loop_timer_start(server->loop, &user->rest, user->served + spent * REST_FACTOR);
	}
}

bool server_work(struct server *server)
{
	list_for_each (struct user, user, &server->users, link)
		user->contenders = 0;
	list_for_each (struct client, client, &server->clients, link) {
		client->due = !client->doomed && client_runnable(client);
		client->user->contenders += client->due;
	}
	for (uint32_t priority = BLITD_PRIORITY_HIGH + 1; priority-- > 0;) {
		list_for_each (struct client, client, &server->clients, link) {
			if (client->due && client->priority == priority) {
				client->due = false;
				serve(server, client);
			}
		}
	}

	bool more = false;
	list_for_each_safe (struct client, client, &server->clients, link) {
		if (!client->doomed) {
			more |= client_runnable(client);
			continue;
		}
		if (client_destroy(client))
			server_note_change(server);
		if (loop_timer_running(&server->accept_pause))
			loop_timer_start(server->loop, &server->accept_pause, 0);
	}
	return more;
}

bool answer_priority(struct client *client, const union request *request, struct fault *fault)
{
	uint32_t priority = request->priority.priority;
	if (priority > BLITD_PRIORITY_NORMAL && !client->admin)
		return admins_refuse(&client->server->admins, fault);
	client->priority = priority;
	client_send(client, WIRE_EVENT_DONE, &(struct event_done){request->priority.serial});
	return true;
}
