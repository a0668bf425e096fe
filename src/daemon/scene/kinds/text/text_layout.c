#include "daemon/scene/kinds/text/text_layout.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/scene/tree/tree.h"
#include "render/text/worker.h"

/* What a request asks for once it holds this many layouts, old and new, is work in bulk. */
#define FEW_LAYOUTS 32

struct text_layout {
	struct text_spec spec; /* first, as its key; the strings are the job's */
	struct asset asset;
	struct text_cache *cache;
	struct account *account;
	struct text_job *job;
	struct list waiters;
	size_t charged;
	bool listed; /* in the account's tree */
	bool large; /* it is one of the account's `large_texts` */
};

static bool knows_natural_width(const struct text_spec *spec)
{
	return !(spec->style.width || spec->style.min_size) || spec->style.flows;
}

static struct text_style without_box(struct text_style style)
{
	style.width = style.height = style.lines = style.min_size = style.fit_height = style.flows = 0;
	return style;
}

static int compare_unboxed(const void *left, const void *right)
{
	const struct text_spec *a = left, *b = right;
	struct text_style styles[] = {without_box(a->style), without_box(b->style)};
	int order = memcmp(&styles[0], &styles[1], sizeof(*styles));
	if (!order)
		order = strcmp(a->font, b->font);
	if (!order && a->text != b->text)
		order = strcmp(a->text, b->text);
	return order ? order : knows_natural_width(a) - knows_natural_width(b);
}

/* The box comes last, so that the same text in any box can be found too. */
static int compare(const void *left, const void *right)
{
	const struct text_spec *a = left, *b = right;
	int order = compare_unboxed(a, b);
	return order ? order : memcmp(&a->style, &b->style, sizeof(a->style));
}

static void unlist(struct text_layout *layout)
{
	if (layout->listed)
		tdelete(layout, &layout->account->layouts, compare);
	layout->listed = false;
}

static bool has_old_fonts(const struct text_layout *layout)
{
	return !text_layout_pending(layout) && layout->job->fonts < layout->cache->fonts;
}

bool text_layout_is(const struct text_layout *layout, const struct text_spec *spec)
{
	return layout && !has_old_fonts(layout) && compare(layout, spec) == 0;
}

int32_t text_layout_natural_width(
	const struct account *account, const struct text_layout *likely, const struct text_spec *spec)
{
	if (!text_layout_result(likely) || has_old_fonts(likely) ||
		compare_unboxed(likely, spec) != 0) {
		void **node = tfind(spec, &account->layouts, compare_unboxed);
		likely = node ? *node : NULL;
	}
	return text_layout_result(likely) && !has_old_fonts(likely)
		? text_layout_result(likely)->natural_width
		: -1;
}

struct text_layout *text_layout_find(const struct account *account, const struct text_spec *spec)
{
	void **node = tfind(spec, &account->layouts, compare);
	struct text_layout *layout = node ? *node : NULL;
	if (!layout || !has_old_fonts(layout))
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

static void destroy(struct asset *asset)
{
	struct text_layout *layout = text_layout_from(asset);
	unlist(layout);
	if (layout->job)
		text_job_destroy(layout->cache->worker, layout->job);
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
	layout->job =
		text_job_create(layout->cache->worker, &layout->account->text_queue, spec, bulk, fault);
	if (!layout->job)
		return false;
	layout->job->owner = layout;
	layout->spec = layout->job->spec;
	layout->listed = tsearch(layout, &layout->account->layouts, compare);
	return layout->listed || FAIL_NO_MEMORY(fault);
}

struct text_layout *text_layout_request(
	struct account *account, const struct text_spec *spec, bool bulk, struct fault *fault)
{
	static const struct asset_impl impl = {.destroy = destroy};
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
	*layout = (struct text_layout){.asset = {&impl, 1}, account->scene->text, account};
	list_init(&layout->waiters);
	if (start(layout, spec, bulk, fault))
		return layout;
	layout->cache->failed |= fault->error == BLITD_ERROR_MEMORY;
	destroy(&layout->asset);
	return NULL;
}

struct text_layout *text_layout_hold(
	struct hold *hold, const struct text_spec *spec, struct fault *fault)
{
	struct text_layout *layout =
		text_layout_request(hold->account, spec, hold_count(hold) >= FEW_LAYOUTS, fault);
	bool held = layout && hold_add(hold, &layout->asset, fault) && text_layout_check(layout, fault);
	text_layout_unref(layout);
	return held ? layout : NULL;
}

struct asset *text_layout_asset(struct text_layout *layout)
{
	return layout ? &layout->asset : NULL;
}

struct text_layout *text_layout_from(struct asset *asset)
{
	return asset ? CONTAINER_OF(asset, struct text_layout, asset) : NULL;
}

struct text_layout *text_layout_ref(struct text_layout *layout)
{
	return layout ? text_layout_from(asset_ref(&layout->asset)) : NULL;
}

void text_layout_unref(struct text_layout *layout)
{
	asset_unref(text_layout_asset(layout));
}

bool text_layout_check(const struct text_layout *layout, struct fault *fault)
{
	if (layout->asset.state != ASSET_REFUSED)
		return true;
	const struct fault *cause = layout->job->fault;
	return FAIL(fault, cause->error, cause->field, "%s", cause->message);
}

const struct text_spec *text_layout_spec(const struct text_layout *layout)
{
	return &layout->spec;
}

bool text_layout_pending(const struct text_layout *layout)
{
	return layout && layout->asset.state == ASSET_PENDING;
}

const struct text_result *text_layout_result(const struct text_layout *layout)
{
	return layout && layout->asset.state == ASSET_READY ? &layout->job->result : NULL;
}

void text_waiter_set(struct text_waiter *waiter, struct object *object, struct text_layout *layout)
{
	struct text_layout *old = waiter->layout;
	if (old) {
		list_remove(&waiter->wakeup.link);
		old->cache->waiters -= text_layout_pending(old);
	}
	*waiter = (struct text_waiter){{.object = object}, text_layout_ref(layout)};
	if (layout) {
		list_append(text_layout_pending(layout) ? &layout->waiters : &object_changes(object)->woken,
			&waiter->wakeup.link);
		layout->cache->waiters += text_layout_pending(layout);
	}
	text_layout_unref(old);
}

bool text_layout_take_in(struct text_job *job)
{
	struct text_layout *layout = job->owner;
	struct fault fault = {0};
	if (job->result.needs && take_room(layout, job->result.needs, job->fault)) {
		text_job_grant(layout->cache->worker, &layout->account->text_queue, job);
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
	layout->cache->failed |= job->fault && job->fault->error == BLITD_ERROR_MEMORY;
	layout->asset.state = job->fault ? ASSET_REFUSED : ASSET_READY;
	bool awaited = !list_empty(&layout->waiters);
	for (; !list_empty(&layout->waiters); layout->cache->waiters--)
		list_append(&layout->account->changes->woken, list_pop(&layout->waiters));
	return awaited;
}

bool text_style_init(struct text_style *style, int32_t size, int32_t width, struct fault *fault)
{
	*style = (struct text_style){.size = size >> 8, .width = width};
	if (!value_check(BLITD_PROPERTY_FONT_SIZE, &(union value){{size}}, fault))
		return false;
	return width >= 0 ||
		FAIL(fault, BLITD_ERROR_INVALID, "width", "the width is %d; use 0 or more", width);
}
