/* The commands of scripts, transactions and time. */
#include <errno.h>
#include <string.h>
#include <time.h>

#include "command.h"
#include "failure.h"
#include "number.h"
#include "script.h"

static bool run_script(struct session *session, struct script *script, GError **error)
{
	for (;;) {
		g_auto(GStrv) words = NULL;
		bool read = script_read(script, &words, error);
		if (read && !words)
			return true;
		session->line = script->line;
		if (!read || !command_execute(session, words, error))
			return false;
	}
}

bool command_run(struct session *session, struct args *args, GError **error)
{
	const char *path = args_next(args);
	if (!args_check(args, error))
		return false;
	if (session->file)
		return fail(error, STATUS_USAGE, "a script cannot run another; join them with cat");

	bool is_stdin = strcmp(path, "-") == 0;
	struct script script = {.file = is_stdin ? stdin : fopen(path, "re")};
	if (!script.file)
		return fail(
			error, STATUS_REFUSED, "cannot open %s: %s; check the path", path, g_strerror(errno));
	bool done = session_connect(session, error) != NULL;
	if (done) {
		session->file = path;
		done = run_script(session, &script, error);
	}
	if (!is_stdin)
		fclose(script.file);
	return done;
}

bool command_quote(struct session *session, struct args *args, GError **error)
{
	g_autofree char *word = script_quote(args_next(args));
	if (!args_check(args, error))
		return false;
	puts(word);
	return true;
}

bool command_begin(struct session *session, struct args *args, GError **error)
{
	if (!args_check(args, error))
		return false;
	if (session->begun)
		return fail(error, STATUS_USAGE, "the 'begin' of line %u is still open; 'commit' it first",
			session->begin_line);
	session->begun = true;
	session->begin_line = session->line;
	return true;
}

bool command_commit(struct session *session, struct args *args, GError **error)
{
	return args_check(args, error) && session_commit(session, error);
}

static bool read_time(struct args *args, int64_t *time, GError **error)
{
	return number_parse_time(args_next(args), time, error) && args_check(args, error);
}

bool command_sleep(struct session *session, struct args *args, GError **error)
{
	int64_t time;
	if (!read_time(args, &time, error) || !session_flush(session, error))
		return false;
	/* With no signal handlers, nothing cuts this short. */
	nanosleep(&(struct timespec){.tv_sec = time / SECOND, .tv_nsec = time % SECOND}, NULL);
	return true;
}

bool command_step(struct session *session, struct args *args, GError **error)
{
	int64_t time;
	if (!read_time(args, &time, error))
		return false;
	struct blitd *blitd = session_query(session, error);
	return blitd && session_check(session, blitd_step(blitd, time), error);
}
