/* The `measure` request. */
#include "daemon/scene/kinds/text/text_layout.h"
#include "daemon/server/requests/queries.h"

static bool run_measure(struct client *client, int64_t *budget)
{
	const struct text_result *result = text_layout_result(client->task.data);
	struct fault fault = {.request = "measure"};
	if (text_layout_check(client->task.data, &fault))
		client_send(client, WIRE_EVENT_MEASURED,
			&(struct event_measured){client->task.serial, result->width, result->height,
				result->baseline, result->lines});
	else
		client_refuse(client, client->task.serial, &fault, client->transaction.mark);
	return hold_release(&client->transaction.hold, UNLIMITED);
}

bool answer_measure(struct client *client, const union request *any, struct fault *fault)
{
	const struct request_measure *request = &any->measure;
	struct text_spec spec = {request->text, request->font};
	if (!check_text(spec.text, (size_t)client->user->account.limits->text, "text", fault) ||
		!check_text(spec.font, BLITD_MAX_NAME, "font", fault) ||
		!text_style_init(&spec.style, request->size, request->width, fault) ||
		!value_check(BLITD_PROPERTY_LINES, &(union value){{request->lines}}, fault))
		return false;
	spec.style.task = TEXT_MEASURE;
	spec.style.lines = request->lines;
	struct text_layout *layout = text_layout_hold(&client->transaction.hold, &spec, fault);
	if (layout)
		client->task = (struct task){run_measure, .data = layout, request->serial};
	else
		hold_release(&client->transaction.hold, UNLIMITED);
	return layout;
}
