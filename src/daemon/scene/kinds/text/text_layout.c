#include "daemon/scene/kinds/text/text_layout.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/scene/private.h"
#include "render/text/worker.h"

/* What a request asks for beyond this many layouts is work in bulk. */
#define FEW_LAYOUTS 16

struct text_layout {
	struct text_spec spec; /* first, as its key; the strings are the job's */
	struct scene *scene;
	struct account *account;
	struct text_job *job;
	struct list waiters;
	size_t charged;
	uint32_t references;
	bool pending;
	bool listed; /* in the account's tree */
	bool large; /* it is one of the account's `large_texts` */
};

static int compare(const void *left, const void *right)
{
	const struct text_spec *a = left, *b = right;
	int order = memcmp(&a->style, &b->style, sizeof(a->style));
	if (!order)
		order = strcmp(a->font, b->font);
	return order || a->text == b->text ? order : strcmp(a->text, b->text);
}

static void unlist(struct text_layout *layout)
{
	if (layout->listed)
		tdelete(layout, &layout->account->layouts, compare);
	layout->listed = false;
}

struct text_layout *text_layout_find(const struct account *account, const struct text_spec *spec)
{
	void **node = tfind(spec, &account->layouts, compare);
	struct text_layout *layout = node ? *node : NULL;
	if (!layout || layout->pending || layout->job->fonts >= layout->scene->fonts)
		return layout;
	unlist(layout);
	return NULL;
}

static bool take_room(struct text_layout *layout, size_t size, struct fault *fault)
{
	struct account *account = layout->account;
	if (size > account->text_room && !account_charge(account, size - account->text_room, fault))
		return false;
	account->text_room = MAX(account->text_room, size);
	account->large_texts += !layout->large;
	layout->large = true;
	return true;
}

static void give_room_back(struct text_layout *layout)
{
	struct account *account = layout->account;
	if (layout->large && --account->large_texts == 0) {
		account_refund(account, account->text_room);
		account->text_room = 0;
	}
	layout->large = false;
}

static void destroy(struct text_layout *layout)
{
	if (layout->job)
		text_job_destroy(layout->scene->text_worker, layout->job);
	give_room_back(layout);
	account_refund(layout->account, layout->charged);
	account_free(layout->account, layout, sizeof(*layout));
}

static bool charge(struct text_layout *layout, size_t size, struct fault *fault)
{
	if (!account_charge(layout->account, size, fault))
		return false;
	layout->charged += size;
	return true;
}

static bool start(
	struct text_layout *layout, const struct text_spec *spec, bool bulk, struct fault *fault)
{
	size_t size = sizeof(*layout->job) + sizeof(*fault) + strlen(spec->text) + strlen(spec->font);
	if (!charge(layout, size, fault))
		return false;
	layout->job = text_job_create(
		layout->scene->text_worker, &layout->account->text_queue, spec, bulk, fault);
	if (!layout->job)
		return false;
	layout->job->owner = layout;
	layout->spec = layout->job->spec;
	layout->listed = tsearch(layout, &layout->account->layouts, compare);
	return layout->listed || FAIL_NO_MEMORY(fault);
}

struct text_layout *text_layout_request(struct scene *scene, struct account *account,
	const struct text_spec *spec, bool bulk, struct fault *fault)
{
	struct text_layout *layout = text_layout_find(account, spec);
	if (layout)
		return text_layout_ref(layout);
	if (strlen(spec->font) > BLITD_MAX_NAME) {
		fault_set(fault, BLITD_ERROR_LIMIT, "font", "the font has %zu bytes; use at most %d",
			strlen(spec->font), BLITD_MAX_NAME);
		return NULL;
	}
	layout = account_alloc(account, sizeof(*layout), fault);
	if (!layout)
		return NULL;
	*layout =
		(struct text_layout){.scene = scene, .account = account, .references = 1, .pending = true};
	list_init(&layout->waiters);
	if (start(layout, spec, bulk, fault))
		return layout;
	scene->text_failed |= fault->error == BLITD_ERROR_MEMORY;
	destroy(layout);
	return NULL;
}

struct text_layout *text_layout_ref(struct text_layout *layout)
{
	layout->references++;
	return layout;
}

void text_layout_unref(struct text_layout *layout)
{
	if (!layout || --layout->references)
		return;
	unlist(layout);
	destroy(layout);
}

const struct text_spec *text_layout_spec(const struct text_layout *layout)
{
	return &layout->spec;
}

bool text_layout_pending(const struct text_layout *layout)
{
	return layout && layout->pending;
}

const struct text_result *text_layout_result(const struct text_layout *layout)
{
	return layout && !layout->pending && !layout->job->fault ? &layout->job->result : NULL;
}

void text_waiter_set(struct text_waiter *waiter, struct object *object, struct text_layout *layout)
{
	struct text_layout *old = waiter->layout;
	if (old) {
		list_remove(&waiter->link);
		old->scene->text_waiters--;
	}
	*waiter = (struct text_waiter){.layout = layout, .object = object};
	if (layout) {
		list_append(&text_layout_ref(layout)->waiters, &waiter->link);
		layout->scene->text_waiters++;
	}
	text_layout_unref(old);
}

static size_t held_count(const struct text_hold *hold)
{
	return hold->layouts.size / sizeof(struct text_layout *);
}

static struct text_layout *held(const struct text_hold *hold, size_t index)
{
	return ((struct text_layout **)hold->layouts.data)[index];
}

struct text_layout *text_hold_add(
	struct text_hold *hold, const struct text_spec *spec, struct fault *fault)
{
	if (!buffer_reserve(&hold->layouts, sizeof(struct text_layout *))) {
		(void)FAIL_NO_MEMORY(fault);
		return NULL;
	}
	bool bulk = held_count(hold) >= FEW_LAYOUTS;
	struct text_layout *layout = text_layout_request(hold->scene, hold->account, spec, bulk, fault);
	if (!layout)
		return NULL;
	*(struct text_layout **)buffer_add(&hold->layouts, sizeof(struct text_layout *)) = layout;
	if (layout->pending || !layout->job->fault)
		return layout;
	const struct fault *cause = layout->job->fault;
	fault_set(fault, cause->error, cause->field, "%s", cause->message);
	return NULL;
}

/* One refusal ends the wait, since it refuses the whole request. */
bool text_hold_waiting(struct text_hold *hold)
{
	while (hold->passed < held_count(hold) && text_layout_result(held(hold, hold->passed)))
		hold->passed++;
	return hold->passed < held_count(hold) && held(hold, hold->passed)->pending;
}

struct text_layout *text_hold_awaited(struct text_hold *hold)
{
	return text_hold_waiting(hold) ? held(hold, hold->passed) : NULL;
}

void text_hold_retry(struct text_hold *hold)
{
	hold->passed = held_count(hold);
	hold->retries++;
}

void text_hold_release(struct text_hold *hold)
{
	for (size_t i = 0; i < held_count(hold); i++)
		text_layout_unref(held(hold, i));
	buffer_finish(&hold->layouts);
	*hold = (struct text_hold){.scene = hold->scene, .account = hold->account};
}

void scene_add_fonts(struct scene *scene, const char *folder)
{
	text_worker_add_fonts(scene->text_worker, folder);
}

void scene_reload_fonts(struct scene *scene)
{
	text_worker_reload_fonts(scene->text_worker);
}

bool scene_text_failed(const struct scene *scene)
{
	return scene->text_failed;
}

static bool update_labels_in(struct scene *scene, const struct container *container)
{
	bool any = false;
	list_for_each (struct object, object, &container->children, sibling_link) {
		if (object->kind == BLITD_KIND_TEXT) {
			object_update(scene, object);
			any = true;
		}
		if (object->container)
			any |= update_labels_in(scene, object->container);
	}
	return any;
}

bool scene_update_labels(struct scene *scene)
{
	scene->text_failed = false;
	return update_labels_in(scene, &scene->top_level);
}

int scene_text_fd(const struct scene *scene)
{
	return text_worker_fd(scene->text_worker);
}

/* Returns whether an object was waiting for it. */
static bool take_in(struct text_job *job)
{
	struct text_layout *layout = job->owner;
	struct fault fault = {0};
	if (job->result.needs && take_room(layout, job->result.needs, job->fault)) {
		text_job_grant(layout->scene->text_worker, &layout->account->text_queue, job);
		return false;
	}
	give_room_back(layout);
	if (!job->fault && !charge(layout, text_result_size(&job->result), &fault)) {
		job->fault = malloc(sizeof(fault));
		if (job->fault) {
			*job->fault = fault;
			text_result_finish(&job->result);
		}
	}
	layout->scene->text_failed |= job->fault && job->fault->error == BLITD_ERROR_MEMORY;
	layout->pending = false;
	bool awaited = !list_empty(&layout->waiters);
	text_layout_ref(layout);
	while (!list_empty(&layout->waiters)) {
		struct text_waiter *waiter = CONTAINER_OF(layout->waiters.next, struct text_waiter, link);
		/* It waits for something else afterwards, or nothing. */
		object_update(layout->scene, waiter->object);
	}
	text_layout_unref(layout);
	return awaited;
}

bool scene_collect_text(struct scene *scene)
{
	/* First, so that every job that was set in older fonts has been taken in. */
	uint32_t fonts = text_worker_fonts(scene->text_worker);
	bool changed = false;
	for (struct text_job *job; (job = text_worker_take(scene->text_worker, false));)
		changed |= take_in(job);
	if (fonts == scene->fonts)
		return changed;
	scene->fonts = fonts;
	return scene_update_labels(scene) || changed;
}

void scene_await_text(struct scene *scene)
{
	while (scene->text_waiters)
		take_in(text_worker_take(scene->text_worker, true));
}

bool text_style_init(struct text_style *style, int32_t size, int32_t width, struct fault *fault)
{
	*style = (struct text_style){.size = size >> 8, .width = width};
	if (!value_check(BLITD_PROPERTY_FONT_SIZE, &(union value){{size}}, fault))
		return false;
	return width >= 0 ||
		FAIL(fault, BLITD_ERROR_INVALID, "width", "the width is %d; use 0 or more", width);
}
