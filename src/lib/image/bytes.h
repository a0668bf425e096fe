#pragma once

/* Little-endian reading that cannot leave its buffer. Past the end it gives zeros, and says so. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
	const uint8_t *data;
	size_t size;
	bool overrun;
};

/* NULL if there are not so many. */
static inline const uint8_t *bytes_take(struct bytes *bytes, uint64_t count)
{
	if (count > bytes->size) {
		*bytes = (struct bytes){bytes->data, 0, true};
		return NULL;
	}
	bytes->data += count;
	bytes->size -= (size_t)count;
	return bytes->data - count;
}

/* Takes a number of up to four bytes. */
static inline uint32_t bytes_number(struct bytes *bytes, unsigned size)
{
	const uint8_t *data = bytes_take(bytes, size);
	uint32_t number = 0;
	while (data && size--)
		number = number << 8 | data[size];
	return number;
}

/* Likewise, for a field of a header, and takes nothing. */
static inline uint32_t bytes_field(struct bytes bytes, size_t offset, unsigned size)
{
	bytes_take(&bytes, offset);
	return bytes_number(&bytes, size);
}
