/* Lines on standard error. Control characters in them are replaced, so clients cannot forge any. */
#pragma once

#include <stdarg.h>

#include "util/macros.h"

/* The values are syslog's. */
enum log_level {
	LOG_LEVEL_ERROR = 3,
	LOG_LEVEL_WARNING = 4,
	LOG_LEVEL_INFO = 6,
	LOG_LEVEL_DEBUG = 7,
};

void log_set_level(enum log_level level);
/* Lines start with their level as the journal reads it, in place of the program's name. */
void log_use_priorities(void);

PRINTF_LIKE(2, 3) void log_line(enum log_level level, const char *format, ...);

/* Passes on a library's message, for --verbose. */
PRINTF_LIKE(2, 0) void log_library(const char *library, const char *format, va_list arguments);

#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_line(LOG_LEVEL_DEBUG, __VA_ARGS__)
