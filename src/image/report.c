#include "report.h"

#include <stdarg.h>
#include <stdio.h>

bool report_failure(struct report *report, enum blitd_image_result result, const char *format, ...)
{
	report->result = result;
	va_list args;
	va_start(args, format);
	vsnprintf(report->text, report->text ? report->size : 0, format, args);
	va_end(args);
	return false;
}
