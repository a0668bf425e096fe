/* The requests that are answered at once. */
#include <unistd.h>

#include "daemon/server/private.h"
#include "daemon/server/transaction/requests.h"

bool answer_lock(struct client *client, const union request *request, struct fault *fault)
{
	int fd;
	const struct draft *draft =
		transaction_lock(&client->transaction, request->lock.surface, &fd, fault);
	if (!draft)
		return false;
	const struct image *image = &draft->pixels->image;
	struct event_locked event = {request->lock.serial, fd >= 0, image->width, image->height,
		(uint32_t)image->pitch, image->format->fourcc, draft->page};
	if (event.fresh)
		client_send_fd(client, WIRE_EVENT_LOCKED, &event, fd);
	else
		client_send(client, WIRE_EVENT_LOCKED, &event);
	return true;
}

void send_outputs(struct client *client, uint32_t serial)
{
	const struct server *server = client->server;
	struct event_output event;
	for (size_t i = 0; server->context.host->describe_output(server->context.host_data, i, &event);
		i++) {
		event.serial = serial;
		client_send(client, WIRE_EVENT_OUTPUT, &event);
	}
}

bool answer_status(struct client *client, const union request *request, struct fault *fault)
{
	const struct server *server = client->server;
	send_outputs(client, request->status.serial);
	struct event_status event = {0};
	server->context.host->describe_status(server->context.host_data, &event);
	event.clients = server->client_count;
	event.objects = (uint32_t)scene_object_count(server->context.scene) - 1; /* the pointer */
	client_send(client, WIRE_EVENT_STATUS, &event);
	client_send_done(client, request->status.serial);
	return true;
}

bool find_output(const struct server *server, const char *name, size_t *output, struct fault *fault)
{
	*output = 0;
	if (!check_text(name, BLITD_MAX_NAME, "output", fault))
		return false;
	return !*name || server_find_output(server, name, output) ||
		FAIL(fault, BLITD_ERROR_NOT_FOUND, "output",
			"there is no output named \"%s\"; `blitctl status` lists them", name);
}

bool answer_modes(struct client *client, const union request *request, struct fault *fault)
{
	const struct server *server = client->server;
	size_t output;
	if (!find_output(server, request->modes.output, &output, fault))
		return false;
	struct event_mode mode;
	for (size_t i = 0;
		server->context.host->describe_mode(server->context.host_data, output, i, &mode); i++)
		client_send(client, WIRE_EVENT_MODE, &mode);
	client_send_done(client, request->modes.serial);
	return true;
}

bool answer_screenshot(struct client *client, const union request *request, struct fault *fault)
{
	const struct request_screenshot *shot = &request->screenshot;
	const struct server *server = client->server;
	size_t output;
	if (!find_output(server, shot->output, &output, fault))
		return false;
	scene_catch_up(server->context.scene);
	struct image geometry = {0};
	if (!server->context.host->screenshot(
			server->context.host_data, output, shot->source, &geometry, fault))
		return false;
	int fd;
	struct pixels *pixels = pixels_create(&client->user->account, &geometry, &fd, fault);
	if (!pixels)
		return false;
	bool taken = server->context.host->screenshot(
		server->context.host_data, output, shot->source, &pixels->image, fault);
	handouts_add(&client->server->handouts, pixels, fd);
	pixels_unref(pixels);
	if (!taken) {
		close(fd);
		return false;
	}
	struct event_picture event = {shot->serial, geometry.width, geometry.height,
		(uint32_t)geometry.pitch, geometry.format->fourcc};
	if (geometry.palette)
		event.palette = (struct wire_bytes){
			(void *)geometry.palette->colors, geometry.palette->count * sizeof(uint32_t)};
	client_send_fd(client, WIRE_EVENT_PICTURE, &event, fd);
	return true;
}

bool answer_lend(struct client *client, const union request *request, struct fault *fault)
{
	if (request->lend.lent > 1)
		return FAIL(fault, BLITD_ERROR_INVALID, "lent", "lent cannot be %u; give 1 or 0",
			request->lend.lent);
	client->server->context.host->lend(client->server->context.host_data, request->lend.lent);
	client_send_done(client, request->lend.serial);
	return true;
}

bool answer_step(struct client *client, const union request *request, struct fault *fault)
{
	const struct server *server = client->server;
	int64_t time = request->step.time;
	/* The other half of the range is left for deadlines. */
	if (time < 0 || time > INT64_MAX / 2 - loop_now(server->loop))
		return FAIL(fault, BLITD_ERROR_INVALID, "time",
			"the clock cannot step backwards or past 146 years; use a smaller time of 0 or more");
	if (!server->context.host->step(server->context.host_data, time, fault))
		return false;
	client_send_done(client, request->step.serial);
	return true;
}
