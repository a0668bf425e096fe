/* The events command. */
#include <stdio.h>
#include <time.h>

#include "answer.h"
#include "command.h"
#include "failure.h"
#include "number.h"

static struct json_object *start_line(const char *type, const char *name, int64_t time)
{
	struct json_object *json = json_object_new_object();
	answer_add_text(json, "type", type);
	answer_add_text(json, "name", name);
	answer_add_decimal(json, "time", time, 9);
	return json;
}

/* The daemon gives this event no time. */
static struct json_object *output_to_json(const struct blitd_output *output)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	struct json_object *json =
		start_line("output", output->name, (int64_t)now.tv_sec * SECOND + now.tv_nsec);
	answer_add_output(json, output);
	return json;
}

/* NULL for an event that is not printed. */
static struct json_object *event_to_json(const struct blitd_event *event)
{
	switch (event->type) {
	case BLITD_EVENT_FINISHED: {
		const struct blitd_property_info *info = blitd_property_info(event->property);
		struct json_object *json = start_line("finished", event->name, event->time);
		answer_add_text(json, "key", answer_name(info ? info->key : NULL));
		return json;
	}
	case BLITD_EVENT_EXPIRED:
		return start_line("expired", event->name, event->time);
	case BLITD_EVENT_OUTPUT:
		return output_to_json(event->output);
	default:
		return NULL;
	}
}

static bool print_line(struct json_object *json, GError **error)
{
	if (!json)
		return true;
	answer_print_json(json);
	putchar('\n');
	return answer_flush(error);
}

bool command_events(struct session *session, struct args *args, GError **error)
{
	struct blitd *blitd = args_check(args, error) ? session_query(session, error) : NULL;
	if (!blitd)
		return false;
	blitd_listen(blitd, true);
	/* Once this is answered the daemon has heard that, so a reader may act on the first line. */
	const struct blitd_status *status;
	if (!session_check(session, blitd_status(blitd, &status), error))
		return false;
	for (const struct blitd_output *output = blitd_outputs(blitd); output; output = output->next) {
		if (!print_line(output_to_json(output), error))
			return false;
	}

	for (;;) {
		const struct blitd_event *event = blitd_next_event(blitd, -1);
		if (event && event->type == BLITD_EVENT_DISCONNECTED)
			return fail(error, STATUS_NO_DAEMON, "%s", event->failure->message);
		if (event && !print_line(event_to_json(event), error))
			return false;
	}
}
