/*
 * The run command. It remembers the lines of the open transaction, so that it can build that again
 * for a daemon that has restarted, or without a line that has failed.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tools/ctl/commands/command.h"
#include "tools/ctl/parse/failure.h"
#include "tools/ctl/parse/script.h"
#include "tools/ctl/session/await.h"

/* Each refusal by the daemon costs a pass over the whole transaction. */
#define MOST_REBUILDS 100

struct step {
	char **words; /* NULL once it is left out. */
	uint32_t line;
};

struct runner {
	struct session *session;
	bool keep_going;
	GArray *open; /* The steps that have edited the open transaction, in order. */
	bool stale; /* The transaction lacks some of those: build it before the next step. */
	bool tainted; /* It also holds part of one that failed: build it before the commit. */
	unsigned rebuilds; /* Of this transaction, because of failures. */
	uint32_t restarts; /* The session's count, when it was last built. */
	bool spoilt; /* A line has failed since `begin`. */
	uint32_t failures;
};

static void step_finish(void *step)
{
	g_strfreev(((struct step *)step)->words);
}

static int compare_lines(const void *a, const void *b)
{
	uint32_t first = ((const struct step *)a)->line, second = ((const struct step *)b)->line;
	return (first > second) - (first < second);
}

/* Returns whether that line was part of the transaction. */
static bool forget_line(struct runner *runner, uint32_t line)
{
	unsigned index;
	if (!g_array_binary_search(runner->open, &(struct step){.line = line}, compare_lines, &index))
		return false;
	char **words = g_steal_pointer(&g_array_index(runner->open, struct step, index).words);
	bool was_there = words != NULL;
	g_strfreev(words);
	return was_there;
}

static void forget_all(struct runner *runner)
{
	g_array_set_size(runner->open, 0);
	runner->rebuilds = 0;
	runner->tainted = false;
}

static void drop_transaction(struct runner *runner)
{
	forget_all(runner);
	session_discard(runner->session);
	runner->stale = false;
}

static bool is_fatal(const struct runner *runner, const GError *failure)
{
	return !runner->keep_going || failure->code == STATUS_NO_DAEMON;
}

static void report(struct runner *runner, const GError *failure)
{
	failure_print(failure, runner->session->file, runner->session->line);
	runner->failures++;
	runner->spoilt = runner->session->begun;
}

static bool execute(struct runner *runner, const struct step *step, GError **error)
{
	struct session *session = runner->session;
	uint32_t edits = session->edits;
	session->line = step->line;
	bool done = command_execute(session, step->words, error);
	done = census_check(session->census, done ? error : NULL) && done;
	runner->tainted = session->edited && (runner->tainted || (!done && session->edits != edits));
	return done;
}

static bool replay(struct runner *runner, GError **error)
{
	struct session *session = runner->session;
	session_discard(session);
	runner->restarts = session->restarts;
	runner->stale = runner->tainted = false;
	if (runner->rebuilds > 1 && !session_take_census(session, error))
		return false;
	for (unsigned i = 0; i < runner->open->len && !runner->stale; i++) {
		const struct step *step = &g_array_index(runner->open, struct step, i);
		g_autoptr(GError) failure = NULL;
		if (!step->words || execute(runner, step, &failure))
			continue;
		if (is_fatal(runner, failure)) {
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
		runner->stale = session->line != step->line;
		if (forget_line(runner, session->line))
			report(runner, failure);
	}
	return true;
}

static void give_up(struct runner *runner)
{
	g_autoptr(GError) failure = NULL;
	fail(&failure, STATUS_REFUSED,
		"the transaction still fails after %d tries, so all of it is left out; mend the lines above, or commit more often",
		MOST_REBUILDS);
	report(runner, failure);
	drop_transaction(runner);
}

/* Makes the transaction hold its steps and, if it is to be `pure`, nothing else. */
static bool rebuild(struct runner *runner, bool pure, GError **error)
{
	for (;;) {
		bool failed = runner->stale || (pure && runner->tainted);
		if (!failed && runner->restarts == runner->session->restarts)
			return true;
		runner->rebuilds += failed;
		if (runner->rebuilds > MOST_REBUILDS) {
			give_up(runner);
		} else if (!replay(runner, error)) {
			runner->stale = true;
			return false;
		}
	}
}

/* Any command may commit, but each does so before it edits. */
static bool before_commit(void *data, GError **error)
{
	struct runner *runner = data;
	uint32_t line = runner->session->line;
	if (runner->tainted && !rebuild(runner, true, error))
		return false;
	runner->session->line = line;
	return true;
}

static bool attempt(struct runner *runner, const struct step *step, GError **error)
{
	struct session *session = runner->session;
	if (session->begun && g_str_equal(step->words[0], "commit")) {
		if (!runner->spoilt && !rebuild(runner, true, error))
			return false;
		if (runner->spoilt) {
			drop_transaction(runner);
			runner->spoilt = session->begun = false;
			return true;
		}
	}
	if (!rebuild(runner, false, error))
		return false;
	struct session before = *session;
	bool done = execute(runner, step, error);
	if (session->commits != before.commits)
		forget_all(runner);
	if (done && session->edited && session->edits != before.edits) {
		struct step copy = {g_strdupv(step->words), step->line};
		g_array_append_val(runner->open, copy);
	}
	/* A refused commit ends the transaction. */
	runner->stale = !done && !session->edited && runner->open->len > 0;
	return done;
}

static bool run_step(struct runner *runner, const struct step *step, GError **error)
{
	struct session *session = runner->session;
	for (unsigned tries = 0;;) {
		g_autoptr(GError) failure = NULL;
		bool begun = session->begun;
		if (attempt(runner, step, &failure))
			return true;
		if (await_retry(session, failure, &tries)) {
			session->begun = begun;
			continue;
		}
		if (is_fatal(runner, failure)) {
			g_propagate_error(error, g_steal_pointer(&failure));
			return false;
		}
		bool was_open = forget_line(runner, session->line);
		bool is_earlier = was_open || (runner->tainted && session->line != step->line);
		/* One that tainted the transaction has been reported already. */
		if (was_open || !is_earlier)
			report(runner, failure);
		/* If an earlier line is to blame, this one has another chance, unless a `begin` has ended.
		 */
		if (!is_earlier || begun != session->begun) {
			if (runner->stale)
				drop_transaction(runner);
			return true;
		}
		runner->stale = true;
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
		session->before_commit = before_commit;
		session->data = &runner;
		done = run_to_end(&runner, &script, error);
		session->before_commit = NULL;
	}
	g_array_unref(runner.open);
	fclose(script.file);
	return done;
}
