/* The thread that sets text. All of these are for the main thread. */
#pragma once

#include "render/text/text.h"
#include "util/list.h"

struct text_worker;

/* The jobs of one user, which takes turns with the others. All zeros is an empty one. */
struct text_queue {
	struct list link; /* in the worker's, while it has jobs */
	struct list jobs[2]; /* the second are those in bulk */
	size_t turn;
};

struct text_job {
	void *owner; /* the caller's */
	struct text_result result;
	struct fault *fault; /* NULL if it succeeded, and needs no more room */
	uint32_t fonts; /* text_worker_fonts() when it was set */

	struct list link;
	struct text_queue *queue; /* while it waits there */
	size_t room;
	struct text_spec spec;
	char strings[];
};

/* The thread starts with the first job. Returns NULL when out of memory or descriptors. */
struct text_worker *text_worker_create(void);
/* Every job must be destroyed. */
void text_worker_destroy(struct text_worker *worker);

/* Adds a folder of fonts to the system's, before the first job. The path is borrowed. */
void text_worker_add_fonts(struct text_worker *worker, const char *folder);

/* Has the fonts read again, for changes that inotify cannot see, such as a mount. */
void text_worker_reload_fonts(struct text_worker *worker);
/* Counts the times that the fonts have changed. A job with another number is out of date. */
uint32_t text_worker_fonts(struct text_worker *worker);

/* An eventfd, which is written when a job is done or the fonts change. Only the caller reads it. */
int text_worker_fd(const struct text_worker *worker);

/* Copies the spec. Jobs in bulk take turns with the rest of the queue, which must outlive them. */
struct text_job *text_job_create(struct text_worker *worker, struct text_queue *queue,
	const struct text_spec *spec, bool bulk, struct fault *fault);
/* Runs a job again that has been taken with `result.needs`, and gives it that room. */
void text_job_grant(struct text_worker *worker, struct text_queue *queue, struct text_job *job);
/* At any stage, without waiting. */
void text_job_destroy(struct text_worker *worker, struct text_job *job);

/* The next job that is done, or NULL. With `wait` there must be one still to come. */
struct text_job *text_worker_take(struct text_worker *worker, bool wait);
