/* The options that blitd runs with: the defaults, then the configuration file, then the command
 * line. */
#pragma once

#include "daemon/display/frame_loop.h"
#include "daemon/main/config_file.h"
#include "daemon/main/options.h"

struct config {
	struct options options;
	const char *path; /* of the file, which need not exist if it is the default */
	int argc;
	char **argv;
	/* The options borrow from both: from the first where a change takes a restart. */
	struct config_entry *first, *latest;
};

/* Reads no file for --help and the like. After a failure there is nothing to finish. */
bool config_init(struct config *config, int argc, char **argv, struct fault *fault);
void config_finish(struct config *config);

/* Reads the file again, and changes all that can change or else nothing. Logs the outcome. */
void config_reload(struct config *config, struct frame_loop *frames);

/* What --check-config says of a good one. */
void config_print_verdict(const struct config *config, FILE *stream);
