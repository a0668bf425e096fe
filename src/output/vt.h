/* The virtual terminal under the picture, whose console must not draw while blitd does. */
#pragma once

struct vt;

/*
 * Puts the controlling terminal, or else the console on screen, in graphics mode. Returns NULL if
 * there is none that blitd may change, which is no failure.
 */
struct vt *vt_create(void);

/* Brings back the text console. That takes the screen even from a DRM master. Accepts NULL. */
void vt_destroy(struct vt *vt);
