#include "daemon/server/clients/user.h"

#include <stdlib.h>

static void user_destroy(struct user *user)
{
	list_remove(&user->link);
	loop_timer_stop(&user->rest);
	edit_finish(&user->edit);
	account_finish(&user->account);
	free(user);
}

struct user *server_find_user(const struct server *server, uid_t uid)
{
	list_for_each (struct user, user, &server->users, link)
		if (user->account.uid == uid)
			return user;
	return NULL;
}

static struct user *find_or_add(struct server *server, uid_t uid)
{
	struct user *user = server_find_user(server, uid);
	if (user)
		return user;
	user = calloc(1, sizeof(*user));
	if (user) {
		account_init(&user->account, uid, server->limits);
		edit_init(&user->edit, server->context.scene, &user->account);
		user->account.total = &server->total;
		list_append(&server->users, &user->link);
	}
	return user;
}

struct user *user_connect(struct server *server, uid_t uid, bool admin, struct fault *fault)
{
	struct user *user = find_or_add(server, uid);
	if (!user) {
		(void)FAIL_NO_MEMORY(fault);
		return NULL;
	}
	int limit = server->limits->connections;
	user->connections++;
	if (admin ||
		(user->connections <= (size_t)limit && server->client_count < server->most_clients))
		return user;
	if (user->connections > (size_t)limit)
		fault_set(fault, BLITD_ERROR_LIMIT, NULL,
			"a user may have %d connections; close some, or raise --limit-connections", limit);
	else
		fault_set(fault, BLITD_ERROR_LIMIT, NULL,
			"blitd has descriptors for %u connections; close some, or raise its limit on open files",
			server->most_clients);
	user_disconnect(user);
	return NULL;
}

void user_disconnect(struct user *user)
{
	user->connections--;
}

void users_forget_idle(struct server *server)
{
	list_for_each_safe (struct user, user, &server->users, link)
		if (!user->connections && !user->account.used[GOOD_RESOURCES] &&
			!user->account.used[GOOD_MEMORY] && !edit_is_busy(&user->edit) &&
			!loop_timer_running(&user->rest) && user->in_debt_until <= loop_now(server->loop))
			user_destroy(user);
}

void users_destroy(struct server *server)
{
	handouts_finish(&server->handouts);
	list_for_each_safe (struct user, user, &server->users, link)
		user_destroy(user);
}

void server_visit_kept(
	const struct server *server, void (*visit)(void *data, struct resource *resource), void *data)
{
	list_for_each (struct user, user, &server->users, link)
		list_for_each (struct resource, resource, &user->account.kept, owner_link)
			visit(data, resource);
}

bool server_keeps_for_reboot(const struct server *server, uid_t uid)
{
	const struct user *user = server_find_user(server, uid);
	if (!user)
		return false;
	list_for_each (struct resource, resource, &user->account.kept, owner_link)
		if (properties_word(&resource->properties, BLITD_PROPERTY_KEEP) == BLITD_KEEP_REBOOT)
			return true;
	return false;
}

bool server_is_editing(const struct server *server, uid_t uid)
{
	const struct user *user = server_find_user(server, uid);
	const struct edit *edit = user ? &user->edit : NULL;
	return edit && edit_holder(edit) && (edit_holder(edit) != edit || edit->phase == EDIT_APPLIED);
}

void server_pause_user(struct server *server, uid_t uid)
{
	struct user *user = server_find_user(server, uid);
	if (user)
		user->paused = true;
}

void server_resume_users(struct server *server)
{
	list_for_each (struct user, user, &server->users, link)
		user->paused = false;
}
