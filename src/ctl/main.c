#include <getopt.h>
#include <stdio.h>

#include "command.h"
#include "failure.h"

static bool fail_option(const char *word, GError **error)
{
	GPtrArray *choices = g_ptr_array_new();
	choices_add(choices, "--socket");
	choices_add(choices, "--help");
	choices_add(choices, "--version");
	return fail_unknown(error, "option", word, choices);
}

static bool run(struct session *session, int argc, char **argv, GError **error)
{
	static const struct option options[] = {
		{"socket", required_argument, NULL, 's'},
		{"help", no_argument, NULL, 'h'},
		{"version", no_argument, NULL, 'V'},
		{0},
	};
	/* The + stops at the command, so that its arguments are never taken for options. */
	for (int word = optind, option; (option = getopt_long(argc, argv, "+:h", options, NULL)) != -1;
		 word = optind) {
		switch (option) {
		case 's':
			session->socket = optarg;
			break;
		case 'h':
			return command_print_help(argv[optind], error);
		case 'V':
			puts("blitctl " BLITD_VERSION);
			return true;
		case ':':
			return fail(error, STATUS_USAGE, "--socket needs a path");
		default:
			return fail_option(argv[word], error);
		}
	}
	if (optind >= argc)
		return fail(error, STATUS_USAGE, "no command given; blitctl --help lists them");
	return command_execute(session, argv + optind, error) && session_end(session, error);
}

int main(int argc, char **argv)
{
	struct session session;
	session_init(&session);
	g_autoptr(GError) error = NULL;
	if (!run(&session, argc, argv, &error))
		failure_print(error, session.file, session.line);
	session_finish(&session);
	return error ? error->code : STATUS_DONE;
}
