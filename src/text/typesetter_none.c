/* Stands in for Pango in a build without text. */
#include "text/typesetter.h"

struct typesetter *typesetter_create(const char *font_folder)
{
	return NULL;
}

void typesetter_destroy(struct typesetter *typesetter)
{
}

bool typesetter_run(struct typesetter *typesetter, const struct text_spec *spec,
	struct text_result *result, struct fault *fault)
{
	return FAIL(fault, BLITD_ERROR_VERSION, "text",
		"this blitd was built without text; build it with Pango and -Dtext=enabled");
}
