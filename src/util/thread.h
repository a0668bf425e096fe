#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Blocks its signals, since the loop reads those from descriptors. Returns false with errno set. */
bool thread_start(pthread_t *thread, void *(*run)(void *data), void *data);

/* Whether so many more could run at once, by trying. Returns false with errno set. */
bool threads_can_start(int count);
