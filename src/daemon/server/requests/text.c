/* The worker's reports, and the `measure` request. */
#include <sys/eventfd.h>

#include "daemon/server/private.h"
#include "daemon/server/transaction/requests.h"
#include "util/fixed.h"

#define RETRY_TIME (5 * SECOND)

/* Clients need no waking: server_work() follows, and finds that their wait is over. */
void server_text_ready(struct loop_watch *watch, uint32_t events)
{
	struct server *server = CONTAINER_OF(watch, struct server, text_watch);
	eventfd_t count;
	eventfd_read(watch->fd, &count);
	if (scene_collect_text(server->context.scene))
		server_note_change(server);
}

static void retry(struct loop_timer *timer)
{
	struct server *server = CONTAINER_OF(timer, struct server, text_retry);
	if (scene_update_labels(server->context.scene))
		server_note_change(server);
}

void server_retry_text(struct server *server)
{
	if (!scene_text_failed(server->context.scene) || loop_timer_running(&server->text_retry))
		return;
	server->text_retry.expired = retry;
	loop_timer_start(server->loop, &server->text_retry, loop_now(server->loop) + RETRY_TIME);
}

static bool measure(
	struct client *client, const struct request_measure *request, struct fault *fault)
{
	struct text_spec spec = {request->text, request->font};
	if (!check_text(spec.text, (size_t)client->user->account.limits->text, "text", fault) ||
		!check_text(spec.font, BLITD_MAX_NAME, "font", fault) ||
		!text_style_init(&spec.style, request->size, request->width, fault) ||
		!value_check(BLITD_PROPERTY_LINES, &(union value){{request->lines}}, fault))
		return false;
	spec.style.task = TEXT_MEASURE;
	spec.style.lines = request->lines;
	const struct text_layout *layout = text_hold_add(&client->transaction.text, &spec, fault);
	const struct text_result *result = text_layout_result(layout);
	if (result)
		client_send(client, WIRE_EVENT_MEASURED,
			&(struct event_measured){
				request->serial, result->width, result->height, result->baseline, result->lines});
	return layout != NULL;
}

bool answer_measure(struct client *client, const union request *request, struct fault *fault)
{
	bool good = measure(client, &request->measure, fault);
	if (!text_hold_waiting(&client->transaction.text))
		text_hold_release(&client->transaction.text);
	return good;
}
