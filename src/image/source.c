#include "source.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

bool source_open(struct source *source, const char *path, struct report *report)
{
	if (strcmp(path, "-") == 0)
		*source = (struct source){stdin, "standard input"};
	else
		*source = (struct source){fopen(path, "rbe"), path};
	if (source->file)
		return true;
	int cause = errno;
	return report_failure(report, cause == ENOENT ? BLITD_IMAGE_MISSING : BLITD_IMAGE_UNREADABLE,
		"cannot open %s: %s; check %s", path, g_strerror(cause),
		cause == EACCES ? "its permissions" : "the path");
}

void source_close(struct source *source)
{
	if (source->file != stdin)
		fclose(source->file);
}

bool source_fail_read(const struct source *source, int cause, struct report *report)
{
	return report_failure(report, BLITD_IMAGE_UNREADABLE, "cannot read %s: %s; give a picture file",
		source->name, g_strerror(cause));
}

bool source_fail_size(
	const struct source *source, uint32_t width, uint32_t height, struct report *report)
{
	return report_failure(report, BLITD_IMAGE_TOO_LARGE,
		"%s is %ux%u, but a surface has at most %d pixels a side; scale it down", source->name,
		width, height, BLITD_MAX_SIDE);
}

bool source_fail_truncated(const struct source *source, struct report *report)
{
	return report_failure(
		report, BLITD_IMAGE_DAMAGED, "%s is truncated; copy or save it again", source->name);
}
