#include "text/worker.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "text/typesetter.h"
#include "util/thread.h"

struct text_worker {
	int fd;
	const char *font_folder;
	pthread_t thread;
	bool started;

	pthread_mutex_t lock; /* of all below, every queue, and every job's place in one */
	pthread_cond_t queued, finished;
	struct list queues, done;
	struct text_job *running; /* set to NULL, it is the thread's to free */
	bool stopping;
};

void text_result_finish(struct text_result *result)
{
	free(result->letters.data);
	free(result->outline.data);
	free(result->pieces);
	*result = (struct text_result){0};
}

size_t text_result_size(const struct text_result *result)
{
	return image_size(&result->letters) + image_size(&result->outline) +
		result->piece_count * sizeof(*result->pieces);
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

static void run_job(struct typesetter *typesetter, struct text_job *job)
{
	if (typesetter_run(typesetter, &job->spec, &job->result, job->fault)) {
		free(job->fault);
		job->fault = NULL;
	} else {
		text_result_finish(&job->result);
	}
}

static void *work(void *data)
{
	struct text_worker *worker = data;
	struct typesetter *typesetter = typesetter_create(worker->font_folder);
	pthread_mutex_lock(&worker->lock);
	while (!worker->stopping) {
		struct text_job *job = worker->running = next_job(worker);
		if (!job) {
			pthread_cond_wait(&worker->queued, &worker->lock);
			continue;
		}
		pthread_mutex_unlock(&worker->lock);
		run_job(typesetter, job);
		pthread_mutex_lock(&worker->lock);
		if (!worker->running) {
			free_job(job);
			continue;
		}
		list_append(&worker->done, &job->link);
		pthread_cond_signal(&worker->finished);
		eventfd_write(worker->fd, 1);
	}
	pthread_mutex_unlock(&worker->lock);
	typesetter_destroy(typesetter);
	return NULL;
}

struct text_worker *text_worker_create(void)
{
	struct text_worker *worker = malloc(sizeof(*worker));
	if (!worker)
		return NULL;
	*worker = (struct text_worker){
		.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.queued = PTHREAD_COND_INITIALIZER,
		.finished = PTHREAD_COND_INITIALIZER,
	};
	list_init(&worker->queues);
	list_init(&worker->done);
	if (worker->fd >= 0)
		return worker;
	free(worker);
	return NULL;
}

void text_worker_destroy(struct text_worker *worker)
{
	if (!worker)
		return;
	if (worker->started) {
		pthread_mutex_lock(&worker->lock);
		worker->stopping = true;
		pthread_cond_signal(&worker->queued);
		pthread_mutex_unlock(&worker->lock);
		pthread_join(worker->thread, NULL);
	}
	close(worker->fd);
	free(worker);
}

void text_worker_add_fonts(struct text_worker *worker, const char *folder)
{
	worker->font_folder = folder;
}

int text_worker_fd(const struct text_worker *worker)
{
	return worker->fd;
}

static bool start(struct text_worker *worker)
{
	worker->started = thread_start(&worker->thread, work, worker);
	return worker->started;
}

struct text_job *text_job_create(struct text_worker *worker, struct text_queue *queue,
	const struct text_spec *spec, bool bulk, struct fault *fault)
{
	size_t text_size = strlen(spec->text) + 1, font_size = strlen(spec->font) + 1;
	struct text_job *job = calloc(1, sizeof(*job) + text_size + font_size);
	struct fault *room = calloc(1, sizeof(*room));
	if (!job || !room || !(worker->started || start(worker))) {
		free(job);
		free(room);
		(void)FAIL_NO_MEMORY(fault);
		return NULL;
	}
	job->fault = room;
	job->spec = (struct text_spec){memcpy(job->strings, spec->text, text_size),
		memcpy(job->strings + text_size, spec->font, font_size), spec->style};
	pthread_mutex_lock(&worker->lock);
	enqueue(worker, queue, job, bulk);
	pthread_mutex_unlock(&worker->lock);
	pthread_cond_signal(&worker->queued);
	return job;
}

void text_job_destroy(struct text_worker *worker, struct text_job *job)
{
	pthread_mutex_lock(&worker->lock);
	bool running = worker->running == job;
	if (running)
		worker->running = NULL;
	else
		unlink_job(job);
	pthread_mutex_unlock(&worker->lock);
	if (!running)
		free_job(job);
}

struct text_job *text_worker_take(struct text_worker *worker, bool wait)
{
	pthread_mutex_lock(&worker->lock);
	while (wait && list_empty(&worker->done))
		pthread_cond_wait(&worker->finished, &worker->lock);
	struct text_job *job = pop(&worker->done);
	pthread_mutex_unlock(&worker->lock);
	return job;
}
