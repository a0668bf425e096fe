/* Sets text, taking as long as that takes. For one thread only. */
#pragma once

#include "text/text.h"

struct typesetter;

/* `font_folder` may be NULL. The result is only for the functions below, and may be NULL too. */
struct typesetter *typesetter_create(const char *font_folder);
void typesetter_destroy(struct typesetter *typesetter);

/* `result` starts as zeros, and must be finished even after a failure. */
bool typesetter_run(struct typesetter *typesetter, const struct text_spec *spec,
	struct text_result *result, struct fault *fault);
