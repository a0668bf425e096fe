/* blitd-demo: plays a scene on the display. */
#include <blitd-image.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "demo.h"

enum status {
	STATUS_DONE,
	STATUS_FAILED,
	STATUS_USAGE,
	STATUS_NO_DAEMON,
};

static const struct demo_scene *const scenes[] = {
	&bubbles_scene,
	&card_scene,
	&cycle_scene,
	&mode7_scene,
	&parallax_scene,
	&sign_scene,
	&solid_scene,
	&pixels_scene,
};

static const char usage[] =
	"Usage: blitd-demo [SCENE] [OPTION]...\n"
	"Plays a scene until it is interrupted.\n"
	"\n"
	"  --frames N             stop after N frames\n"
	"  --screenshot FILE.png  save the last frame; without --frames, that is the first\n"
	"  --list                 name the scenes; the first is the default\n"
	"  --socket PATH          default: $BLITD_SOCKET, else /run/blitd/blitd.sock\n";

struct options {
	const struct demo_scene *scene;
	const char *screenshot, *socket;
	long frames;
};

static _Noreturn void reject(const char *problem, const char *word, const char *fix)
{
	fprintf(stderr, "blitd-demo: %s '%s'; %s\n", problem, word, fix);
	exit(STATUS_USAGE);
}

static const struct demo_scene *parse_scene(const char *name)
{
	for (size_t i = 0; i < LENGTH(scenes); i++)
		if (strcmp(scenes[i]->name, name) == 0)
			return scenes[i];
	reject("there is no scene", name, "see blitd-demo --list");
}

static long parse_frames(const char *text)
{
	char *end;
	errno = 0;
	long frames = strtol(text, &end, 10);
	if (errno || *end || frames < 1)
		reject("--frames cannot be", text, "give a whole number from 1 up");
	return frames;
}

static struct options parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{"frames", required_argument, NULL, 'f'},
		{"screenshot", required_argument, NULL, 'p'},
		{"socket", required_argument, NULL, 's'},
		{"list", no_argument, NULL, 'l'},
		{"help", no_argument, NULL, 'h'},
		{"version", no_argument, NULL, 'V'},
		{0},
	};
	struct options options = {.scene = scenes[0]};
	for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
		switch (option) {
		case 'f':
			options.frames = parse_frames(optarg);
			break;
		case 'p':
			options.screenshot = optarg;
			break;
		case 's':
			options.socket = optarg;
			break;
		case 'l':
			for (size_t i = 0; i < LENGTH(scenes); i++)
				printf("%-12s%s\n", scenes[i]->name, scenes[i]->summary);
			exit(STATUS_DONE);
		case 'h':
			fputs(usage, stdout);
			exit(STATUS_DONE);
		case 'V':
			puts("blitd-demo " BLITD_VERSION);
			exit(STATUS_DONE);
		case ':':
			reject("a value must follow", argv[optind - 1], "see blitd-demo --help");
		default:
			reject("there is no option", optopt ? (char[]){'-', (char)optopt, 0} : argv[optind - 1],
				"see blitd-demo --help");
		}
	}
	if (optind < argc)
		options.scene = parse_scene(argv[optind++]);
	if (optind < argc)
		reject("cannot also play", argv[optind], "name one scene");
	if (!options.frames)
		options.frames = options.screenshot ? 1 : -1;
	return options;
}

/* Returns NULL, or what went wrong, which may be in `buffer`. */
static const char *save_screenshot(struct blitd *blitd, const char *path, char *buffer, size_t size)
{
	struct blitd_pixels pixels;
	if (blitd_screenshot(blitd, NULL, BLITD_SOURCE_PICTURE, &pixels) != BLITD_OK)
		return blitd_last_failure(blitd)->message;
	return blitd_image_save_png(&pixels, path, buffer, size) == BLITD_IMAGE_OK ? NULL : buffer;
}

int main(int argc, char **argv)
{
	struct options options = parse_options(argc, argv);
	char buffer[BLITD_ERROR_SIZE];
	struct blitd *blitd = blitd_connect(options.socket, buffer, sizeof(buffer));
	if (!blitd) {
		fprintf(stderr, "blitd-demo: %s\n", buffer);
		return STATUS_NO_DAEMON;
	}

	const char *error = play(blitd, options.scene, options.frames);
	if (!error && options.screenshot)
		error = save_screenshot(blitd, options.screenshot, buffer, sizeof(buffer));
	if (error)
		fprintf(stderr, "blitd-demo: %s\n", error);
	const struct blitd_status *status;
	bool is_gone = error && blitd_status(blitd, &status) == BLITD_DISCONNECTED;
	blitd_disconnect(blitd);
	return is_gone ? STATUS_NO_DAEMON : error ? STATUS_FAILED : STATUS_DONE;
}
