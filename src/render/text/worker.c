#include "render/text/worker.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "render/text/typesetter.h"
#include "util/thread.h"

/* In bytes: what a job may take without asking, and what may wait before it has been charged. */
#define FREE_ROOM ((size_t)2 << 20)
#define MOST_UNTAKEN ((size_t)2 << 20)

struct text_worker {
	int fd, wake_fd;
	const char *font_folder;
	pthread_t thread;
	bool started;

	pthread_mutex_t lock; /* of all below, every queue, and every job's place in one */
	pthread_cond_t finished;
	struct list queues, done;
	struct text_job *running; /* set to NULL, it is the thread's to free */
	size_t untaken; /* bytes of results since `done` was last empty */
	uint32_t fonts;
	bool asleep, reload, stopping;
};

void text_result_finish(struct text_result *result)
{
	free(result->letters.data);
	free(result->outline.data);
	free(result->segments);
	free(result->strings);
	*result = (struct text_result){0};
}

size_t text_result_size(const struct text_result *result)
{
	return image_size(&result->letters) + image_size(&result->outline) +
		result->segment_count * sizeof(*result->segments) + result->strings_size;
}

bool text_fail_thread(struct fault *fault)
{
	return FAIL(fault, BLITD_ERROR_MEMORY, NULL,
		"blitd cannot start a thread to set text (%s); raise its limit on tasks, or try again",
		strerror(errno));
}

static void free_job(struct text_job *job)
{
	text_result_finish(&job->result);
	free(job->fault);
	free(job);
}

static struct text_job *pop(struct list *list)
{
	return list_empty(list) ? NULL : CONTAINER_OF(list_pop(list), struct text_job, link);
}

static void enqueue(
	struct text_worker *worker, struct text_queue *queue, struct text_job *job, bool bulk)
{
	if (!queue->link.next) {
		list_append(&worker->queues, &queue->link);
		list_init(&queue->jobs[0]);
		list_init(&queue->jobs[1]);
	}
	list_append(&queue->jobs[bulk], &job->link);
	job->queue = queue;
}

static void unlink_job(struct text_job *job)
{
	struct text_queue *queue = job->queue;
	list_remove(&job->link);
	job->queue = NULL;
	if (queue && list_empty(&queue->jobs[0]) && list_empty(&queue->jobs[1])) {
		list_remove(&queue->link);
		*queue = (struct text_queue){0};
	}
}

static struct text_job *next_job(struct text_worker *worker)
{
	if (list_empty(&worker->queues))
		return NULL;
	struct text_queue *queue = CONTAINER_OF(list_pop(&worker->queues), struct text_queue, link);
	list_append(&worker->queues, &queue->link);
	queue->turn ^= !list_empty(&queue->jobs[queue->turn ^ 1]);
	struct text_job *job = pop(&queue->jobs[queue->turn]);
	unlink_job(job);
	return job;
}

/* The functions down to work() are called with the lock held, and let go of it while they wait. */

static void follow_fonts(struct text_worker *worker, struct typesetter *typesetter, bool wary)
{
	bool asked = worker->reload;
	worker->reload = false;
	pthread_mutex_unlock(&worker->lock);
	bool changed = typesetter_fonts_changed(typesetter) || asked;
	if (changed)
		typesetter_reload(typesetter, wary);
	pthread_mutex_lock(&worker->lock);
	if (changed) {
		worker->fonts++;
		eventfd_write(worker->fd, 1);
	}
}

/* A second disturbance leaves out the files that are changing, so the third try is the last. */
static bool set_text(
	struct text_worker *worker, struct typesetter *typesetter, struct text_job *job)
{
	for (bool again = false;; again = true) {
		job->fonts = worker->fonts;
		pthread_mutex_unlock(&worker->lock);
		text_result_finish(&job->result);
		bool succeeded =
			typesetter_run(typesetter, &job->spec, job->room, &job->result, job->fault);
		bool disturbed = typesetter_was_disturbed(typesetter);
		pthread_mutex_lock(&worker->lock);
		if (!disturbed)
			return succeeded;
		follow_fonts(worker, typesetter, again);
	}
}

static void run_job(struct text_worker *worker, struct typesetter *typesetter, struct text_job *job)
{
	if (!set_text(worker, typesetter, job)) {
		text_result_finish(&job->result);
	} else if (!job->result.needs) {
		free(job->fault);
		job->fault = NULL;
	}
	if (!worker->running) {
		free_job(job);
		return;
	}
	worker->running = NULL;
	worker->untaken += text_result_size(&job->result);
	list_append(&worker->done, &job->link);
	pthread_cond_signal(&worker->finished);
	eventfd_write(worker->fd, 1);
}

static void doze(struct text_worker *worker, struct typesetter *typesetter)
{
	worker->asleep = true;
	pthread_mutex_unlock(&worker->lock);
	struct pollfd watches[] = {{worker->wake_fd, POLLIN}, {typesetter_fd(typesetter), POLLIN}};
	if (!typesetter_fonts_changed(typesetter))
		poll(watches, LENGTH(watches), -1);
	eventfd_read(worker->wake_fd, &(eventfd_t){0});
	pthread_mutex_lock(&worker->lock);
	worker->asleep = false;
}

static void *work(void *data)
{
	struct text_worker *worker = data;
	struct typesetter *typesetter = typesetter_create(worker->font_folder);
	pthread_mutex_lock(&worker->lock);
	for (;;) {
		follow_fonts(worker, typesetter, false);
		if (worker->stopping)
			break;
		worker->running = worker->untaken < MOST_UNTAKEN ? next_job(worker) : NULL;
		if (worker->running)
			run_job(worker, typesetter, worker->running);
		else if (!worker->reload)
			doze(worker, typesetter);
	}
	pthread_mutex_unlock(&worker->lock);
	typesetter_destroy(typesetter);
	return NULL;
}

static void unlock_and_wake(struct text_worker *worker)
{
	bool asleep = worker->asleep;
	worker->asleep = false;
	pthread_mutex_unlock(&worker->lock);
	if (asleep)
		eventfd_write(worker->wake_fd, 1);
}

/* After a job has left `done`. */
static void unlock_after_taking(struct text_worker *worker)
{
	bool resumes = list_empty(&worker->done) && worker->untaken >= MOST_UNTAKEN;
	if (list_empty(&worker->done))
		worker->untaken = 0;
	if (resumes)
		unlock_and_wake(worker);
	else
		pthread_mutex_unlock(&worker->lock);
}

struct text_worker *text_worker_create(void)
{
	struct text_worker *worker = malloc(sizeof(*worker));
	if (!worker)
		return NULL;
	*worker = (struct text_worker){
		.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
		.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.finished = PTHREAD_COND_INITIALIZER,
	};
	list_init(&worker->queues);
	list_init(&worker->done);
	if (worker->fd >= 0 && worker->wake_fd >= 0)
		return worker;
	text_worker_destroy(worker);
	return NULL;
}

void text_worker_destroy(struct text_worker *worker)
{
	if (!worker)
		return;
	if (worker->started) {
		pthread_mutex_lock(&worker->lock);
		worker->stopping = true;
		unlock_and_wake(worker);
		pthread_join(worker->thread, NULL);
	}
	if (worker->fd >= 0)
		close(worker->fd);
	if (worker->wake_fd >= 0)
		close(worker->wake_fd);
	free(worker);
}

void text_worker_add_fonts(struct text_worker *worker, const char *folder)
{
	worker->font_folder = folder;
}

void text_worker_reload_fonts(struct text_worker *worker)
{
	pthread_mutex_lock(&worker->lock);
	worker->reload = worker->started;
	unlock_and_wake(worker);
}

uint32_t text_worker_fonts(struct text_worker *worker)
{
	pthread_mutex_lock(&worker->lock);
	uint32_t fonts = worker->fonts;
	pthread_mutex_unlock(&worker->lock);
	return fonts;
}

int text_worker_fd(const struct text_worker *worker)
{
	return worker->fd;
}

static bool start(struct text_worker *worker, struct fault *fault)
{
	if (!worker->started)
		worker->started = thread_start(&worker->thread, work, worker);
	return worker->started || text_fail_thread(fault);
}

struct text_job *text_job_create(struct text_worker *worker, struct text_queue *queue,
	const struct text_spec *spec, bool bulk, struct fault *fault)
{
	if (!start(worker, fault))
		return NULL;
	size_t text_size = strlen(spec->text) + 1, font_size = strlen(spec->font) + 1;
	struct text_job *job = calloc(1, sizeof(*job) + text_size + font_size);
	struct fault *own_fault = calloc(1, sizeof(*own_fault));
	if (!job || !own_fault) {
		free(job);
		free(own_fault);
		(void)FAIL_NO_MEMORY(fault);
		return NULL;
	}
	job->fault = own_fault;
	job->room = FREE_ROOM;
	job->spec = (struct text_spec){memcpy(job->strings, spec->text, text_size),
		memcpy(job->strings + text_size, spec->font, font_size), spec->style};
	pthread_mutex_lock(&worker->lock);
	enqueue(worker, queue, job, bulk);
	unlock_and_wake(worker);
	return job;
}

void text_job_grant(struct text_worker *worker, struct text_queue *queue, struct text_job *job)
{
	/* Glyphs that were rendered before may have been forgotten by its next turn. */
	job->room = job->result.needs + FREE_ROOM;
	pthread_mutex_lock(&worker->lock);
	enqueue(worker, queue, job, false);
	unlock_and_wake(worker);
}

void text_job_destroy(struct text_worker *worker, struct text_job *job)
{
	pthread_mutex_lock(&worker->lock);
	bool running = worker->running == job;
	if (running)
		worker->running = NULL;
	else
		unlink_job(job);
	unlock_after_taking(worker);
	if (!running)
		free_job(job);
}

struct text_job *text_worker_take(struct text_worker *worker, bool wait)
{
	pthread_mutex_lock(&worker->lock);
	while (wait && list_empty(&worker->done))
		pthread_cond_wait(&worker->finished, &worker->lock);
	struct text_job *job = pop(&worker->done);
	unlock_after_taking(worker);
	return job;
}
