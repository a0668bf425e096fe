/* Gathers requests into packets and sends them. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "client.h"

/* The daemon may stop reading until its events are read, so a blocked send reads them. */
static void await_room(struct blitd *blitd)
{
	struct pollfd watch = {.fd = blitd->fd, .events = POLLIN | POLLOUT};
	if (poll(&watch, 1, -1) > 0 && watch.revents & POLLIN)
		inbox_read(blitd, 0);
}

static void send_packet(struct blitd *blitd, const void *data, size_t size)
{
	if (blitd->trace.on)
		trace_requests(&blitd->trace, data, size);
	while (!blitd->lost && send(blitd->fd, data, size, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
		if (errno == EAGAIN) {
			await_room(blitd);
		} else if (errno != EINTR) {
			/* Read to the end, where a daemon that hung up on purpose says why. */
			shutdown(blitd->fd, SHUT_RDWR);
			while (!blitd->lost)
				inbox_read(blitd, -1);
		}
	}
}

/* Primitives were appended behind the message's back: its two lengths now learn of them. */
static void close_draw(struct outbox *outbox, size_t to_come)
{
	if (!outbox->canvas)
		return;
	uint32_t message_size = (uint32_t)(outbox->used + to_come - outbox->draw_start);
	uint32_t batch_size = (uint32_t)(outbox->used + to_come - outbox->batch_start);
	memcpy(outbox->packet + outbox->draw_start, &message_size, sizeof(message_size));
	memcpy(outbox->packet + outbox->batch_start - 4, &batch_size, sizeof(batch_size));
	outbox->canvas = NULL;
}

void outbox_flush(struct blitd *blitd)
{
	struct outbox *outbox = &blitd->outbox;
	close_draw(outbox, 0);
	if (outbox->used)
		send_packet(blitd, outbox->packet, outbox->used);
	outbox->used = 0;
}

static void make_room(struct blitd *blitd, size_t size)
{
	close_draw(&blitd->outbox, 0);
	if (size > BLITD_MAX_PACKET - blitd->outbox.used)
		outbox_flush(blitd);
}

static void send_in_pieces(
	struct blitd *blitd, const struct wire_message *message, const void *fields, size_t size)
{
	char *bytes = malloc(size);
	if (!bytes) {
		fail_connection_for_memory(blitd);
		return;
	}
	wire_encode(message, fields, bytes);
	for (size_t sent = 0; sent < size; sent += BLITD_MAX_PACKET) {
		size_t left = size - sent;
		send_packet(blitd, bytes + sent, left < BLITD_MAX_PACKET ? left : BLITD_MAX_PACKET);
	}
	free(bytes);
}

void outbox_add(struct blitd *blitd, enum wire_request request, const void *fields)
{
	const struct wire_message *message = &wire_requests[request];
	size_t size = wire_size(message, fields);
	make_room(blitd, size);
	if (size > BLITD_MAX_PACKET) {
		send_in_pieces(blitd, message, fields, size);
		return;
	}
	wire_encode(message, fields, blitd->outbox.packet + blitd->outbox.used);
	blitd->outbox.used += size;
}

void outbox_open_draw(const struct blitd_canvas *canvas, size_t size)
{
	struct outbox *outbox = &canvas->blitd->outbox;
	struct request_draw draw = {.surface = canvas->id};
	make_room(canvas->blitd, wire_size(&wire_requests[WIRE_REQUEST_DRAW], &draw) + size);
	outbox->draw_start = outbox->used;
	outbox_add(canvas->blitd, WIRE_REQUEST_DRAW, &draw);
	outbox->batch_start = outbox->used;
	outbox->canvas = canvas;
}

void outbox_extend_draw(struct blitd *blitd, size_t size)
{
	if (size > BLITD_MAX_PACKET - blitd->outbox.used)
		close_draw(&blitd->outbox, size);
}
