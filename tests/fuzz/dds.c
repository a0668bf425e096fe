#include "lib/image/dds.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct bytes file = {data, size};
	char text[BLITD_ERROR_SIZE];
	struct report report = {.text = text, .size = sizeof(text)};
	GdkPixbuf *picture = dds_matches(file) ? dds_decode(file, "input", &report) : NULL;
	g_clear_object(&picture);
	return 0;
}
