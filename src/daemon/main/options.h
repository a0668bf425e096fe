/* One table names, describes and reads the options, wherever they come from. */
#pragma once

#include <stdio.h>

#include "daemon/display/options.h"
#include "util/fault.h"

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
