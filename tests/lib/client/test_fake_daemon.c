/* The library against a peer that says what the real daemon would not. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "fixture.h"
#include "protocol/messages.h"
#include "random.h"

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__})

enum {
	FLOOD = 5000,
};

/* The daemon's end of the connection. */
static int peer;

static void say(const void *bytes, size_t size)
{
	send(peer, bytes, size, MSG_NOSIGNAL);
}

static void say_with_memory(const void *bytes, size_t size, off_t memory_size)
{
	int fd = memfd_create("pixels", MFD_CLOEXEC);
	assert_int_equal(ftruncate(fd, memory_size), 0);
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(fd))] = {0};
	struct msghdr packet = {.msg_iov = &(struct iovec){(void *)bytes, size},
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control)};
	struct cmsghdr *rights = (struct cmsghdr *)control;
	rights->cmsg_len = CMSG_LEN(sizeof(fd));
	rights->cmsg_level = SOL_SOCKET;
	rights->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
	assert_int_equal(sendmsg(peer, &packet, 0), size);
	close(fd);
}

static void *welcome(void *listener)
{
	peer = accept(*(int *)listener, NULL, NULL);
	say(WORDS(12, WIRE_EVENT_WELCOME, 1));
	return NULL;
}

/* A new connection in place of the last. Its first serial is 1. */
static struct blitd *reconnect(struct fixture *fixture)
{
	if (peer)
		close(peer);
	blitd_disconnect(fixture->blitd);
	unlink(fixture->socket);
	int listener = fixture_listen(fixture);
	pthread_t thread;
	pthread_create(&thread, NULL, welcome, &listener);
	fixture->blitd = blitd_connect(fixture->socket, NULL, 0);
	pthread_join(thread, NULL);
	close(listener);
	assert_non_null(fixture->blitd);
	return fixture->blitd;
}

static void expect_malformed(struct blitd *blitd)
{
	const struct blitd_event *event = blitd_next_event(blitd, 0);
	assert_non_null(event);
	assert_int_equal(event->type, BLITD_EVENT_DISCONNECTED);
	assert_int_equal(event->failure->code, BLITD_ERROR_MALFORMED);
}

static void bad_events_end_the_connection(void **state)
{
	static const uint32_t oversized[BLITD_MAX_PACKET / 4 + 1] = {sizeof(oversized), 999};
	const struct {
		const uint32_t *words;
		size_t size;
	} packets[] = {
		{WORDS(0, WIRE_EVENT_APPLIED)},
		{WORDS(13, WIRE_EVENT_APPLIED, 1, 0)},
		{WORDS(BLITD_MAX_MESSAGE + 4, WIRE_EVENT_APPLIED)},
		{WORDS(12, WIRE_EVENT_SHOWN, 1)},
		{WORDS(28, WIRE_EVENT_REFUSED, 1, 1, 0, 0xffffffff, 0)},
		{WORDS(44, WIRE_EVENT_REFUSED, 1, 1, 0, 1, 0, 1, 0, 4, 0x41414141)},
		{WORDS(12, WIRE_EVENT_DONE, 1)},
		{oversized, sizeof(oversized)},
	};
	for (size_t i = 0; i < sizeof(packets) / sizeof(*packets); i++) {
		struct blitd *blitd = reconnect(*state);
		say(packets[i].words, packets[i].size);
		expect_malformed(blitd);
	}
}

static void pixels_must_fit_their_memory(void **state)
{
	const struct {
		uint32_t width, height, pitch;
		enum blitd_result result;
	} cases[] = {
		{16, 64, 64, BLITD_OK},
		{16, 65, 64, BLITD_DISCONNECTED},
		{17, 64, 64, BLITD_DISCONNECTED},
		{16, -1U, 64, BLITD_DISCONNECTED},
		{16, 0x10000, 0x10000, BLITD_DISCONNECTED},
	};
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct blitd *blitd = reconnect(*state);
		say_with_memory(WORDS(36, WIRE_EVENT_LOCKED, 1, 1, cases[i].width, cases[i].height,
							cases[i].pitch, BLITD_FORMAT_XRGB8888, 0),
			4096);
		struct blitd_surface *surface = blitd_surface_find(blitd, "any");
		assert_int_equal(blitd_lock(surface, &(struct blitd_pixels){0}), cases[i].result);
	}
}

static void a_listed_value_must_suit_its_property(void **state)
{
	const struct blitd_entry *first;
	struct blitd *blitd = reconnect(*state);
	say(WORDS(20, WIRE_EVENT_VALUE, BLITD_PROPERTY_Z, 4, 0));
	assert_int_equal(blitd_list(blitd, 0, &first), BLITD_DISCONNECTED);

	blitd = reconnect(*state);
	say(WORDS(44, WIRE_EVENT_ENTRY, 200, 0, 0, 0, 0, 0, 0, 1, 0));
	say(WORDS(36, WIRE_EVENT_VALUE, BLITD_PROPERTY_Z, 20, 1, 2, 3, 4, 5));
	assert_int_equal(blitd_list(blitd, BLITD_LIST_DEFAULTS, &first), BLITD_DISCONNECTED);
	expect_malformed(blitd);
}

static void newer_events_and_fields_are_skipped_however_packets_split(void **state)
{
	const uint32_t stream[] = {12, 999, 0, 16, WIRE_EVENT_APPLIED, 42, 0xdead};
	struct blitd *blitd = reconnect(*state);
	for (size_t split = 1; split < sizeof(stream); split++) {
		say(stream, split);
		assert_null(blitd_next_event(blitd, 0));
		say((const char *)stream + split, sizeof(stream) - split);
		assert_int_equal(blitd_next_event(blitd, 0)->serial, 42);
	}
}

static void the_last_words_of_the_daemon_survive_a_failed_send(void **state)
{
	struct blitd *blitd = reconnect(*state);
	say(WORDS(44, WIRE_EVENT_REFUSED, 0, BLITD_ERROR_LIMIT, 0, 1, 0, 1, 0, 3, 'n' | 'o' << 8));
	close(peer);
	peer = 0;
	assert_int_equal(blitd_show(blitd), BLITD_DISCONNECTED);
	assert_string_equal(blitd_last_failure(blitd)->message, "no");
}

static void random_events_end_a_query_in_time(void **state)
{
	struct random random = random_seeded();
	for (int round = 0; round < 300; round++) {
		struct blitd *blitd = reconnect(*state);
		for (int i = 0; i < 8; i++) {
			uint32_t words[16] = {sizeof(words), random_between(&random, 0, WIRE_EVENT_COUNT)};
			for (int at = 2; at < 16; at++)
				words[at] = random_next(&random) % (random_between(&random, 0, 9) ? 2 : UINT32_MAX);
			say(words, sizeof(words));
		}
		shutdown(peer, SHUT_WR);
		const struct blitd_entry *first;
		enum blitd_result result = blitd_list(blitd, BLITD_LIST_DEFAULTS, &first);
		assert_true(result == BLITD_OK || !first);
		for (int taken = 0; blitd_next_event(blitd, -1)->type != BLITD_EVENT_DISCONNECTED; taken++)
			assert_true(taken < 8);
	}
}

/* Reads nothing until it has sent far more than the socket holds. */
static void *flood(void *unused)
{
	static char packet[BLITD_MAX_PACKET];
	for (uint32_t serial = 1; serial <= FLOOD; serial++)
		say(WORDS(12, WIRE_EVENT_APPLIED, serial));
	while (recv(peer, packet, sizeof(packet), 0) > 0)
		continue;
	return NULL;
}

static void ignore(int signal)
{
}

static void a_blocked_send_reads_events_through_signals(void **state)
{
	struct blitd *blitd = reconnect(*state);
	/* The peer must get no signal. It inherits that, since ASan overwrites an attribute's mask. */
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pthread_t thread;
	pthread_create(&thread, NULL, flood, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);

	struct blitd_canvas *canvas = blitd_surface_canvas(blitd_surface_find(blitd, "any"));
	for (int i = 0; i < 500000; i++)
		blitd_draw_pixel(canvas, BLITD_PAINT(0), 0, 0);
	setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
	for (uint32_t serial = 1; serial <= FLOOD; serial++)
		assert_int_equal(blitd_next_event(blitd, -1)->serial, serial);
	shutdown(peer, SHUT_RDWR);
	pthread_join(thread, NULL);
}

/* The id in the next `find_object` that the library sends, after the fence for a reused id. */
static uint32_t id_of_new_handle(struct blitd *blitd, struct blitd_object **object)
{
	uint32_t words[64];
	blitd_frames(blitd, 0, NULL);
	while (recv(peer, words, sizeof(words), MSG_DONTWAIT) > 0)
		continue;
	*object = blitd_object_find(blitd, "any");
	blitd_frames(blitd, 0, NULL);
	assert_true(recv(peer, words, sizeof(words), 0) > 0);
	const uint32_t *find = words[1] == WIRE_REQUEST_WAIT ? words + words[0] / 4 : words;
	assert_int_equal(find[1], WIRE_REQUEST_FIND_OBJECT);
	return find[2];
}

static void an_id_comes_back_only_after_its_transaction(void **state)
{
	struct blitd *blitd = reconnect(*state);
	struct blitd_object *object;
	uint32_t id = id_of_new_handle(blitd, &object);
	blitd_object_release(object);
	assert_int_not_equal(id_of_new_handle(blitd, &object), id);
	blitd_commit(blitd, 0);
	assert_int_equal(id_of_new_handle(blitd, &object), id);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_FOLDER(bad_events_end_the_connection),
		WITH_FOLDER(pixels_must_fit_their_memory),
		WITH_FOLDER(a_listed_value_must_suit_its_property),
		WITH_FOLDER(newer_events_and_fields_are_skipped_however_packets_split),
		WITH_FOLDER(the_last_words_of_the_daemon_survive_a_failed_send),
		WITH_FOLDER(random_events_end_a_query_in_time),
		WITH_FOLDER(a_blocked_send_reads_events_through_signals),
		WITH_FOLDER(an_id_comes_back_only_after_its_transaction),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
