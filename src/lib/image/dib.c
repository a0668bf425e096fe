#include "dib.h"

#include <string.h>

enum {
	CORE_SIZE = 12,
	INFO_SIZE = 40,
	COMPRESSION_BIT_FIELDS = 3,
	MOST_COLORS = 256,
};

static bool is_header_size(uint32_t size)
{
	return size == CORE_SIZE || size == INFO_SIZE || size == 52 || size == 56 || size == 64 ||
		size == 108 || size == 124;
}

bool dib_make_header(struct bytes start, uint8_t header[BMP_HEADER_SIZE])
{
	uint32_t size = bytes_field(start, 0, 4);
	bool core = size == CORE_SIZE;
	uint32_t planes = bytes_field(start, core ? 8 : 12, 2);
	uint32_t bits = bytes_field(start, core ? 10 : 14, 2);
	uint32_t colors = core ? 0 : bytes_field(start, 32, 4);
	if (!is_header_size(size) || planes != 1 || bits == 0 || bits > 32 || colors > MOST_COLORS)
		return false;

	if (colors == 0 && bits <= 8)
		colors = 1U << bits;
	uint32_t pixels_at = BMP_HEADER_SIZE + size + colors * (core ? 3 : 4);
	if (size == INFO_SIZE && bytes_field(start, 16, 4) == COMPRESSION_BIT_FIELDS)
		pixels_at += 3 * sizeof(uint32_t);
	const uint8_t made[BMP_HEADER_SIZE] = {'B', 'M', [10] = pixels_at & 0xff, pixels_at >> 8};
	memcpy(header, made, sizeof(made));
	return true;
}
