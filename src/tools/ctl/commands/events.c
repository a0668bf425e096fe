/* The events command. */
#include <math.h>
#include <stdio.h>

#include "tools/ctl/commands/command.h"
#include "tools/ctl/parse/failure.h"
#include "tools/ctl/parse/number.h"
#include "tools/ctl/session/answer.h"
#include "tools/ctl/session/await.h"

static struct json_object *start_line(const char *type, const char *name, int64_t time)
{
	struct json_object *json = json_object_new_object();
	answer_add_text(json, "type", type);
	answer_add_text(json, "name", name);
	answer_add_decimal(json, "time", time, 9);
	return json;
}

/* The daemon gives this event no time. */
static struct json_object *output_to_json(
	const struct blitd_output *output, enum blitd_output_change change)
{
	struct json_object *json = start_line("output", output->name, await_now());
	answer_add_text(json, "change", answer_name(blitd_output_change_name(change)));
	answer_add_output(json, output);
	return json;
}

static void add_real(struct json_object *json, const char *key, double number)
{
	answer_add_decimal(json, key, llround(number * 1e4), 4);
}

static void add_modifiers(struct json_object *json, uint32_t modifiers)
{
	static const char *const names[] = {"shift", "control", "alt", "logo"};
	struct json_object *held = json_object_new_array();
	for (size_t bit = 0; bit < G_N_ELEMENTS(names); bit++) {
		if (modifiers & 1U << bit)
			json_object_array_add(held, json_object_new_string(names[bit]));
	}
	json_object_object_add(json, "modifiers", held);
}

static void add_key(struct json_object *json, const struct blitd_input_event *input)
{
	answer_add_text(json, "key", input->key);
	answer_add_int(json, "code", input->code);
	add_real(json, "value", input->value / (input->action == BLITD_ACTION_AXIS ? UNIT_NUMBER : 1));
}

static struct json_object *input_to_json(const struct blitd_event *event)
{
	const struct blitd_input_event *input = event->input;
	struct json_object *json =
		start_line(answer_name(blitd_action_name(input->action)), event->name, event->time);
	switch (input->action) {
	case BLITD_ACTION_KEY:
		add_key(json, input);
		answer_add_text(json, "text", input->text);
		add_modifiers(json, input->modifiers);
		break;
	case BLITD_ACTION_BUTTON:
	case BLITD_ACTION_AXIS:
		answer_add_int(json, "id", input->contact);
		add_key(json, input);
		break;
	default:
		add_real(json, "x", input->x);
		add_real(json, "y", input->y);
		add_real(json, "scene_x", input->scene_x);
		add_real(json, "scene_y", input->scene_y);
		answer_add_int(json, "id", input->contact);
		if (input->code)
			answer_add_int(json, "code", input->code);
	}
	if (input->action == BLITD_ACTION_WHEEL) {
		add_real(json, "dx", input->dx);
		add_real(json, "dy", input->dy);
	}
	return json;
}

static struct json_object *notice_to_json(const struct blitd_event *event)
{
	struct json_object *json =
		start_line(answer_name(blitd_notice_name(event->notice)), event->name, event->time);
	if (event->notice == BLITD_NOTICE_SCROLLED) {
		add_real(json, "x", event->camera_x);
		add_real(json, "y", event->camera_y);
	}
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
	case BLITD_EVENT_RECONNECTED:
		return start_line("reconnected", "", await_now());
	case BLITD_EVENT_OUTPUT:
		return output_to_json(event->output, event->change);
	case BLITD_EVENT_INPUT:
		return input_to_json(event);
	case BLITD_EVENT_NOTICE:
		return notice_to_json(event);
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
	int64_t idle;
	if (!number_parse_time(args_value(args, "idle", "0s"), &idle, error))
		return fail_in(error, "idle");
	struct blitd *blitd = args_check(args, error) ? session_query(session, error) : NULL;
	if (!blitd || !session_survive(session, error))
		return false;
	blitd_listen(blitd, true);
	blitd_subscribe(blitd, BLITD_TOPIC_FOCUS | BLITD_TOPIC_HOVER | BLITD_TOPIC_OTHERS, idle);
	/* Once this is answered the daemon has heard that, so a reader may act on the first line. */
	const struct blitd_status *status;
	if (!session_check(session, blitd_status(blitd, &status), error))
		return false;
	for (const struct blitd_output *output = blitd_outputs(blitd); output; output = output->next) {
		if (!print_line(output_to_json(output, BLITD_OUTPUT_CHANGE_NONE), error))
			return false;
	}

	for (;;) {
		const struct blitd_event *event = session_next_event(session, -1);
		if (event && event->type == BLITD_EVENT_DISCONNECTED)
			return fail(error, STATUS_NO_DAEMON, "%s", event->failure->message);
		if (event && !print_line(event_to_json(event), error))
			return false;
	}
}
