/* Why something was refused, in words that reach the user. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "util/macros.h"

struct fault {
	uint32_t error; /* enum blitd_error; 0 while nothing is wrong */
	const char *request; /* static; the server fills it in unless a primitive is to blame */
	const char *field; /* static, or NULL */
	char message[768]; /* one line: the cause, then the fix */
};

PRINTF_LIKE(4, 5)
void fault_set(struct fault *fault, uint32_t error, const char *field, const char *format, ...);

/* For `return FAIL(...)` from a function that returns whether it succeeded. */
#define FAIL(...) (fault_set(__VA_ARGS__), false)
#define FAIL_NO_MEMORY(fault) \
	FAIL(fault, BLITD_ERROR_MEMORY, NULL, "blitd is out of memory; remove something and try again")
