/* Sets text, taking as long as that takes. For one thread only. */
#pragma once

#include "render/text/text.h"

struct typesetter;

/* `font_folder` may be NULL. The result is only for the functions below, and may be NULL too. */
struct typesetter *typesetter_create(const char *font_folder);
void typesetter_destroy(struct typesetter *typesetter);

/* Readable when the fonts may have changed, or -1. It lasts until the next call below. */
int typesetter_fd(const struct typesetter *typesetter);
/* Whether they have changed, so that what was set since they were read may be wrong. */
bool typesetter_fonts_changed(struct typesetter *typesetter);
/* Whether the last run may have read a file while it changed. */
bool typesetter_was_disturbed(struct typesetter *typesetter);
/* Has them read again, after a moment to settle. If `wary`, those that just changed wait longer. */
void typesetter_reload(struct typesetter *typesetter, bool wary);

/*
 * `result` starts as zeros, and must be finished even after a failure. Text that would take more
 * than `room` bytes to set succeeds with only `needs`.
 */
bool typesetter_run(struct typesetter *typesetter, const struct text_spec *spec, size_t room,
	struct text_result *result, struct fault *fault);
