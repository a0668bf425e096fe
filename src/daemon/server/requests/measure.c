/* The requests that ask about text: `measure`, `measure_styled` and `find_font`. */
#include "daemon/scene/kinds/text/text_layout.h"
#include "daemon/server/requests/queries.h"

static bool run_measure(struct client *client, int64_t *budget)
{
	const struct text_result *result = text_layout_result(client->task.data);
	bool finds = text_layout_spec(client->task.data)->style.task == TEXT_FIND_FONT;
	struct fault fault = {.request = finds ? "find_font" : "measure"};
	if (!text_layout_check(client->task.data, &fault))
		client_refuse(client, client->task.serial, &fault, client->transaction.mark);
	else if (finds)
		client_send(client, WIRE_EVENT_DONE, &(struct event_done){client->task.serial});
	else
		client_send(client, WIRE_EVENT_MEASURED,
			&(struct event_measured){client->task.serial, result->width, result->height,
				result->baseline, result->lines});
	return hold_release(&client->transaction.hold, UNLIMITED);
}

static bool ask(
	struct client *client, uint32_t serial, const struct text_spec *spec, struct fault *fault)
{
	struct text_layout *layout = text_layout_hold(&client->transaction.hold, spec, fault);
	if (layout)
		client->task = (struct task){run_measure, .data = layout, serial};
	else
		hold_release(&client->transaction.hold, UNLIMITED);
	return layout;
}

static bool check_word(enum blitd_property property, int32_t word, struct fault *fault)
{
	return value_check(property, &(union value){{word}}, fault);
}

static bool measure(
	struct client *client, const struct request_measure_styled *request, struct fault *fault)
{
	struct text_spec spec = {request->text, request->font};
	if (!check_text(spec.text, (size_t)client->user->account.limits->text, "text", fault) ||
		!check_text(spec.font, BLITD_MAX_NAME, "font", fault) ||
		!text_style_init(&spec.style, request->size, request->width, fault) ||
		!check_word(BLITD_PROPERTY_LINES, request->lines, fault) ||
		!check_word(BLITD_PROPERTY_MARKUP, (int32_t)request->markup, fault) ||
		!check_word(BLITD_PROPERTY_DIGITS, (int32_t)request->digits, fault) ||
		!check_word(BLITD_PROPERTY_LINE_HEIGHT, request->line_height, fault) ||
		!check_word(BLITD_PROPERTY_LETTER_SPACING, request->letter_spacing, fault))
		return false;
	spec.style.task = TEXT_MEASURE;
	spec.style.lines = request->lines;
	spec.style.markup = request->markup ? NUMBER_ONE : 0;
	spec.style.tabular = request->digits == BLITD_DIGITS_TABULAR;
	spec.style.line_height = request->line_height;
	spec.style.letter_spacing = request->letter_spacing / (NUMBER_ONE / COORD_ONE);
	return ask(client, request->serial, &spec, fault);
}

bool answer_measure(struct client *client, const union request *any, struct fault *fault)
{
	const struct request_measure *plain = &any->measure;
	return measure(client,
		&(struct request_measure_styled){
			plain->serial, plain->text, plain->font, plain->size, plain->width, plain->lines},
		fault);
}

bool answer_measure_styled(struct client *client, const union request *any, struct fault *fault)
{
	return measure(client, &any->measure_styled, fault);
}

bool answer_find_font(struct client *client, const union request *any, struct fault *fault)
{
	const struct request_find_font *request = &any->find_font;
	struct text_spec spec = {"", request->font, {TEXT_FIND_FONT, .size = 24 * COORD_ONE}};
	return check_text(spec.font, BLITD_MAX_NAME, "font", fault) &&
		ask(client, request->serial, &spec, fault);
}
