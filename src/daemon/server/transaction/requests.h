/* What the files that handle a transaction's requests share. Faults go to `transaction->fault`. */
#pragma once

#include "daemon/server/transaction/transaction.h"

typedef bool request_handler(struct transaction *transaction, const union request *request);

/* surfaces.c */
request_handler run_create_surface, run_create_screen, run_find_surface, run_unlock;
request_handler name_surface, name_screen, confirm_surface;

/* drawing.c */
request_handler run_draw;
void drawing_stop(struct drawing *drawing);

/* palettes.c */
request_handler run_set_palette;
/* A reference to the palette for a new surface, or NULL if its format needs none. */
bool choose_palette(struct transaction *transaction, const struct image *geometry,
	enum blitd_palette_use use, uint32_t other_id, struct palette **palette);
/* Whether `entries` are whole, and fit a palette of `size` from `first` on. */
bool check_entries(uint32_t first, struct wire_bytes entries, uint32_t size, struct fault *fault);

/* outputs.c */
request_handler run_set_output;
request_handler check_set_output_palette, apply_set_output_palette;
/* As scene_find_view(), with a fault. */
const struct scene_view *find_view(struct transaction *transaction, const char *output);

/* objects.c */
request_handler run_create_object, run_find_object, run_remove, run_remove_matching, run_set,
	run_unset, run_keep, run_expect, run_set_pointer;
bool check_property(uint32_t id, struct fault *fault);
/* Reads the value of any property but a string. Its range is not checked. */
bool read_words(const struct wire_property *property, struct wire_bytes bytes, union value *value,
	struct fault *fault);

/* animations.c */
request_handler run_animate, run_sequence;

/* handles.c */

/* Gives an unused id a reference to the resource. */
bool handle_bind(struct transaction *transaction, uint32_t id, struct resource *resource);
void handle_unbind(struct transaction *transaction, uint32_t id);
/* NULL if the id is unused. */
struct resource *handle_peek(const struct transaction *transaction, uint32_t id);
/* The lowest id that stands for the resource, or 0. */
uint32_t handle_find(const struct transaction *transaction, const struct resource *resource);
/* These return NULL with a fault that blames `field`. */
struct resource *handle_get(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault);
struct draft *handle_draft(
	const struct transaction *transaction, uint32_t id, const char *field, struct fault *fault);

/* Whether text is UTF-8 of at most `limit` bytes. */
bool check_text(const char *text, size_t limit, const char *field, struct fault *fault);
