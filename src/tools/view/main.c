/* blitd-view: shows a running daemon in a desktop window. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "forward.h"
#include "link.h"

#define RETRY_MS 100
#define MIN_ZOOM 0.1
#define MAX_ZOOM 16

enum status {
	STATUS_RUNNING = -1,
	STATUS_DONE,
	STATUS_FAILED,
	STATUS_USAGE,
	STATUS_NO_DAEMON,
};

static const char usage[] =
	"Usage: blitd-view [OPTION]...\n"
	"Shows a running blitd in a window, and gives it the mouse and keys.\n"
	"\n"
	"  --output NAME  the output to show; default: the first\n"
	"  --zoom N       the window's first size, from 0.1 to 16; default: 1, or what fits\n"
	"  --touch        the left button is a finger, and there is no pointer\n"
	"  --view-only    send no input\n"
	"  --socket PATH  default: $BLITD_SOCKET, else /run/blitd/blitd.sock\n"
	"\n"
	"Example: blitd --backend headless --mode 480x320 & blitd-view --zoom 2 --touch\n";

struct options {
	const char *socket, *output;
	double zoom;
	bool touch, view_only;
};

struct viewer {
	struct options options;
	struct link link;
	struct window window;
	struct forwarder forwarder;
	bool waiting; /* for a daemon, and it has said so */
	enum status status;
};

static _Noreturn void reject(const char *problem, const char *word, const char *fix)
{
	fprintf(stderr, "blitd-view: %s '%s'; %s\n", problem, word, fix);
	exit(STATUS_USAGE);
}

static double parse_zoom(const char *text)
{
	char *end;
	double zoom = strtod(text, &end);
	if (*end || !(zoom >= MIN_ZOOM && zoom <= MAX_ZOOM))
		reject("--zoom cannot be", text, "give a number from 0.1 to 16");
	return zoom;
}

static struct options parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{"output", required_argument, NULL, 'o'},
		{"zoom", required_argument, NULL, 'z'},
		{"touch", no_argument, NULL, 't'},
		{"view-only", no_argument, NULL, 'v'},
		{"socket", required_argument, NULL, 's'},
		{"help", no_argument, NULL, 'h'},
		{"version", no_argument, NULL, 'V'},
		{0},
	};
	struct options options = {0};
	for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
		switch (option) {
		case 'o':
			options.output = *optarg ? optarg : NULL;
			break;
		case 'z':
			options.zoom = parse_zoom(optarg);
			break;
		case 't':
			options.touch = true;
			break;
		case 'v':
			options.view_only = true;
			break;
		case 's':
			options.socket = optarg;
			break;
		case 'h':
			fputs(usage, stdout);
			exit(STATUS_DONE);
		case 'V':
			puts("blitd-view " BLITD_VERSION);
			exit(STATUS_DONE);
		case ':':
			reject("a value must follow", argv[optind - 1], "see blitd-view --help");
		default:
			reject("there is no option", optopt ? (char[]){'-', (char)optopt, 0} : argv[optind - 1],
				"see blitd-view --help");
		}
	}
	if (optind < argc)
		reject("there is no use for", argv[optind], "see blitd-view --help");
	return options;
}

static void fail(struct viewer *viewer, enum status status, const char *message)
{
	fprintf(stderr, "blitd-view: %s\n", message);
	viewer->status = status;
}

/* A daemon that is not there may be starting, or restarting. */
static void try_to_connect(struct viewer *viewer)
{
	const struct options *options = &viewer->options;
	char error[BLITD_ERROR_SIZE];
	if (link_open(&viewer->link, options->socket, error, sizeof(error))) {
		viewer->waiting = false;
		viewer->forwarder = (struct forwarder){
			viewer->link.blitd, &viewer->window, options->output, options->touch};
		blitd_watch(viewer->link.blitd, options->output);
	} else if (errno != ENOENT && errno != ECONNREFUSED && errno != ECONNRESET) {
		fail(viewer, STATUS_NO_DAEMON, error);
	} else if (!viewer->waiting) {
		viewer->waiting = true;
		fprintf(stderr, "blitd-view: waiting: %s\n", error);
		window_set_title(&viewer->window, "blitd (disconnected)");
	}
}

static void show(struct viewer *viewer, const struct blitd_damage *damage)
{
	if (!window_update(&viewer->window, damage)) {
		fprintf(stderr,
			"blitd-view: cannot show a picture of %dx%d: %s; give the output a smaller size\n",
			damage->pixels.width, damage->pixels.height, SDL_GetError());
		viewer->status = STATUS_FAILED;
		return;
	}
	window_set_title(&viewer->window, "blitd");
	/* Asking only after the desktop's refresh is what sets the pace. */
	window_present(&viewer->window);
	blitd_watch(viewer->link.blitd, viewer->options.output);
}

/* Returns whether the daemon may have more to say already. */
static bool serve_daemon(struct viewer *viewer)
{
	const struct blitd_event *event = blitd_next_event(viewer->link.blitd, 0);
	if (!event)
		link_guard(&viewer->link);
	else if (event->type == BLITD_EVENT_DISCONNECTED)
		link_close(&viewer->link);
	else if (event->failure)
		fail(viewer, STATUS_FAILED, event->failure->message);
	else if (event->type == BLITD_EVENT_DAMAGE)
		show(viewer, event->damage);
	return event;
}

static void serve_desktop(struct viewer *viewer, int timeout_ms)
{
	SDL_Event event;
	if (!SDL_WaitEventTimeout(&event, timeout_ms))
		return;
	do {
		if (event.type == SDL_QUIT)
			viewer->status = STATUS_DONE;
		else if (event.type == SDL_WINDOWEVENT)
			viewer->window.stale = true;
		else if (viewer->link.blitd && viewer->window.texture && !viewer->options.view_only)
			forward(&viewer->forwarder, &event);
	} while (SDL_PollEvent(&event));
}

static bool open_desktop(void)
{
	SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
	SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
	SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
	/* Left to itself SDL falls back on the console, which is blitd's, or on an unseen window. */
	SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11,wayland", SDL_HINT_DEFAULT);
	return SDL_Init(SDL_INIT_VIDEO) == 0;
}

int main(int argc, char **argv)
{
	struct viewer viewer = {.options = parse_options(argc, argv), .status = STATUS_RUNNING};
	viewer.window.zoom = viewer.options.zoom;
	if (!open_desktop()) {
		fprintf(stderr,
			"blitd-view: there is no desktop (%s); set DISPLAY, or use blitctl screenshot\n",
			SDL_GetError());
		SDL_Quit();
		return STATUS_FAILED;
	}

	while (viewer.status == STATUS_RUNNING) {
		if (!viewer.link.blitd)
			try_to_connect(&viewer);
		int timeout_ms = RETRY_MS;
		if (viewer.link.blitd)
			timeout_ms = serve_daemon(&viewer) ? 0 : -1;
		window_present(&viewer.window);
		serve_desktop(&viewer, timeout_ms);
	}

	if (viewer.link.blitd)
		forward_release(&viewer.forwarder);
	link_close(&viewer.link);
	window_finish(&viewer.window);
	SDL_Quit();
	return viewer.status;
}
