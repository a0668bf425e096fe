#include "daemon/server/requests/viewers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/output/compose/tiles.h"
#include "daemon/scene/resource/pixels.h"
#include "daemon/server/private.h"
#include "daemon/server/transaction/requests.h"

/* Clean pixels worth painting to save a rectangle. */
#define SLACK 256

struct viewer {
	struct list link; /* in server.viewers */
	char output[BLITD_MAX_NAME + 1];
	uint32_t serial; /* of the request that waits, or 0 */
	struct server_picture picture; /* as last answered */
	struct pixels *pixels; /* NULL until then */
	struct tiles damage;
	struct rect *rects; /* room for one a tile */
};

static void drop_pixels(struct viewer *viewer)
{
	pixels_unref(viewer->pixels);
	tiles_finish(&viewer->damage);
	free(viewer->rects);
	viewer->pixels = NULL;
	viewer->damage = (struct tiles){0};
	viewer->rects = NULL;
}

void viewer_destroy(struct viewer *viewer)
{
	if (!viewer)
		return;
	list_remove(&viewer->link);
	drop_pixels(viewer);
	free(viewer);
}

void server_damaged(struct server *server, struct rect area)
{
	list_for_each (struct viewer, viewer, &server->viewers, link) {
		struct rect seen = viewer->picture.area;
		if (viewer->pixels)
			tiles_mark(&viewer->damage, rect_move(rect_intersect(area, seen), -seen.x0, -seen.y0));
	}
}

bool answer_watch(struct client *client, const union request *request, struct fault *fault)
{
	if (!check_text(request->watch.output, BLITD_MAX_NAME, "output", fault))
		return false;
	if (!client->viewer) {
		client->viewer = calloc(1, sizeof(*client->viewer));
		if (!client->viewer)
			return FAIL_NO_MEMORY(fault);
		list_append(&client->server->viewers, &client->viewer->link);
	}
	struct viewer *viewer = client->viewer;
	if (viewer->serial)
		return FAIL(fault, BLITD_ERROR_STATE, NULL,
			"an earlier watch is still waiting; ask again once it has been answered");
	if (strcasecmp(viewer->output, request->watch.output) != 0)
		drop_pixels(viewer);
	snprintf(viewer->output, sizeof(viewer->output), "%s", request->watch.output);
	viewer->serial = request->watch.serial;
	return true;
}

/* Sees that the pixels have this size. If they are new, `*fd` is their memory. */
static bool fit_pixels(
	struct client *client, int32_t width, int32_t height, int *fd, struct fault *fault)
{
	struct viewer *viewer = client->viewer;
	if (viewer->pixels && rect_equal(viewer->damage.bounds, (struct rect){0, 0, width, height}))
		return true;
	drop_pixels(viewer);
	if (tiles_init(&viewer->damage, width, height))
		viewer->rects = calloc(viewer->damage.count, sizeof(*viewer->rects));
	if (!viewer->rects)
		return FAIL_NO_MEMORY(fault);
	struct image like = {
		NULL, image_pitch(FORMAT(XRGB8888), width), width, height, FORMAT(XRGB8888)};
	viewer->pixels = pixels_create(&client->user->account, &like, fd, fault);
	if (viewer->pixels)
		handouts_add(&client->server->handouts, viewer->pixels, *fd);
	return viewer->pixels;
}

/* Notes what changes the picture without damaging the scene. */
static bool follow_output(struct client *client, size_t *output, int *fd, struct fault *fault)
{
	const struct server *server = client->server;
	struct viewer *viewer = client->viewer;
	if (!find_output(server, viewer->output, output, fault))
		return false;
	struct server_picture was = viewer->picture,
						  now = server->context.host->describe_picture(
							  server->context.host_data, *output);
	if (!fit_pixels(client, rect_width(now.area), rect_height(now.area), fd, fault))
		return false;
	/* Trails are painted over themselves in whole boxes, so they change beyond the damage. */
	if (*fd >= 0 || !rect_equal(now.area, was.area) || now.background != was.background ||
		now.trails != was.trails || (now.trails && viewer->damage.any))
		tiles_mark(&viewer->damage, viewer->damage.bounds);
	viewer->picture = now;
	return true;
}

static void send_damage(struct client *client, size_t output, int fd)
{
	const struct server *server = client->server;
	struct viewer *viewer = client->viewer;
	const struct image *image = &viewer->pixels->image;
	size_t count = tiles_gather(&viewer->damage, SLACK, viewer->rects);
	tiles_clear(&viewer->damage);
	for (struct rect *rect = viewer->rects; rect < viewer->rects + count; rect++) {
		server->context.host->paint_picture(server->context.host_data, output, image, *rect);
		/* On the wire, a width and a height take the place of the far corner. */
		*rect = (struct rect){rect->x0, rect->y0, rect_width(*rect), rect_height(*rect)};
	}
	struct event_damage event = {viewer->serial, fd >= 0, image->width, image->height,
		(uint32_t)image->pitch, {viewer->rects, (uint32_t)(count * sizeof(struct rect))}};
	if (event.fresh)
		client_send_fd(client, WIRE_EVENT_DAMAGE, &event, fd);
	else
		client_send(client, WIRE_EVENT_DAMAGE, &event);
}

bool viewer_update(struct client *client)
{
	struct viewer *viewer = client->viewer;
	/* A client that is not reading gets one answer for all that happens meanwhile. */
	if (!viewer || !viewer->serial || connection_unsent(&client->connection))
		return false;
	struct fault fault = {.request = "watch"};
	size_t output;
	int fd = -1;
	if (!follow_output(client, &output, &fd, &fault))
		client_refuse(client, viewer->serial, &fault, 0);
	else if (viewer->damage.any)
		send_damage(client, output, fd);
	else
		return false;
	viewer->serial = 0;
	return true;
}
