/* How long the daemon was down, as far as the machine can tell. */
#pragma once

#include <stdbool.h>

#include "daemon/state/files/format.h"

/* The date counts as unknown until instant_check_date(). */
struct instant instant_now(int64_t scene_time);

/* Asks the hardware clock, if there is one, which may take some milliseconds. */
void instant_check_date(struct instant *now);

bool instant_same_boot(const struct instant *then, const struct instant *now);

/* Returns false, with a time of 0, if it cannot be known. */
bool instant_downtime(const struct instant *then, const struct instant *now, int64_t *time);
