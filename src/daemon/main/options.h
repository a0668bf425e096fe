/* The daemon's settings. One table names, describes and reads them, wherever they come from. */
#pragma once

#include <stdio.h>

#include "daemon/display/settings.h"
#include "daemon/input/input.h"
#include "daemon/scene/account/limits.h"
#include "daemon/scene/scene.h"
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
	int pointer_idle; /* milliseconds */
	bool lock_vt, reset_console;
	const char *outputs[SCENE_MAX_VIEWS]; /* each --output, as it was given */
	struct named_settings named[SCENE_MAX_VIEWS]; /* what those say, on top of `settings` */
	size_t named_count;
	const char *backlight_device;
	int backend; /* enum backend_choice */
	int layout; /* enum layout */
	const char *state_dir, *persist_dir;
	struct limits limits;
	int hold; /* milliseconds */
	int threads;
	const char *simd, *socket, *font_dir;
	const char *admin_group;
	int inherited_socket; /* from the service manager, in place of `socket`; or -1 */
	bool verbose, help, version;
	const char *config;
	bool check_config;
	uint64_t given; /* a bit for each option on the command line */
};

/* The defaults. */
void options_init(struct options *options);

/* Set what a line of the configuration file gives, and all that a command line does. */
bool options_set_key(
	struct options *options, const char *key, const char *value, struct fault *fault);
bool options_parse(struct options *options, int argc, char **argv, struct fault *fault);
bool options_given(const struct options *options, const char *key);

/* Whether they suit each other, leaving `named` aside. */
bool options_check(const struct options *options, struct fault *fault);

/*
 * These fill in `named`, once all else is read: from a line of [output NAME], from the file's key
 * `output`, and from each --output. The first two yield to the command line's options.
 */
bool options_set_output_key(struct options *options, const char *name, const char *key,
	const char *value, struct fault *fault);
bool options_read_output_key(struct options *options, const char *value, struct fault *fault);
bool options_read_outputs(struct options *options, struct fault *fault);

/* Sets an option by name, if it is one that an output can have to itself. */
bool options_set_for_output(
	struct options *options, const char *key, const char *value, struct fault *fault);

/* Takes what can change while blitd runs, but for `named`, and lists the other keys that differ. */
void options_update(
	struct options *options, const struct options *next, char *waiting, size_t size);

void options_print_help(FILE *stream);
