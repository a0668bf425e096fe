/* The colours of indexed surfaces. Like pixels, they are edited in a draft and then published. */
#pragma once

#include "daemon/scene/account/account.h"
#include "render/pixel/image.h"

struct surface;

/* A range of entries whose colours are shown moved up, wrapping round. */
struct palette_rotation {
	struct list link; /* in palette.rotations */
	uint16_t first, count;
	int32_t shift;
};

struct palette {
	struct color_table plain; /* as it was set */
	struct color_table table; /* as it is shown: after its base's rotations, and then its own */
	struct list rotations;
	struct list review_link; /* in its account's `palettes` */
	struct account *account;
	uint32_t references;
	struct list surfaces; /* surface.palette_link */
	struct list drafts; /* palette_draft.link */
	const struct palette_draft *pending; /* the one that the open edit is to publish, or NULL */
	struct list mapped; /* palette.base_link: those that have this one as their base */
	/* A mapped palette's entries are indices into its base, and its table follows. */
	struct palette *base;
	struct list base_link;
	uint8_t indices[16];
};

/* One connection's edits. It lasts until the transaction ends. */
struct palette_draft {
	struct palette *palette;
	const struct list *open; /* its transaction's list, which also tells whose it is */
	struct list link, open_link;
	uint32_t entries[256]; /* premultiplied colours, or indices */
	bool edited[256];
	struct color_table view;
};

/* One reference to a palette that starts as `table`, or maps into `base`. NULL with a fault. */
struct palette *palette_create(struct account *account, const struct color_table *table,
	struct palette *base, struct fault *fault);
/* Tolerates NULL. */
void palette_unref(struct palette *palette);

/* Finds or makes the draft that belongs in the list `open`. NULL with a fault. */
struct palette_draft *palette_draft(
	struct palette *palette, struct list *open, struct fault *fault);

/* The colours with the edits in `open`. Valid until the transaction ends. NULL with a fault. */
const struct color_table *palette_view(
	struct palette *palette, struct list *open, struct fault *fault);

/* Says that its rotations have changed, and puts it on its account's list. */
void palette_review(struct palette *palette);

/* The `table` that it will have once the open edit is applied. */
void palette_pending_table(const struct palette *palette, struct color_table *table);

/* Visits the surfaces that have it, or one that is mapped into it. */
void palette_visit(struct palette *palette, void (*visit)(struct surface *surface));

/* Takes in what is pending, and its rotations. Visits each surface whose colours that changes. */
void palette_refresh(struct palette *palette, void (*recolored)(struct surface *surface));
void palette_draft_destroy(struct palette_draft *draft);
