/*
 * Changing the scene, whole or not at all.
 *
 * Edits change names and properties at once, so that each sees those before it, and leave a record
 * from which edit_undo() restores them. What is painted changes only in edit_apply(). One or the
 * other must follow before anything else uses the scene. A function that fails leaves the edit
 * open.
 */
#pragma once

#include "daemon/scene/tree/object.h"

/* Makes an object, or resets the one of that name. `name` may be empty. NULL with a fault. */
struct resource *edit_add_object(struct scene *scene, struct account *account, enum blitd_kind kind,
	const char *name, struct fault *fault);

/* Lists the name of a new surface, which succeeds any other that had it, and is kept as that was.
 */
bool edit_add_surface(struct scene *scene, struct surface *surface, struct fault *fault);

/* Has a newer surface succeed an old one, named or not. */
void edit_replace_surface(struct scene *scene, struct surface *old, struct surface *surface);

/* The live resource of that name, or NULL. */
struct resource *edit_find(struct scene *scene, const struct names *names, const char *name);

/* Whether it has been removed, by this edit or before, or an ancestor has. */
bool edit_is_gone(const struct resource *resource);

/* Whether it has that property, and has not been removed. */
bool edit_check_target(
	const struct resource *resource, enum blitd_property id, struct fault *fault);

/* `value` is borrowed, and NULL unsets. */
bool edit_set(struct scene *scene, struct resource *resource, enum blitd_property id,
	const union value *value, struct fault *fault);

void edit_remove(struct scene *scene, struct resource *resource);
bool edit_remove_matching(
	struct scene *scene, struct account *account, const char *pattern, struct fault *fault);

/* Checks what can be judged only once all edits are made. It must pass before
 * edit_apply(). */
bool edit_check(struct scene *scene, struct fault *fault);

/* Follows edit_check(), for an edit by this user. Fails if it raises their paint cost past the
 * limit. Without a `fault` it only counts, as for a restore onto another display. */
bool edit_check_cost(struct scene *scene, struct account *account, struct fault *fault);

/* Cannot fail. What the edit added or stopped keeping joins `owned`, by its owner_link. */
void edit_apply(struct scene *scene, struct list *owned);

void edit_undo(struct scene *scene);

/* A whole edit, which removes every resource in a list of owner links. */
void edit_remove_all(struct scene *scene, struct list *owned);
