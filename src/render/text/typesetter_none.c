/* Stands in for Pango in a build without text. */
#include "render/text/typesetter.h"

struct typesetter *typesetter_create(const char *font_folder)
{
	return NULL;
}

void typesetter_destroy(struct typesetter *typesetter)
{
}

int typesetter_fd(const struct typesetter *typesetter)
{
	return -1;
}

bool typesetter_fonts_changed(struct typesetter *typesetter)
{
	return false;
}

bool typesetter_was_disturbed(struct typesetter *typesetter)
{
	return false;
}

void typesetter_reload(struct typesetter *typesetter, bool wary)
{
}

bool typesetter_run(struct typesetter *typesetter, const struct text_spec *spec, size_t room,
	struct text_result *result, struct fault *fault)
{
	return FAIL(fault, BLITD_ERROR_VERSION, "text",
		"this blitd was built without text; build it with Pango and -Dtext=enabled");
}
