/* The daemon's settings. One table names, describes and reads them, wherever they come from. */
#pragma once

#include <stdio.h>

#include "daemon/settings.h"
#include "input/input.h"
#include "util/fault.h"

enum backend_choice {
	BACKEND_AUTO,
	BACKEND_DRM,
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
	bool lock_vt, reset_console;
	int backend; /* enum backend_choice */
	int layout; /* enum layout */
	const char *simd, *socket, *font_dir;
	bool verbose, help, version;
};

/* The defaults. */
void options_init(struct options *options);

/* Sets each that a command line gives, then checks that they suit each other. */
bool options_parse(struct options *options, int argc, char **argv, struct fault *fault);

void options_print_help(FILE *stream);
