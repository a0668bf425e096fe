/*
 * The run command. It remembers the lines of the open transaction, so that it can build that again
 * for a daemon that has restarted, or without a line that has failed.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "await.h"
#include "command.h"
#include "failure.h"
#include "script.h"

struct step {
	char **words;
	uint32_t line;
};

struct runner {
	struct session *session;
	bool keep_going;
	GArray *open; /* The steps that have edited the open transaction. */
	bool stale; /* The transaction differs from those. */
	uint32_t restarts; /* The session's count, when it was last built. */
	bool spoilt; /* A line has failed since `begin`. */
	uint32_t failures;
};

static void step_finish(void *step)
{
	g_strfreev(((struct step *)step)->words);
}

static bool execute(struct session *session, const struct step *step, GError **error)
{
	session->line = step->line;
	return command_execute(session, step->words, error);
}

static bool rebuild(struct runner *runner, GError **error)
{
	struct session *session = runner->session;
	if (!runner->stale && runner->restarts == session->restarts)
		return true;
	session_discard(session);
	runner->stale = false;
	runner->restarts = session->restarts;
	for (unsigned i = 0; i < runner->open->len; i++) {
		if (!execute(session, &g_array_index(runner->open, struct step, i), error)) {
			runner->stale = true;
			return false;
		}
	}
	return true;
}

static bool attempt(struct runner *runner, const struct step *step, GError **error)
{
	struct session *session = runner->session;
	struct session before = *session;
	bool done = execute(session, step, error);
	if (session->commits != before.commits)
		g_array_set_size(runner->open, 0);
	bool has_edited = session->edits != before.edits;
	if (done && has_edited && session->edited) {
		struct step copy = {g_strdupv(step->words), step->line};
		g_array_append_val(runner->open, copy);
	}
	runner->stale = !done && (has_edited || session->edited != before.edited);
	return done;
}

static bool forget_line(struct runner *runner, uint32_t line)
{
	for (unsigned i = runner->open->len; i-- > 0;) {
		if (g_array_index(runner->open, struct step, i).line == line) {
			g_array_remove_index(runner->open, i);
			runner->stale = true;
			return true;
		}
	}
	return false;
}

static void forget_all(struct runner *runner)
{
	g_array_set_size(runner->open, 0);
	runner->stale = true;
}

/* Returns whether the script may go on. */
static bool tolerate(struct runner *runner, const GError *failure, GError **error)
{
	if (!runner->keep_going || failure->code == STATUS_NO_DAEMON) {
		g_propagate_error(error, g_error_copy(failure));
		return false;
	}
	failure_print(failure, runner->session->file, runner->session->line);
	runner->failures++;
	runner->spoilt = runner->session->begun;
	return true;
}

static bool run_step(struct runner *runner, const struct step *step, GError **error)
{
	struct session *session = runner->session;
	if (runner->spoilt && g_str_equal(step->words[0], "commit")) {
		forget_all(runner);
		runner->spoilt = session->begun = false;
		return true;
	}
	for (unsigned tries = 0;;) {
		g_autoptr(GError) failure = NULL;
		bool begun = session->begun;
		bool rebuilt = rebuild(runner, &failure);
		bool had_edits = session->edited;
		if (rebuilt && attempt(runner, step, &failure))
			return true;
		bool commit_failed = had_edits && !session->edited;
		if (await_retry(session, failure, &tries)) {
			session->begun = begun;
			continue;
		}
		if (!tolerate(runner, failure, error))
			return false;
		if (begun && commit_failed) {
			forget_all(runner);
			return true;
		}
		/* If an earlier line is to blame, this one has another chance. */
		if (forget_line(runner, session->line))
			continue;
		if (commit_failed || !rebuilt)
			forget_all(runner);
		return true;
	}
}

static bool run_to_end(struct runner *runner, struct script *script, GError **error)
{
	struct session *session = runner->session;
	for (;;) {
		g_auto(GStrv) words = NULL;
		bool read = script_read(script, &words, error);
		if (read && !words)
			break;
		session->line = script->line;
		if (!read || !run_step(runner, &(struct step){words, script->line}, error))
			return false;
	}
	if (session->begun)
		return session_end(session, error);
	if (runner->open->len > 0 &&
		!run_step(runner, &(struct step){(char *[]){"commit", NULL}, session->line}, error))
		return false;
	session_discard(session);
	if (runner->failures == 0)
		return true;
	session->file = NULL;
	return fail(error, STATUS_REFUSED, "%u of the script's commands failed", runner->failures);
}

/* Tends the connection until there is input. If that is lost, the next command says so. */
static ssize_t read_input(void *session, char *buffer, size_t size)
{
	while (await(session, STDIN_FILENO, AWAIT_FOREVER, NULL) == AWAITED_RESTART)
		continue;
	return read(STDIN_FILENO, buffer, size);
}

bool command_run(struct session *session, struct args *args, GError **error)
{
	const char *path = args_next(args);
	struct runner runner = {session, args_flag(args, "--keep-going")};
	if (!args_check(args, error))
		return false;
	if (session->file)
		return fail(error, STATUS_USAGE, "a script cannot run another; join them with cat");

	struct script script = {g_str_equal(path, "-")
			? fopencookie(session, "r", (cookie_io_functions_t){.read = read_input})
			: fopen(path, "re")};
	if (!script.file)
		return fail(
			error, STATUS_REFUSED, "cannot open %s: %s; check the path", path, g_strerror(errno));
	runner.open = g_array_new(FALSE, FALSE, sizeof(struct step));
	g_array_set_clear_func(runner.open, step_finish);
	bool done = session_survive(session, error);
	if (done) {
		session->file = path;
		done = run_to_end(&runner, &script, error);
	}
	g_array_unref(runner.open);
	fclose(script.file);
	return done;
}
