/*
 * Clients' own copies of an output's picture: screenshots, and those that viewers keep up to date.
 */
#pragma once

#include "daemon/server/clients/client.h"

/* Passes on what the scene reports. */
void server_damaged(struct server *server, struct rect area);

/* Answers a waiting `watch` if the picture has changed. Returns whether it queued an event. */
bool viewer_update(struct client *client);

/* Tolerates NULL. */
void capture_destroy(struct capture *capture);
