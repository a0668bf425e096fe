/* The header is all that is made here: gdk-pixbuf reads the rest. */
#include "lib/image/dib.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint8_t header[BMP_HEADER_SIZE];
	dib_make_header((struct bytes){data, size}, header);
	return 0;
}
