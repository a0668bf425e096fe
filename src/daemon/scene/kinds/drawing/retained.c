#include "daemon/scene/kinds/drawing/retained.h"

#include <string.h>

#include "daemon/scene/kinds/drawing/batch_scale.h"
#include "daemon/scene/kinds/text/text_batch.h"
#include "daemon/scene/paint/paint.h"
#include "render/batch/batch.h"
#include "render/batch/elements.h"
#include "render/batch/text.h"

/* Of a budget, for each element. */
#define BUILD_COST 512
#define ESTIMATE_COST 64

/* One element. Its node's bounds are cut to its clip, so drawing it needs no other. */
struct item {
	struct index_node node;
	const void *primitive;
	const struct source *source; /* of a blit */
	const struct image *mask; /* of text */
	uint32_t number;
};

/* What one blit reads. Its bounds follow the size of the surface. */
struct source {
	struct surface_use use; /* while it is attached */
	struct surface *surface; /* a reference */
	struct item *item;
	struct rect clip;
};

struct retained {
	struct asset asset; /* first */
	struct account *account;
	struct batch batch;
	struct buffer sources; /* struct source, in the order of the batch */
	struct buffer masks;
	struct item *items;
	size_t item_count;
	size_t charge; /* for the buffers and the index */
	struct index index;
	struct rect shapes, blits, clears; /* around all of each */
	struct rect opaque; /* the clip of the last opaque `clear` */
	/* How far its items have been built. */
	struct {
		size_t offset, element, item, source;
		struct rect clip;
	} next;
};

struct builder {
	struct retained *retained;
	retained_resolver *resolve;
	void *data;
};

static size_t source_count(const struct retained *retained)
{
	return retained->sources.size / sizeof(struct source);
}

static struct element element_of(const struct item *item)
{
	/* Looked up each time, since publishing may give a surface other pixels. */
	const struct image *image = item->source ? &item->source->surface->pixels->image : item->mask;
	return (struct element){item->primitive, item->number, image};
}

static bool add_source(void *data, uint32_t *slot, struct fault *fault)
{
	const struct builder *builder = data;
	struct surface *surface = builder->resolve(builder->data, *slot, fault);
	if (!surface)
		return false;
	struct source *source = buffer_add(&builder->retained->sources, sizeof(*source));
	if (!source)
		return FAIL_NO_MEMORY(fault);
	resource_ref(&surface->resource);
	*source = (struct source){.surface = surface};
	*slot = 0;
	return true;
}

static const uint32_t *primitive_at(const struct batch *batch, size_t offset)
{
	return (const uint32_t *)batch->data + offset / 4;
}

static bool make_room(struct retained *retained, struct fault *fault)
{
	struct scene *scene = retained->account->scene;
	const struct batch *batch = &retained->batch;
	size_t count = 0;
	for (size_t at = 0; at < batch->size; at += wire_primitive_size(*primitive_at(batch, at)))
		count += element_count(primitive_at(batch, at));
	int limit = retained->account->limits->pieces;
	if (count > (size_t)limit)
		return FAIL(fault, BLITD_ERROR_LIMIT, "batch",
			"a drawing holds at most %d shapes, not %zu; draw them into a surface", limit, count);
	size_t charge = retained->sources.capacity + retained->masks.capacity +
		2 * count * (sizeof(struct index_node *) + scene->workers * sizeof(struct index_hit));
	if (!account_charge(retained->account, charge, fault))
		return false;
	retained->charge = charge;
	retained->item_count = count;
	if (count == 0)
		return true;
	retained->items = account_alloc(retained->account, count * sizeof(struct item), fault);
	return retained->items && scene_reserve_scratch(scene, count, fault);
}

static struct rect place(struct retained *retained, struct item *item, struct rect clip)
{
	struct element element = element_of(item);
	index_place(&retained->index, &item->node, rect_intersect(element_bounds(&element), clip));
	return item->node.bounds;
}

static void add_shape(struct retained *retained, struct item *item, struct rect clip)
{
	struct element element = element_of(item);
	struct rect *around = element_clears(&element) ? &retained->clears : &retained->shapes;
	*around = rect_union(*around, place(retained, item, clip));
	if (element_clears_opaquely(&element))
		retained->opaque = clip;
}

/* Text whose mask is not ready has no slot, and draws nothing. */
static void take_mask(struct retained *retained, struct item *item, size_t offset)
{
	if (!element_is_text(&(struct element){.primitive = item->primitive}))
		return;
	struct primitive_text *text = batch_next_text(&retained->batch, &offset);
	if (text->slot < text_masks_count(&retained->masks)) {
		item->mask = text_masks_image(&retained->masks, text->slot);
		text->slot = 0;
	}
}

static void build_item(struct retained *retained, const uint32_t *primitive)
{
	__typeof__(retained->next) *next = &retained->next;
	struct item *item = &retained->items[next->item];
	*item = (struct item){
		.node.order = next->item++, .primitive = primitive, .number = (uint32_t)next->element++};
	if (wire_primitive_opcode(*primitive) != WIRE_PRIMITIVE_BLIT) {
		take_mask(retained, item, next->offset);
		add_shape(retained, item, next->clip);
		return;
	}
	struct source *source = (struct source *)retained->sources.data + next->source++;
	source->item = item;
	source->clip = next->clip;
	item->source = source;
	place(retained, item, source->clip);
}

static bool build(struct asset *asset, int64_t *budget)
{
	struct retained *retained = retained_from(asset);
	__typeof__(retained->next) *next = &retained->next;
	for (; next->offset < retained->batch.size; *budget -= BUILD_COST) {
		if (*budget <= 0)
			return false;
		const uint32_t *primitive = primitive_at(&retained->batch, next->offset);
		uint32_t opcode = wire_primitive_opcode(*primitive);
		if (opcode == WIRE_PRIMITIVE_CLIP || opcode == WIRE_PRIMITIVE_UNCLIP)
			next->clip = element_bounds(&(struct element){.primitive = primitive});
		size_t count = element_count(primitive);
		if (next->element < count)
			build_item(retained, primitive);
		if (next->element == count) {
			next->offset += wire_primitive_size(*primitive);
			next->element = 0;
		}
	}
	return true;
}

static bool copy_batch(struct retained *retained, struct wire_bytes bytes, struct fault *fault)
{
	if (bytes.size == 0)
		return true;
	void *copy = account_alloc(retained->account, bytes.size, fault);
	if (copy)
		retained->batch =
			(struct batch){.data = memcpy(copy, bytes.data, bytes.size), .size = bytes.size};
	return copy != NULL;
}

static void destroy(struct asset *asset)
{
	struct retained *retained = retained_from(asset);
	struct account *account = retained->account;
	struct source *sources = retained->sources.data;
	for (size_t i = 0; i < source_count(retained); i++)
		resource_unref(&sources[i].surface->resource);
	buffer_finish(&retained->sources);
	text_masks_finish(&retained->masks);
	index_finish(&retained->index);
	account_refund(account, retained->charge);
	account_free(account, retained->items, retained->item_count * sizeof(struct item));
	account_free(account, retained->batch.data, retained->batch.size);
	account_free(account, retained, sizeof(*retained));
}

static bool equal(const struct asset *one, const struct asset *other)
{
	const struct retained *a = (const void *)one, *b = (const void *)other;
	if (a->batch.size != b->batch.size ||
		(a->batch.size && memcmp(a->batch.data, b->batch.data, a->batch.size) != 0))
		return false;
	const struct source *ours = a->sources.data, *theirs = b->sources.data;
	for (size_t i = 0; i < source_count(a); i++)
		if (ours[i].surface != theirs[i].surface)
			return false;
	return true;
}

struct asset *retained_create(struct hold *hold, struct wire_bytes bytes,
	retained_resolver *resolve, void *data, struct fault *fault)
{
	static const struct asset_impl impl = {.destroy = destroy, .work = build, .equal = equal};
	struct retained *retained = account_alloc(hold->account, sizeof(*retained), fault);
	if (!retained)
		return NULL;
	*retained = (struct retained){{&impl, 1}, hold->account, .next.clip = RECT_EVERYWHERE};
	index_init(&retained->index);
	struct builder builder = {retained, resolve, data};
	if (copy_batch(retained, bytes, fault) &&
		batch_check(&retained->batch, FORMAT(XRGB8888), add_source, &builder, fault) &&
		text_batch_resolve(hold, &retained->batch, 0, &retained->masks, fault) &&
		make_room(retained, fault))
		return &retained->asset;
	destroy(&retained->asset);
	return NULL;
}

static struct surface *next_source(void *cursor, uint32_t id, struct fault *fault)
{
	return (*(const struct source **)cursor)++->surface;
}

struct asset *retained_scale(const struct retained *original, struct scale scale, struct hold *hold)
{
	struct buffer bytes = {0};
	struct asset *scaled = NULL;
	const struct source *cursor = original->sources.data;
	struct fault ignored;
	if (batch_scale(&original->batch, &original->masks, scale, &bytes))
		scaled = retained_create(hold, (struct wire_bytes){bytes.data, (uint32_t)bytes.size},
			next_source, &cursor, &ignored);
	buffer_finish(&bytes);
	return scaled;
}

int64_t retained_cost(
	const struct retained *retained, int64_t scale, int64_t box, int64_t screen, int64_t *budget)
{
	*budget -= (int64_t)retained->item_count * ESTIMATE_COST;
	int64_t cost = 0;
	for (size_t i = 0; i < retained->item_count && cost < INT64_MAX / 2; i++) {
		const struct item *item = &retained->items[i];
		struct element element = element_of(item);
		if (item->source)
			element.source = &surface_latest(item->source->surface)->pixels->image;
		cost += element_cost(&element, scale, element_clears(&element) ? box : screen);
	}
	return cost;
}

bool retained_export(const struct retained *retained, struct buffer *out,
	uint32_t (*id_of)(void *data, struct surface *surface), void *data)
{
	struct batch batch = retained->batch;
	if (!batch.size)
		return true;
	batch.data = buffer_add(out, batch.size);
	if (!batch.data)
		return false;
	memcpy(batch.data, retained->batch.data, batch.size);
	text_batch_unresolve(&batch, &retained->masks);
	for (size_t i = 0; i < source_count(retained); i++) {
		const struct source *source = (const struct source *)retained->sources.data + i;
		ptrdiff_t offset = (const char *)source->item->primitive - (char *)retained->batch.data;
		((struct primitive_blit *)((char *)batch.data + offset))->surface =
			id_of(data, source->surface);
	}
	return true;
}

void retained_attach(struct retained *retained, struct object *object)
{
	retained->blits = (struct rect){0};
	for (size_t i = 0; i < source_count(retained); i++) {
		struct source *source = (struct source *)retained->sources.data + i;
		struct surface *old = source->surface;
		source->surface = surface_from(resource_ref(&surface_latest(old)->resource));
		if (source->surface != old)
			place(retained, source->item, source->clip);
		resource_unref(&old->resource);
		surface_use_set(&source->use, object, object ? source->surface : NULL);
		retained->blits = rect_union(retained->blits, source->item->node.bounds);
	}
}

struct shape retained_shape(const struct retained *retained, struct rect box)
{
	struct rect bounds = rect_union(
		rect_union(retained->shapes, retained->blits), rect_intersect(retained->clears, box));
	return (struct shape){bounds,
		!rect_empty(bounds) && rect_contains(rect_intersect(retained->opaque, box), bounds)};
}

void retained_draw(const struct retained *retained, const struct canvas *canvas, struct rect box,
	struct index_hit *hits)
{
	size_t count = index_search(&retained->index, canvas->clip, hits);
	for (size_t i = 0; i < count; i++) {
		const struct item *item = CONTAINER_OF(hits[i].node, struct item, node);
		struct element element = element_of(item);
		struct canvas clipped = *canvas;
		clipped.clip = rect_intersect(canvas->clip, item->node.bounds);
		if (element_clears(&element))
			clipped.clip = rect_intersect(clipped.clip, box);
		element_draw(&element, &clipped);
	}
}

int64_t retained_work(const struct retained *retained, struct rect clip, struct index_hit *hits)
{
	int64_t work = 0;
	for (size_t i = index_search(&retained->index, clip, hits); i-- > 0;) {
		const struct item *item = CONTAINER_OF(hits[i].node, struct item, node);
		struct element element = element_of(item);
		int64_t area = rect_area(rect_intersect(clip, item->node.bounds));
		work += element_cost(&element, 0, 0) + MIN(area, INT32_MAX);
	}
	return work;
}

struct rect retained_showing(const struct surface_use *use, struct rect part)
{
	const struct item *item = CONTAINER_OF(use, struct source, use)->item;
	struct element element = element_of(item);
	return rect_intersect(element_showing(&element, part), item->node.bounds);
}
