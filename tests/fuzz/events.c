/* libblitd's reading of events. The first byte chooses the call that waits for them. */
#include <blitd.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "target.h"

struct speech {
	int listener;
	const uint8_t *data;
	size_t size;
};

static void *speak(void *data)
{
	static const uint32_t welcome[] = {12, 0, 1};
	const struct speech *speech = data;
	int fd = accept4(speech->listener, NULL, NULL, SOCK_CLOEXEC);
	send(fd, welcome, sizeof(welcome), MSG_NOSIGNAL);
	if (speech->size)
		send(fd, speech->data, speech->size, MSG_NOSIGNAL);
	shutdown(fd, SHUT_WR);
	while (recv(fd, (char[16]){0}, 16, 0) > 0)
		continue;
	close(fd);
	return NULL;
}

static size_t length_of(const char *text)
{
	return text ? strlen(text) : 0;
}

/* Each reads all that it is given, so that the sanitizer sees it. */
static size_t read_list(struct blitd *blitd)
{
	const struct blitd_entry *entry;
	size_t sum = 0;
	if (blitd_list(blitd, BLITD_LIST_DEFAULTS, &entry) != BLITD_OK)
		return 0;
	for (; entry; entry = entry->next)
		for (const struct blitd_value *value = entry->values; value; value = value->next)
			sum += length_of(entry->name) + length_of(value->text);
	return sum;
}

static size_t read_events(struct blitd *blitd)
{
	size_t sum = 0;
	for (const struct blitd_event *event;
		(event = blitd_next_event(blitd, -1)) && event->type != BLITD_EVENT_DISCONNECTED;)
		sum += length_of(event->name) + length_of(event->input ? event->input->device : NULL) +
			length_of(event->failure ? event->failure->message : NULL) +
			length_of(event->output ? event->output->method : NULL);
	return sum;
}

static size_t call(struct blitd *blitd, uint8_t choice)
{
	struct blitd_object *object = blitd_object_find(blitd, "a");
	struct blitd_pixels pixels;
	switch (choice % 8) {
	case 0:
		return blitd_show(blitd);
	case 1:
		return read_list(blitd);
	case 2:
		return blitd_status(blitd, &(const struct blitd_status *){0});
	case 3:
		return blitd_modes(blitd, NULL, &(const struct blitd_mode *){0});
	case 4:
		return blitd_overlaps(object, 0, &(const struct blitd_overlap *){0});
	case 5:
		return blitd_measure(blitd, "a", NULL, &(const struct blitd_extent *){0});
	case 6:
		return blitd_screenshot(blitd, NULL, BLITD_SOURCE_PICTURE, &pixels);
	default:
		return blitd_lock(blitd_screen(blitd, NULL, NULL, NULL), &pixels);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct sockaddr_un address = {AF_UNIX};
	static int listener = -1;
	static volatile size_t sink;
	if (listener < 0) {
		snprintf(address.sun_path, sizeof(address.sun_path), "%s/socket", scratch_folder());
		listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
		if (bind(listener, (struct sockaddr *)&address, sizeof(address)) < 0 ||
			listen(listener, 1) < 0)
			abort();
	}
	if (size < 4 || size > BLITD_MAX_PACKET)
		return 0;
	pthread_t thread;
	struct speech speech = {listener, data + 4, size - 4};
	if (pthread_create(&thread, NULL, speak, &speech) != 0)
		abort();
	struct blitd *blitd = blitd_connect(address.sun_path, NULL, 0);
	if (!blitd)
		abort();
	sink += call(blitd, data[0]);
	sink += read_events(blitd);
	blitd_disconnect(blitd);
	pthread_join(thread, NULL);
	return 0;
}
