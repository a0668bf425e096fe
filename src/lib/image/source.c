#include "source.h"

#include <errno.h>
#include <string.h>

#define CHUNK_SIZE 65536
#define LARGEST_FILE_MIB 1024

static bool adopt(struct source *source, FILE *file, const char *name, struct report *report)
{
	int cause = errno;
	*source = (struct source){file, name, file ? g_byte_array_new() : NULL};
	return file ||
		report_failure(report, cause == ENOENT ? BLITD_IMAGE_MISSING : BLITD_IMAGE_UNREADABLE,
			"cannot open %s: %s; check %s", name, g_strerror(cause),
			cause == EACCES ? "its permissions" : "the path");
}

bool source_open(struct source *source, const char *path, struct report *report)
{
	if (strcmp(path, "-") == 0)
		return adopt(source, stdin, "standard input", report);
	return adopt(source, fopen(path, "rbe"), path, report);
}

bool source_open_memory(
	struct source *source, const char *name, struct bytes bytes, struct report *report)
{
	return adopt(source, fmemopen((void *)bytes.data, bytes.size, "rb"), name, report);
}

void source_close(struct source *source)
{
	if (source->file != stdin)
		fclose(source->file);
	g_byte_array_unref(source->kept);
}

bool source_read_more(struct source *source, struct report *report)
{
	uint8_t chunk[CHUNK_SIZE];
	size_t size = fread(chunk, 1, sizeof(chunk), source->file);
	if (ferror(source->file))
		return source_fail_read(source, errno, report);
	if (source->kept->len + size > (size_t)LARGEST_FILE_MIB << 20)
		return source_fail_read(source, EFBIG, report);
	g_byte_array_append(source->kept, chunk, (unsigned)size);
	return source->kept->len > 0 ||
		report_failure(
			report, BLITD_IMAGE_UNKNOWN, "%s is empty; give a picture file", source->name);
}

bool source_read_rest(struct source *source, struct report *report)
{
	while (!feof(source->file)) {
		if (!source_read_more(source, report))
			return false;
	}
	return true;
}

struct bytes source_bytes(const struct source *source)
{
	return (struct bytes){source->kept->data, source->kept->len};
}

bool source_fail_read(const struct source *source, int cause, struct report *report)
{
	return report_failure(report, BLITD_IMAGE_UNREADABLE, "cannot read %s: %s; give a picture file",
		source->name, g_strerror(cause));
}
