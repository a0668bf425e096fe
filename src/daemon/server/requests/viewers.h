/* The `watch` request: a client's own copy of an output's picture, updated when it asks. */
#pragma once

#include "protocol/messages.h"
#include "util/fault.h"

struct client;
struct viewer;

bool answer_watch(struct client *client, const union request *request, struct fault *fault);

/* Answers a waiting `watch` if the picture has changed. Returns whether it queued an event. */
bool viewer_update(struct client *client);

/* Tolerates NULL. */
void viewer_destroy(struct viewer *viewer);
