/* The virtual terminal under the picture, whose console must neither draw nor read keys. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Sent while it is taken. The first asks to leave it, and awaits vt_answer(). */
#define VT_LEAVE_SIGNAL SIGUSR1
#define VT_ENTER_SIGNAL SIGUSR2

struct vt;

/* The controlling terminal, else that on standard input, else that on screen. NULL sets errno. */
struct vt *vt_create(void);
/* Leaves its modes as they are. Accepts NULL. */
void vt_destroy(struct vt *vt);

/*
 * Enters graphics mode, mutes the keyboard, and makes switches wait for an answer. All of that
 * outlives the process. Returns false with errno set.
 */
bool vt_take(struct vt *vt);
/* Undoes it, whoever did it. That takes the screen even from a DRM master. Fails as above. */
bool vt_give_back(struct vt *vt);

void vt_answer(struct vt *vt, bool may_leave);
/* Whether it is blitd's alone, as under systemd, and so has no shell. Accepts NULL. */
bool vt_is_own(const struct vt *vt);
bool vt_in_front(struct vt *vt);
/* Asks for a switch, which comes later. 0 means to this terminal. */
void vt_switch(struct vt *vt, int number);
/* Shows the first terminal, if this one is blitd's own. Accepts NULL. */
void vt_vacate(struct vt *vt);
