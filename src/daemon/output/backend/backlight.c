#include "daemon/output/backend/backlight.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/messages.h"
#include "util/fixed.h"
#include "util/log.h"

struct attribute {
	char text[32]; /* empty if it cannot be read */
};

static int open_attribute(const char *folder, const char *name, int flags)
{
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return open(path, flags | O_CLOEXEC);
}

static struct attribute read_attribute(const char *folder, const char *name)
{
	struct attribute attribute = {""};
	int fd = open_attribute(folder, name, O_RDONLY);
	if (fd < 0)
		return attribute;
	if (read(fd, attribute.text, sizeof(attribute.text) - 1) > 0)
		attribute.text[strcspn(attribute.text, "\n")] = '\0';
	close(fd);
	return attribute;
}

static bool open_device(struct backlight *backlight, const char *folder, struct fault *fault)
{
	long most = strtol(read_attribute(folder, "max_brightness").text, NULL, 10);
	if (most <= 0 || most > INT32_MAX)
		return FAIL(fault, BLITD_ERROR_NOT_FOUND, "backlight",
			"%s is no backlight; give --backlight-device a folder in " BACKLIGHT_CLASS, folder);
	*backlight = (struct backlight){open_attribute(folder, "brightness", O_WRONLY), (int32_t)most};
	return backlight->brightness >= 0 ||
		FAIL(fault, BLITD_ERROR_STATE, "backlight",
			"cannot write %s/brightness: %s; add a udev rule that lets blitd's user write it",
			folder, strerror(errno));
}

/* In the order that the kernel's sysfs-class-backlight recommends. */
static const char *best_device(const glob_t *devices)
{
	static const char *const types[] = {"firmware", "platform", "raw"};
	for (size_t type = 0; type < LENGTH(types); type++)
		for (size_t i = 0; i < devices->gl_pathc; i++)
			if (strcmp(read_attribute(devices->gl_pathv[i], "type").text, types[type]) == 0)
				return devices->gl_pathv[i];
	return NULL;
}

bool backlight_init(struct backlight *backlight, const char *folder, struct fault *fault)
{
	if (folder)
		return open_device(backlight, folder, fault);
	glob_t devices = {0};
	if (glob(BACKLIGHT_CLASS "/*", 0, NULL, &devices) == 0)
		folder = best_device(&devices);
	bool opened = folder ? open_device(backlight, folder, fault)
						 : FAIL(fault, BLITD_ERROR_NOT_FOUND, "backlight",
							   "there is no backlight in " BACKLIGHT_CLASS
							   "; load the panel's driver, or name one with --backlight-device");
	globfree(&devices);
	return opened;
}

void backlight_finish(struct backlight *backlight)
{
	close(backlight->brightness);
}

void backlight_set(const struct backlight *backlight, int32_t level)
{
	int64_t steps = ((int64_t)level * backlight->most + NUMBER_ONE / 2) / NUMBER_ONE;
	if (dprintf(backlight->brightness, "%d\n", (int)MAX(steps, level > 0)) < 0)
		log_warning(
			"the backlight refuses its level: %s; try another --backlight-device", strerror(errno));
}
