#include "util/log.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "util/utf8.h"

static enum log_level threshold = LOG_LEVEL_INFO;
static bool with_priorities;

void log_set_level(enum log_level level)
{
	threshold = level;
}

void log_use_priorities(void)
{
	with_priorities = true;
}

void log_line(enum log_level level, const char *format, ...)
{
	if (level > threshold)
		return;
	char line[1024];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	utf8_make_printable(line);
	if (with_priorities)
		fprintf(stderr, "<%d>%s\n", (int)level, line);
	else
		fprintf(stderr, "blitd: %s\n", line);
}

void log_library(const char *library, const char *format, va_list arguments)
{
	char message[256];
	vsnprintf(message, sizeof(message), format, arguments);
	log_debug("%s: %.*s", library, (int)strcspn(message, "\n"), message);
}
