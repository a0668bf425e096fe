#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "daemon/config.h"
#include "daemon/console.h"
#include "pixel/simd.h"
#include "util/log.h"

#define EXIT_USAGE 2

struct signals {
	struct loop_watch watch;
	bool stop, reload;
};

static void signal_arrived(struct loop_watch *watch, uint32_t events)
{
	struct signalfd_siginfo info;
	if (read(watch->fd, &info, sizeof(info)) != sizeof(info))
		return;
	struct signals *signals = CONTAINER_OF(watch, struct signals, watch);
	if (info.ssi_signo == SIGHUP) {
		signals->reload = true;
		return;
	}
	log_debug("stopping on SIG%s", sigabbrev_np((int)info.ssi_signo));
	signals->stop = true;
}

/* Comes before anything that needs undoing, so that a signal can never leave it half done. */
static bool watch_signals(struct signals *signals, struct loop *loop)
{
	sigset_t stops;
	sigemptyset(&stops);
	sigaddset(&stops, SIGINT);
	sigaddset(&stops, SIGTERM);
	sigaddset(&stops, SIGQUIT);
	sigaddset(&stops, SIGHUP);
	sigprocmask(SIG_BLOCK, &stops, NULL);
	signal(SIGPIPE, SIG_IGN);
	signals->watch.fd = signalfd(-1, &stops, SFD_CLOEXEC | SFD_NONBLOCK);
	return signals->watch.fd >= 0 && loop_add(loop, &signals->watch, EPOLLIN);
}

static bool serve(struct loop *loop, struct config *config, struct signals *signals)
{
	const struct options *options = &config->options;
	struct frame_loop *frames = frame_loop_create(loop, options);
	if (!frames)
		return false;
	log_debug("listening at %s, with vector level %s", options->socket, simd_selected());
	while (!signals->stop) {
		frame_loop_turn(frames);
		if (signals->reload)
			config_reload(config, frames);
		signals->reload = false;
	}
	frame_loop_destroy(frames, false);
	return true;
}

static bool run(struct config *config)
{
	struct signals signals = {.watch = {.fd = -1, .ready = signal_arrived}};
	struct loop *loop = loop_create(config->options.display.manual_clock);
	bool served = false;
	if (loop && watch_signals(&signals, loop))
		served = serve(loop, config, &signals);
	else
		log_error("cannot make the event loop: %s; check the limits on memory and open files",
			strerror(errno));
	if (signals.watch.fd >= 0)
		close(signals.watch.fd);
	loop_destroy(loop);
	return served;
}

static bool act(struct config *config)
{
	const struct options *options = &config->options;
	if (options->verbose)
		log_set_level(LOG_LEVEL_DEBUG);
	if (options->help) {
		options_print_help(stdout);
	} else if (options->version) {
		puts("blitd " BLITD_VERSION);
	} else if (options->reset_console) {
		return console_reset();
	} else if (options->check_config) {
		config_print_verdict(config, stdout);
	} else {
		simd_select(options->simd);
		return run(config);
	}
	return true;
}

int main(int argc, char **argv)
{
	struct config config;
	struct fault fault = {0};
	if (!config_init(&config, argc, argv, &fault)) {
		log_error("%s", fault.message);
		return EXIT_USAGE;
	}
	bool done = act(&config);
	config_finish(&config);
	return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
