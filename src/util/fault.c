#include "util/fault.h"

#include <stdarg.h>
#include <stdio.h>

#include "util/utf8.h"

void fault_set(struct fault *fault, uint32_t error, const char *field, const char *format, ...)
{
	fault->error = error;
	fault->field = field;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(fault->message, sizeof(fault->message), format, arguments);
	va_end(arguments);
	utf8_make_printable(fault->message);
}
