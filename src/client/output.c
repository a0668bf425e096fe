/* What the daemon has said of its outputs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

struct output {
	struct blitd_output view;
	struct output *next;
	char backend[32];
	char name[];
};

/* The output of this name, added at the end if it is new. NULL when out of memory. */
static struct output *find_output(struct blitd *blitd, const char *name)
{
	struct output *last = NULL;
	for (struct output *known = blitd->outputs; known; last = known, known = known->next)
		if (strcmp(known->name, name) == 0)
			return known;

	size_t size = strlen(name) + 1;
	struct output *output = calloc(1, sizeof(*output) + size);
	if (!output)
		return NULL;
	memcpy(output->name, name, size);
	if (last) {
		last->next = output;
		last->view.next = &output->view;
	} else {
		blitd->outputs = output;
	}
	return output;
}

void outputs_update(struct blitd *blitd, const struct event_output *update)
{
	struct output *output = find_output(blitd, update->name);
	if (!output) {
		fail_connection_for_memory(blitd);
		return;
	}
	snprintf(output->backend, sizeof(output->backend), "%s", update->backend);
	output->view = (struct blitd_output){
		.next = output->view.next,
		.name = output->name,
		.backend = output->backend,
		.state = update->state,
		.x = update->x,
		.y = update->y,
		.width = update->width,
		.height = update->height,
		.pitch = update->pitch,
		.format = update->format,
		.refresh = update->refresh,
	};
	if (blitd->welcomed && !update->serial)
		events_push(
			blitd, &(struct blitd_event){.type = BLITD_EVENT_OUTPUT, .output = &output->view});
}

void outputs_destroy(struct output *first)
{
	while (first) {
		struct output *next = first->next;
		free(first);
		first = next;
	}
}

const struct blitd_output *blitd_outputs(const struct blitd *blitd)
{
	return blitd->outputs ? &blitd->outputs->view : NULL;
}
