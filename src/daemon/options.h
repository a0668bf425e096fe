/* The daemon's settings. One table names, describes and reads them, wherever they come from. */
#pragma once

#include <stdio.h>

#include "daemon/settings.h"
#include "input/input.h"
#include "scene/scene.h"
#include "util/fault.h"

enum backend_choice {
	BACKEND_AUTO,
	BACKEND_DRM,
	BACKEND_FBDEV,
	BACKEND_HEADLESS,
};

enum layout {
	LAYOUT_MIRROR,
	LAYOUT_EXTEND,
};

/* Strings are borrowed from whoever set them. */
struct options {
	struct backend_config display;
	struct settings settings; /* that every output starts with */
	struct input_config input; /* but for `devices` */
	bool pointer;
	int pointer_idle; /* seconds */
	bool lock_vt, reset_console;
	const char *outputs[SCENE_MAX_VIEWS]; /* each --output, as it was given */
	struct named_settings named[SCENE_MAX_VIEWS]; /* what those say, on top of `settings` */
	size_t named_count;
	const char *backlight_device;
	int backend; /* enum backend_choice */
	int layout; /* enum layout */
	const char *simd, *socket, *font_dir;
	const char *admin_group;
	int inherited_socket; /* from the service manager, in place of `socket`; or -1 */
	bool verbose, help, version;
};

/* The defaults. */
void options_init(struct options *options);

/* Sets each that a command line gives, then checks that they suit each other. */
bool options_parse(struct options *options, int argc, char **argv, struct fault *fault);

/* Fills in `named`, once all else is read. */
bool options_read_outputs(struct options *options, struct fault *fault);
/* Sets an option by name, if it is one that an output can have to itself. */
bool options_set_for_output(
	struct options *options, const char *key, const char *value, struct fault *fault);

void options_print_help(FILE *stream);
