#include "util/pool.h"

#include <sched.h>
#include <stdlib.h>

#include "util/macros.h"
#include "util/thread.h"

#define MOST_BY_DEFAULT 4

struct pool {
	pthread_mutex_t lock;
	pthread_cond_t wanted, finished;
	pool_job *job; /* NULL once the work has run out */
	void *data;
	int started, working;
	bool stopping;
	int count;
	pthread_t threads[];
};

static _Thread_local int worker_index;

int pool_worker_index(void)
{
	return worker_index;
}

int pool_default_size(void)
{
	cpu_set_t usable;
	if (sched_getaffinity(0, sizeof(usable), &usable) < 0)
		return MOST_BY_DEFAULT; /* there are more than the set holds */
	return MIN(CPU_COUNT(&usable), MOST_BY_DEFAULT);
}

/* Called with the lock held. */
static void take_part(struct pool *pool)
{
	pool_job *job = pool->job;
	pool->working++;
	pthread_mutex_unlock(&pool->lock);
	job(pool->data);
	pthread_mutex_lock(&pool->lock);
	pool->job = NULL;
	if (--pool->working == 0)
		pthread_cond_signal(&pool->finished);
}

static void *serve(void *data)
{
	struct pool *pool = data;
	pthread_setname_np(pthread_self(), "blitd-paint");
	pthread_mutex_lock(&pool->lock);
	worker_index = ++pool->started;
	while (!pool->stopping) {
		if (pool->job)
			take_part(pool);
		else
			pthread_cond_wait(&pool->wanted, &pool->lock);
	}
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

struct pool *pool_create(int size)
{
	struct pool *pool = calloc(1, sizeof(*pool) + (size_t)size * sizeof(*pool->threads));
	if (!pool)
		return NULL;
	pthread_mutex_init(&pool->lock, NULL);
	pthread_cond_init(&pool->wanted, NULL);
	pthread_cond_init(&pool->finished, NULL);
	while (pool->count < size - 1 && thread_start(&pool->threads[pool->count], serve, pool))
		pool->count++;
	return pool;
}

void pool_destroy(struct pool *pool)
{
	if (!pool)
		return;
	pthread_mutex_lock(&pool->lock);
	pool->stopping = true;
	pthread_cond_broadcast(&pool->wanted);
	pthread_mutex_unlock(&pool->lock);
	for (int i = 0; i < pool->count; i++)
		pthread_join(pool->threads[i], NULL);
	pthread_cond_destroy(&pool->finished);
	pthread_cond_destroy(&pool->wanted);
	pthread_mutex_destroy(&pool->lock);
	free(pool);
}

void pool_run(struct pool *pool, pool_job *job, void *data)
{
	if (!pool) {
		job(data);
		return;
	}
	pthread_mutex_lock(&pool->lock);
	pool->job = job;
	pool->data = data;
	pthread_cond_broadcast(&pool->wanted);
	take_part(pool);
	while (pool->working)
		pthread_cond_wait(&pool->finished, &pool->lock);
	pthread_mutex_unlock(&pool->lock);
}
