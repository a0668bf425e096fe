/*
 * Preloaded into blitd, makes a card misbehave as QEMU's never do. Files in /tmp/faults ask for it:
 *   flip-errno         the next flip fails with this number
 *   flips-errno        every flip does, until the next modeset
 *   modeset-errno      the next modeset does
 *   modesets-errno     every modeset does
 *   freeze             the process stops itself after the next modeset
 *   simpledrm          the driver goes by that name
 *   lose-event         the next flip sends no event
 *   no-atomic          the driver has only the legacy calls
 *   link-status        that property's value, until a commit writes it
 *   smallest-mode      connectors list no other
 *   panel-orientation  that property's value
 */
#include <drm.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FAULT(name) ("/tmp/faults/" name)
/* Every connector has this one, and blitd does not read it, so it can stand in for another. */
#define SPARE_PROPERTY "non-desktop"

/* The number in the file, or 0. */
static int fault(const char *path)
{
	char text[16] = "";
	FILE *file = fopen(path, "re");
	if (!file)
		return 0;
	int value = fgets(text, sizeof(text), file) ? (int)strtol(text, NULL, 10) : 0;
	fclose(file);
	return value;
}

static int take_fault(const char *path)
{
	int value = fault(path);
	if (value)
		unlink(path);
	return value;
}

static void *pointer(uint64_t address)
{
	return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): the kernel's way */
}

static bool is_named(int fd, uint32_t id, const char *name)
{
	struct drm_mode_get_property property = {.prop_id = id};
	return syscall(SYS_ioctl, fd, DRM_IOCTL_MODE_GETPROPERTY, &property) == 0 &&
		strcmp(property.name, name) == 0;
}

static void forge_values(int fd, const struct drm_mode_obj_get_properties *all)
{
	const uint32_t *ids = pointer(all->props_ptr);
	uint64_t *values = pointer(all->prop_values_ptr);
	for (uint32_t i = 0; ids && i < all->count_props; i++) {
		if (is_named(fd, ids[i], "link-status"))
			values[i] = (uint64_t)fault(FAULT("link-status"));
		else if (is_named(fd, ids[i], SPARE_PROPERTY))
			values[i] = (uint64_t)fault(FAULT("panel-orientation"));
	}
}

static void mend_link(int fd, const struct drm_mode_atomic *commit)
{
	const uint32_t *counts = pointer(commit->count_props_ptr);
	const uint32_t *ids = pointer(commit->props_ptr);
	for (uint32_t object = 0; object < commit->count_objs; object++) {
		for (uint32_t i = 0; i < counts[object]; i++) {
			if (is_named(fd, *ids++, "link-status"))
				unlink(FAULT("link-status"));
		}
	}
}

static bool is_modeset(unsigned long request, const void *argument)
{
	const struct drm_mode_atomic *commit = argument;
	return request == DRM_IOCTL_MODE_SETCRTC ||
		(request == DRM_IOCTL_MODE_ATOMIC && commit->flags == DRM_MODE_ATOMIC_ALLOW_MODESET);
}

/* Both kinds of flip ask for their event by the same flag. */
static uint32_t *flip_flags(unsigned long request, void *argument)
{
	uint32_t *flags = NULL;
	if (request == DRM_IOCTL_MODE_ATOMIC)
		flags = &((struct drm_mode_atomic *)argument)->flags;
	else if (request == DRM_IOCTL_MODE_PAGE_FLIP)
		flags = &((struct drm_mode_crtc_page_flip *)argument)->flags;
	return flags && (*flags & DRM_MODE_PAGE_FLIP_EVENT) ? flags : NULL;
}

/* Returns the errno to fail with, or 0. */
static int interfere(int fd, unsigned long request, void *argument)
{
	if (request == DRM_IOCTL_SET_CLIENT_CAP && fault(FAULT("no-atomic"))) {
		const struct drm_set_client_cap *cap = argument;
		return cap->capability == DRM_CLIENT_CAP_ATOMIC ? EOPNOTSUPP : 0;
	}
	if (is_modeset(request, argument)) {
		unlink(FAULT("flips-errno"));
		if (request == DRM_IOCTL_MODE_ATOMIC)
			mend_link(fd, argument);
		int error = take_fault(FAULT("modeset-errno"));
		return error ? error : fault(FAULT("modesets-errno"));
	}
	uint32_t *flags = flip_flags(request, argument);
	if (!flags)
		return 0;
	if (take_fault(FAULT("lose-event")))
		*flags &= ~(uint32_t)DRM_MODE_PAGE_FLIP_EVENT;
	int error = take_fault(FAULT("flip-errno"));
	return error ? error : fault(FAULT("flips-errno"));
}

static void forge_answer(int fd, unsigned long request, void *argument)
{
	if (request == DRM_IOCTL_MODE_OBJ_GETPROPERTIES) {
		forge_values(fd, argument);
	} else if (request == DRM_IOCTL_MODE_GETPROPERTY) {
		struct drm_mode_get_property *property = argument;
		if (strcmp(property->name, SPARE_PROPERTY) == 0)
			strcpy(property->name, "panel orientation");
	} else if (request == DRM_IOCTL_MODE_GETCONNECTOR && fault(FAULT("smallest-mode"))) {
		struct drm_mode_get_connector *connector = argument;
		struct drm_mode_modeinfo *modes = pointer(connector->modes_ptr);
		if (modes && connector->count_modes > 0) {
			modes[0] = modes[connector->count_modes - 1];
			connector->count_modes = 1;
		}
	} else if (request == DRM_IOCTL_VERSION && fault(FAULT("simpledrm"))) {
		/* libdrm allocates a byte more than the length. */
		const struct drm_version *version = argument;
		if (version->name)
			snprintf(version->name, version->name_len + 1, "simpledrm");
	}
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
__attribute__((visibility("default"))) int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;
	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);

	int error = interfere(fd, request, argument);
	if (error) {
		errno = error;
		return -1;
	}
	int result = (int)syscall(SYS_ioctl, fd, request, argument);
	if (result != 0)
		return result;
	forge_answer(fd, request, argument);
	if (is_modeset(request, argument) && take_fault(FAULT("freeze")))
		raise(SIGSTOP);
	return 0;
}
