#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Starts a thread with every signal blocked, since the loop reads those from descriptors. */
bool thread_start(pthread_t *thread, void *(*run)(void *data), void *data);
