/* A few threads that lend a hand with a job, and otherwise sleep. */
#pragma once

#define POOL_MAX_THREADS 16

struct pool;

/* Takes parts of some work until none is left. */
typedef void pool_job(void *data);

/* One for each processor that this process may use, up to the few that memory can keep fed. */
int pool_default_size(void);

/* `size` counts the caller, and threads that cannot start are done without. NULL without memory. */
struct pool *pool_create(int size);
void pool_destroy(struct pool *pool);

/*
 * Runs a job here, and on each thread that wakes before the work has run out, so a busy processor
 * is not waited for. Returns when all are done. A NULL pool has no threads.
 */
void pool_run(struct pool *pool, pool_job *job, void *data);

/* For choosing working memory: below its pool's size, and 0 on any thread that is not a pool's. */
int pool_worker_index(void);
