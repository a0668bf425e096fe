/*
 * What going through the daemon costs, against the work that no design could avoid. Each figure is
 * processor time, the client's and the daemon's together, with one thread painting.
 */
#include <err.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/subject.h"
#include "random.h"
#include "render/batch/batch.h"
#include "util/fixed.h"

#define RECTS 10000
#define PACKET 65536

static const char *const one_thread[] = {"--threads=1", NULL};

struct side {
	void (*run)(void *data);
	void *data;
	const struct subject *subject; /* whose time counts too; or NULL */
};

static double time_side(const struct side *side, int runs)
{
	side->run(side->data);
	double start = side->subject ? subject_microseconds(side->subject) : own_microseconds();
	for (int i = 0; i < runs; i++)
		side->run(side->data);
	return ((side->subject ? subject_microseconds(side->subject) : own_microseconds()) - start) /
		runs;
}

static void compare(const char *name, struct side ours, struct side other, int runs,
	const char *what, double at_most)
{
	double ratios[ROUNDS], times[ROUNDS];
	for (size_t i = 0; i < rounds(); i++) {
		times[i] = time_side(&other, runs);
		ratios[i] = time_side(&ours, runs) / times[i];
	}
	char unit[128];
	snprintf(unit, sizeof(unit), "× %s (%.0f µs)", what, median(times, rounds()));
	report_figure(name, median(ratios, rounds()), unit, at_most);
}

struct rects {
	struct subject subject;
	struct blitd_surface *surface;
	struct primitive_rect packed[RECTS];
	struct image draft, published;
	int sockets[2];
};

static void draw_through_socket(void *data)
{
	struct rects *job = data;
	struct blitd *blitd = job->subject.blitd;
	struct blitd_canvas *canvas = blitd_surface_canvas(job->surface);
	for (const struct primitive_rect *rect = job->packed; rect < job->packed + RECTS; rect++)
		blitd_draw_rect(canvas, BLITD_PAINT(rect->paint.color), rect->x >> 8, rect->y >> 8, 8, 8);
	subject_require(&job->subject,
		blitd_wait(blitd, blitd_commit(blitd, BLITD_STAGE_APPLIED), BLITD_STAGE_APPLIED));
}

static void draw_in_process(void *data)
{
	static _Alignas(8) char received[sizeof(((struct rects *)data)->packed)];
	struct rects *job = data;
	for (size_t at = 0; at < sizeof(received); at += PACKET) {
		size_t size = MIN(sizeof(received) - at, PACKET);
		if (write(job->sockets[0], (char *)job->packed + at, size) < 0 ||
			read(job->sockets[1], received + at, size) < 0)
			err(1, "socket");
	}
	struct batch batch = {received, sizeof(received)};
	struct fault fault;
	if (!batch_check(&batch, job->draft.format, NULL, NULL, &fault))
		errx(1, "%s", fault.message);
	batch_run(&batch, &BATCH_START, &(struct canvas){&job->draft, 0, 0, image_bounds(&job->draft)},
		NULL, &(int64_t){INT64_MAX});
	memcpy(job->published.data, job->draft.data, SCREEN_BYTES);
}

static void measure_rects(const char *name)
{
	struct rects *job = allocate(sizeof(*job));
	struct random random = {1};
	for (struct primitive_rect *rect = job->packed; rect < job->packed + RECTS; rect++) {
		*rect = (struct primitive_rect){wire_primitive_header(WIRE_PRIMITIVE_RECT, sizeof(*rect)),
			.width = 8 * COORD_ONE, .height = 8 * COORD_ONE};
		rect->paint.color = 0xff000000 | (uint32_t)random_between(&random, 0, 0xffffff);
		rect->x = random_between(&random, 0, SCREEN_WIDTH - 8) * COORD_ONE;
		rect->y = random_between(&random, 0, SCREEN_HEIGHT - 8) * COORD_ONE;
	}
	job->draft = image_allocate(SCREEN_WIDTH, SCREEN_HEIGHT, FORMAT(XRGB8888));
	job->published = image_allocate(SCREEN_WIDTH, SCREEN_HEIGHT, FORMAT(XRGB8888));
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, job->sockets) < 0)
		err(1, "socketpair");
	subject_start(&job->subject, NULL, one_thread);
	job->surface = blitd_surface_create_screen(job->subject.blitd, NULL, NULL);
	draw_through_socket(job);
	compare(name, (struct side){draw_through_socket, job, &job->subject},
		(struct side){draw_in_process, job}, 4, "drawing, transfer and a memcpy", 1.5);
	subject_stop(&job->subject);
	close(job->sockets[0]);
	close(job->sockets[1]);
	free(job->draft.data);
	free(job->published.data);
	free(job);
}

struct video {
	struct subject subject;
	struct blitd_surface *surface;
	bool drawing;
	struct image pages[2], buffers[2];
	int turn;
};

static void flip_frame(void *data)
{
	struct video *job = data;
	struct blitd_pixels page;
	subject_require(&job->subject, blitd_lock(job->surface, &page));
	if (job->drawing)
		memcpy(page.data, job->pages[0].data, SCREEN_BYTES);
	blitd_unlock(job->surface, NULL, 0, 0);
	subject_show(&job->subject);
}

static void copy_frame(void *data)
{
	struct video *job = data;
	job->turn ^= 1;
	memcpy(job->buffers[job->turn].data, job->pages[job->turn].data, SCREEN_BYTES);
}

static void measure_flip(const char *name)
{
	struct video job = {.drawing = true};
	subject_start(&job.subject, NULL, one_thread);
	struct blitd *blitd = job.subject.blitd;
	job.surface = blitd_surface_create_with(blitd, NULL, SCREEN_WIDTH, SCREEN_HEIGHT,
		BLITD_FORMAT_XRGB8888, BLITD_SURFACE_OPTIONS(.flip = true));
	blitd_set_surface(
		blitd_object_create(blitd, NULL, BLITD_KIND_SPRITE), BLITD_PROPERTY_SURFACE, job.surface);
	for (int i = 0; i < 2; i++) {
		job.pages[i] = image_allocate(SCREEN_WIDTH, SCREEN_HEIGHT, FORMAT(XRGB8888));
		job.buffers[i] = image_allocate(SCREEN_WIDTH, SCREEN_HEIGHT, FORMAT(XRGB8888));
		art_backdrop(&job.pages[i]);
		flip_frame(&job);
	}
	job.drawing = false;
	compare(name, (struct side){flip_frame, &job, &job.subject}, (struct side){copy_frame, &job}, 4,
		"a memcpy", 1.3);
	subject_stop(&job.subject);
	for (int i = 0; i < 2; i++) {
		free(job.pages[i].data);
		free(job.buffers[i].data);
	}
}

struct walk {
	struct subject subject;
	struct blitd_object *sprite;
	int x;
};

static void step(void *data)
{
	struct walk *walk = data;
	walk->x = (walk->x + 3) % (SCREEN_WIDTH - 32);
	blitd_move(walk->sprite, walk->x, 50);
	subject_show(&walk->subject);
}

static struct side start_walk(struct walk *walk, int still)
{
	subject_start(&walk->subject, NULL, one_thread);
	walk->sprite = subject_add_sprite(&walk->subject, 0, 50);
	subject_add_crowd(&walk->subject, still, NULL);
	return (struct side){step, walk, &walk->subject};
}

static void measure_walk(const char *name)
{
	struct walk many = {0}, few = {0};
	compare(name, start_walk(&many, bench_quick ? 2000 : 100000), start_walk(&few, 1000), 200,
		"among 1,000", 1.5);
	subject_stop(&many.subject);
	subject_stop(&few.subject);
}

void measure_costs(void)
{
	static const struct {
		const char *name;
		void (*measure)(const char *name);
	} figures[] = {
		{"daemon: 10k rectangles 8×8, drawn and committed", measure_rects},
		{"daemon: a frame from a flip surface", measure_flip},
		{"daemon: moving one sprite among 100,000", measure_walk},
	};
	for (size_t i = 0; i < LENGTH(figures); i++)
		if (bench_wants(figures[i].name))
			figures[i].measure(figures[i].name);
}
