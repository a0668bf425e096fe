#include "daemon/output/backend/drm/plan.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "util/log.h"

struct drm_plan *drm_plans_get(struct drm_plans *plans, const char *connector)
{
	for (size_t i = 0; i < LENGTH(plans->entries); i++) {
		if (strcmp(plans->entries[i].connector, connector) == 0)
			return &plans->entries[i];
	}
	struct drm_plan *plan = &plans->entries[plans->next++ % LENGTH(plans->entries)];
	*plan = (struct drm_plan){0};
	snprintf(plan->connector, sizeof(plan->connector), "%s", connector);
	return plan;
}

void drm_plan_restart(struct drm_plan *plan)
{
	plan->descent = (struct drm_descent){0};
	plan->failed_descents = 0;
}

void drm_plan_note_failure(
	struct drm_plan *plan, const struct drm_route *route, enum drm_failure failure, int error)
{
	struct drm_descent *descent = &plan->descent;
	bool buffers = failure == DRM_FAILURE_BUFFERS;
	log_line(descent->error || plan->failed_descents ? LOG_LEVEL_DEBUG : LOG_LEVEL_WARNING,
		"%s %s %ux%u %s on %s: %s; trying other ways to light it, and dmesg may say more",
		route->card->path, buffers ? "has no buffers for" : "refused", route->mode.hdisplay,
		route->mode.vdisplay, route->format->name, plan->connector, strerror(error));
	descent->error = error;
	descent->refused_crtcs |= buffers ? UINT32_MAX : DRM_CRTC_BIT(route->crtc_index);
	if (buffers && (error == ENOMEM || error == ENOSPC) && !descent->starved.hdisplay)
		descent->starved = route->mode;
}
