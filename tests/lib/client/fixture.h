/* A headless daemon on a manual clock, and a connection to it, for each test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <blitd.h>
#include <cmocka.h>

enum {
	WIDTH = 320,
	HEIGHT = 240,
	PITCH = 1344,
};

struct fixture {
	char folder[32], socket[64];
	pid_t daemon;
	struct blitd *blitd;
};

#define WITH_DAEMON(test) cmocka_unit_test_setup_teardown(test, daemon_setup, fixture_teardown)
#define WITH_C8_DAEMON(test) \
	cmocka_unit_test_setup_teardown(test, c8_daemon_setup, fixture_teardown)
#define WITH_REAL_CLOCK(test) \
	cmocka_unit_test_setup_teardown(test, running_daemon_setup, fixture_teardown)
#define WITH_FOLDER(test) cmocka_unit_test_setup_teardown(test, folder_setup, fixture_teardown)

/* All point BLITD_SOCKET into a new folder. */
int folder_setup(void **state);
int daemon_setup(void **state);
int c8_daemon_setup(void **state);
int running_daemon_setup(void **state);
int fixture_teardown(void **state);

/* Starts the program that an environment variable names, which becomes `arguments[0]`. */
pid_t spawn(const char *variable, char *arguments[]);
void fixture_kill_daemon(struct fixture *fixture);
/* Starts one on the manual clock, and does not wait for it. */
void fixture_start_daemon(struct fixture *fixture);

/* A socket of the test's own at the fixture's path. */
int fixture_listen(const struct fixture *fixture);

/* These fail the test if the call does. */
struct blitd_pixels screenshot(struct blitd *blitd);
void show(struct blitd *blitd);
void expect_exit_0(pid_t process);

/* Commits, and expects a refusal. */
const struct blitd_failure *show_refused(struct blitd *blitd, enum blitd_error code);

/* As 0xRRGGBB. */
uint32_t rgb_at(const struct blitd_pixels *pixels, int x, int y);

struct probe {
	int x, y;
	uint32_t rgb;
};

/* Commits, and checks the screen at each {x, y, 0xRRGGBB}. */
#define EXPECT_PIXELS(blitd, ...) expect_pixels(blitd, (struct probe[]){__VA_ARGS__, {.x = -1}})
void expect_pixels(struct blitd *blitd, const struct probe *probes);

void expect_text(const char *text, const char *part);
