#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "daemon/console.h"
#include "daemon/frame_loop.h"
#include "pixel/simd.h"
#include "util/log.h"

#define EXIT_USAGE 2

struct signals {
	struct loop_watch watch;
	bool stop;
};

static void signal_arrived(struct loop_watch *watch, uint32_t events)
{
	struct signalfd_siginfo info;
	if (read(watch->fd, &info, sizeof(info)) != sizeof(info))
		return;
	log_debug("stopping on SIG%s", sigabbrev_np((int)info.ssi_signo));
	CONTAINER_OF(watch, struct signals, watch)->stop = true;
}

/* Comes before anything that needs undoing, so that a signal can never leave it half done. */
static bool watch_signals(struct signals *signals, struct loop *loop)
{
	sigset_t stops;
	sigemptyset(&stops);
	sigaddset(&stops, SIGINT);
	sigaddset(&stops, SIGTERM);
	sigaddset(&stops, SIGQUIT);
	/* A blocked signal arrives even if it is ignored, which would defeat nohup. */
	struct sigaction hangup;
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
		sigaddset(&stops, SIGHUP);
	sigprocmask(SIG_BLOCK, &stops, NULL);
	signal(SIGPIPE, SIG_IGN);
	signals->watch.fd = signalfd(-1, &stops, SFD_CLOEXEC | SFD_NONBLOCK);
	return signals->watch.fd >= 0 && loop_add(loop, &signals->watch, EPOLLIN);
}

static bool serve(struct loop *loop, const struct options *options, const struct signals *signals)
{
	struct frame_loop *frames = frame_loop_create(loop, options);
	if (!frames)
		return false;
	log_debug("listening at %s, with vector level %s", options->socket, simd_selected());
	while (!signals->stop)
		frame_loop_turn(frames);
	frame_loop_destroy(frames, false);
	return true;
}

static bool run(const struct options *options)
{
	struct signals signals = {.watch = {.fd = -1, .ready = signal_arrived}};
	struct loop *loop = loop_create(options->display.manual_clock);
	bool served = false;
	if (loop && watch_signals(&signals, loop))
		served = serve(loop, options, &signals);
	else
		log_error("cannot make the event loop: %s; check the limits on memory and open files",
			strerror(errno));
	if (signals.watch.fd >= 0)
		close(signals.watch.fd);
	loop_destroy(loop);
	return served;
}

int main(int argc, char **argv)
{
	struct options options;
	struct fault fault = {0};
	options_init(&options);
	if (!options_parse(&options, argc, argv, &fault)) {
		log_error("%s", fault.message);
		return EXIT_USAGE;
	}
	if (options.help) {
		options_print_help(stdout);
		return EXIT_SUCCESS;
	}
	if (options.version) {
		puts("blitd " BLITD_VERSION);
		return EXIT_SUCCESS;
	}
	if (options.verbose)
		log_set_level(LOG_LEVEL_DEBUG);
	if (options.reset_console)
		return console_reset() ? EXIT_SUCCESS : EXIT_FAILURE;
	simd_select(options.simd);
	return run(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
}
