/*
 * Makes a card describe itself as QEMU's never do. Files in /tmp/faults ask for it:
 *   driver             its name
 *   modes              what connectors list, such as 1024x768@30* 640x480@60; * is preferred
 *   any-crtc           encoders claim to work with the first two CRTCs, and to be on none
 *   many-planes        the first plane is listed 32 times
 *   link-status        that property's value, until a commit writes it
 *   panel-orientation  that property's value
 * and each file named in `color_properties` adds that property, and holds its value.
 */
#include "drm_disguise.h"

#include <drm.h>
#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "fault_files.h"

/* Every connector has this one, and blitd does not read it, so it can stand in for another. */
#define SPARE_PROPERTY "non-desktop"
#define FIRST_COLOR_ID 0x10000
#define COLOR_COUNT (sizeof(color_properties) / sizeof(*color_properties))
#define EXTRA_PLANES 31

static const struct color_property {
	const char *path;
	uint32_t object_type, entry_count;
	struct drm_mode_property_enum entries[3];
} color_properties[] = {
	{FAULT("CTM"), DRM_MODE_OBJECT_CRTC},
	{FAULT("GAMMA_LUT"), DRM_MODE_OBJECT_CRTC},
	{FAULT("DEGAMMA_LUT"), DRM_MODE_OBJECT_CRTC},
	{FAULT("HDR_OUTPUT_METADATA"), DRM_MODE_OBJECT_CONNECTOR},
	{FAULT("Colorspace"), DRM_MODE_OBJECT_CONNECTOR, 2, {{0, "Default"}, {9, "BT2020_RGB"}}},
	{FAULT("Broadcast RGB"), DRM_MODE_OBJECT_CONNECTOR, 3,
		{{0, "Automatic"}, {1, "Full"}, {2, "Limited 16:235"}}},
};

static int real_ioctl(int fd, unsigned long request, void *argument)
{
	return (int)syscall(SYS_ioctl, fd, request, argument);
}

static bool is_named(int fd, uint32_t id, const char *name)
{
	struct drm_mode_get_property property = {.prop_id = id};
	return real_ioctl(fd, DRM_IOCTL_MODE_GETPROPERTY, &property) == 0 &&
		strcmp(property.name, name) == 0;
}

static bool has_type(int fd, uint32_t object, uint32_t type)
{
	struct drm_mode_obj_get_properties none = {.obj_id = object, .obj_type = type};
	return real_ioctl(fd, DRM_IOCTL_MODE_OBJ_GETPROPERTIES, &none) == 0;
}

static int list_properties(int fd, struct drm_mode_obj_get_properties *all)
{
	uint32_t room = all->count_props, *ids = pointer(all->props_ptr);
	uint64_t *values = pointer(all->prop_values_ptr);
	if (real_ioctl(fd, DRM_IOCTL_MODE_OBJ_GETPROPERTIES, all) != 0)
		return -1;
	for (uint32_t i = 0; i < room && i < all->count_props; i++) {
		if (is_named(fd, ids[i], "link-status"))
			values[i] = (uint64_t)fault(FAULT("link-status"));
		else if (is_named(fd, ids[i], SPARE_PROPERTY))
			values[i] = (uint64_t)fault(FAULT("panel-orientation"));
	}
	for (uint32_t i = 0; i < COLOR_COUNT; i++) {
		const struct color_property *color = &color_properties[i];
		if (access(color->path, F_OK) != 0 || !has_type(fd, all->obj_id, color->object_type))
			continue;
		if (all->count_props < room) {
			ids[all->count_props] = FIRST_COLOR_ID + i;
			values[all->count_props] = (uint64_t)fault(color->path);
		}
		all->count_props++;
	}
	return 0;
}

static int describe_property(int fd, struct drm_mode_get_property *property)
{
	if (property->prop_id < FIRST_COLOR_ID) {
		int result = real_ioctl(fd, DRM_IOCTL_MODE_GETPROPERTY, property);
		if (result == 0 && strcmp(property->name, SPARE_PROPERTY) == 0)
			strcpy(property->name, "panel orientation");
		return result;
	}
	const struct color_property *color = &color_properties[property->prop_id - FIRST_COLOR_ID];
	snprintf(property->name, sizeof(property->name), "%s", strrchr(color->path, '/') + 1);
	property->flags = color->entry_count ? DRM_MODE_PROP_ENUM : DRM_MODE_PROP_BLOB;
	property->count_enum_blobs = color->entry_count;
	if (property->enum_blob_ptr)
		memcpy(pointer(property->enum_blob_ptr), color->entries,
			color->entry_count * sizeof(*color->entries));
	return 0;
}

static void store_color(uint32_t id, uint64_t value)
{
	FILE *file = fopen(color_properties[id - FIRST_COLOR_ID].path, "we");
	if (!file)
		abort();
	fprintf(file, "%ju\n", (uintmax_t)value);
	fclose(file);
}

static int set_property(int fd, struct drm_mode_obj_set_property *set)
{
	if (set->prop_id < FIRST_COLOR_ID)
		return real_ioctl(fd, DRM_IOCTL_MODE_OBJ_SETPROPERTY, set);
	store_color(set->prop_id, set->value);
	return 0;
}

/* The kernel must not see the properties that it does not have. */
static int commit(int fd, struct drm_mode_atomic *request)
{
	uint32_t *counts = pointer(request->count_props_ptr), *ids = pointer(request->props_ptr);
	uint64_t *values = pointer(request->prop_values_ptr);
	bool real = request->flags == DRM_MODE_ATOMIC_ALLOW_MODESET;
	for (uint32_t object = 0, from = 0, to = 0; object < request->count_objs; object++) {
		for (uint32_t end = from + counts[object]; from < end; from++) {
			if (ids[from] >= FIRST_COLOR_ID) {
				if (real)
					store_color(ids[from], values[from]);
				counts[object]--;
				continue;
			}
			if (real && is_named(fd, ids[from], "link-status"))
				unlink(FAULT("link-status"));
			ids[to] = ids[from];
			values[to++] = values[from];
		}
	}
	return real_ioctl(fd, DRM_IOCTL_MODE_ATOMIC, request);
}

/* The totals are round, so that the rate is exact. */
static struct drm_mode_modeinfo parse_mode(char *text)
{
	struct drm_mode_modeinfo mode = {.htotal = 2000, .vtotal = 1000};
	mode.hdisplay = mode.hsync_start = mode.hsync_end = strtoul(text, &text, 10);
	mode.vdisplay = mode.vsync_start = mode.vsync_end = strtoul(text + 1, &text, 10);
	mode.vrefresh = strtoul(text + 1, &text, 10);
	mode.clock = mode.vrefresh * mode.htotal;
	mode.type = DRM_MODE_TYPE_DRIVER | (*text == '*' ? DRM_MODE_TYPE_PREFERRED : 0);
	return mode;
}

static int describe_connector(int fd, struct drm_mode_get_connector *connector)
{
	uint32_t room = connector->count_modes;
	struct drm_mode_modeinfo *modes = pointer(connector->modes_ptr);
	if (real_ioctl(fd, DRM_IOCTL_MODE_GETCONNECTOR, connector) != 0)
		return -1;
	FILE *file = fopen(FAULT("modes"), "re");
	if (!file)
		return 0;
	connector->count_modes = 0;
	for (char word[32]; fscanf(file, "%31s", word) == 1; connector->count_modes++) {
		if (connector->count_modes < room)
			modes[connector->count_modes] = parse_mode(word);
	}
	fclose(file);
	return 0;
}

static int describe_encoder(int fd, struct drm_mode_get_encoder *encoder)
{
	int result = real_ioctl(fd, DRM_IOCTL_MODE_GETENCODER, encoder);
	if (fault(FAULT("any-crtc"))) {
		encoder->possible_crtcs = 3;
		encoder->crtc_id = 0;
	}
	return result;
}

static int list_planes(int fd, struct drm_mode_get_plane_res *planes)
{
	uint32_t room = planes->count_planes, *ids = pointer(planes->plane_id_ptr);
	int result = real_ioctl(fd, DRM_IOCTL_MODE_GETPLANERESOURCES, planes);
	if (result != 0 || !fault(FAULT("many-planes")))
		return result;
	planes->count_planes += EXTRA_PLANES;
	for (uint32_t i = planes->count_planes - 1; planes->count_planes <= room && i > 0; i--)
		ids[i] = ids[i > EXTRA_PLANES ? i - EXTRA_PLANES : 0];
	return 0;
}

static int describe_driver(int fd, struct drm_version *version)
{
	if (real_ioctl(fd, DRM_IOCTL_VERSION, version) != 0)
		return -1;
	char name[32];
	FILE *file = fopen(FAULT("driver"), "re");
	if (!file)
		return 0;
	if (fscanf(file, "%31s", name) == 1) {
		version->name_len = strlen(name);
		if (version->name)
			memcpy(version->name, name, version->name_len);
	}
	fclose(file);
	return 0;
}

int disguised_ioctl(int fd, unsigned long request, void *argument)
{
	switch (request) {
	case DRM_IOCTL_MODE_OBJ_GETPROPERTIES:
		return list_properties(fd, argument);
	case DRM_IOCTL_MODE_GETPROPERTY:
		return describe_property(fd, argument);
	case DRM_IOCTL_MODE_OBJ_SETPROPERTY:
		return set_property(fd, argument);
	case DRM_IOCTL_MODE_ATOMIC:
		return commit(fd, argument);
	case DRM_IOCTL_MODE_GETCONNECTOR:
		return describe_connector(fd, argument);
	case DRM_IOCTL_MODE_GETENCODER:
		return describe_encoder(fd, argument);
	case DRM_IOCTL_MODE_GETPLANERESOURCES:
		return list_planes(fd, argument);
	case DRM_IOCTL_VERSION:
		return describe_driver(fd, argument);
	default:
		return real_ioctl(fd, request, argument);
	}
}
