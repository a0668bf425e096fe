/* The `inject` request. */
#include <linux/input-event-codes.h>

#include "daemon/server/requests/queries.h"
#include "daemon/server/transaction/handles.h"

#define MAX_TEXT 63

static bool check_range(int64_t value, int32_t least, int32_t most, const char *field,
	const struct request_inject *inject, struct fault *fault)
{
	return (value >= least && value <= most) ||
		FAIL(fault, BLITD_ERROR_INVALID, field, "the %s of this %s is %lld; use %d to %d", field,
			wire_enum_name(&wire_enum_action, inject->action), (long long)value, least, most);
}

static bool check(const struct request_inject *inject, struct fault *fault)
{
	switch (inject->action) {
	case BLITD_ACTION_CLICK:
		return FAIL(fault, BLITD_ERROR_INVALID, "action",
			"a click cannot be injected; inject down and then up");
	case BLITD_ACTION_DOWN:
	case BLITD_ACTION_UP:
		return inject->contact
			? check_range(inject->code, 0, 0, "code", inject, fault)
			: check_range(inject->code, BTN_MISC, BTN_TASK, "code", inject, fault);
	case BLITD_ACTION_KEY:
	case BLITD_ACTION_BUTTON:
		return check_range(inject->code, 0, KEY_MAX, "code", inject, fault) &&
			check_range(inject->value, 0, 1, "value", inject, fault) &&
			check_text(inject->text, MAX_TEXT, "text", fault);
	case BLITD_ACTION_AXIS:
		return check_range(inject->code, 0, ABS_MAX, "code", inject, fault) &&
			check_range(inject->value, -NUMBER_ONE, NUMBER_ONE, "value", inject, fault);
	default:
		return true;
	}
}

bool answer_inject(struct client *client, const union request *request, struct fault *fault)
{
	if (!check(&request->inject, fault))
		return false;
	client->server->context.host->inject(client->server->context.host_data, &request->inject);
	client_send_done(client, request->inject.serial);
	return true;
}
