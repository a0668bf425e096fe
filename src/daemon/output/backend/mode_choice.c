#include "daemon/output/backend/mode_choice.h"

#include <stdlib.h>

#define HERTZ 1000
#define TOLERANCE (HERTZ / 2)
#define TARGET_REFRESH (60 * HERTZ)
#define LEAST_SMOOTH_REFRESH (50 * HERTZ - TOLERANCE)

static int64_t area(const struct scanout_mode *mode)
{
	return (int64_t)mode->width * mode->height;
}

static int64_t distance(const struct scanout_mode *mode, uint32_t refresh)
{
	return llabs((int64_t)mode->refresh - refresh);
}

static bool is_smooth(const struct scanout_mode *mode)
{
	return mode->refresh >= LEAST_SMOOTH_REFRESH;
}

static bool same_size(const struct scanout_mode *a, const struct scanout_mode *b)
{
	return a->width == b->width && a->height == b->height;
}

/* To within a hundredth, as 1366x768 has the shape of 1920x1080. */
static bool same_shape(const struct scanout_mode *a, const struct scanout_mode *b)
{
	int64_t across = (int64_t)a->width * b->height, down = (int64_t)b->width * a->height;
	return llabs(across - down) * 100 <= across;
}

static const struct scanout_mode *find_preferred(const struct scanout_mode *modes, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (modes[i].preferred)
			return &modes[i];
	}
	return NULL;
}

/* The first difference decides, and higher is better. */
struct merits {
	int64_t of[8];
};

/* The `preferred` mode, if there is one, tells the panel's own size and shape. */
static struct merits merits(
	const struct scanout_mode *mode, const struct scanout_mode *preferred, uint32_t refresh)
{
	return (struct merits){{
		is_smooth(mode),
		!mode->interlaced,
		!preferred || area(mode) <= area(preferred),
		!preferred || same_shape(mode, preferred),
		area(mode),
		refresh ? -distance(mode, refresh)
				: -((distance(mode, TARGET_REFRESH) + TOLERANCE) / HERTZ),
		mode->preferred,
		-distance(mode, TARGET_REFRESH),
	}};
}

/* Of equals, `best` stays. It may be NULL. */
static const struct scanout_mode *better(const struct scanout_mode *best,
	const struct scanout_mode *other, const struct scanout_mode *preferred, uint32_t refresh)
{
	if (!best)
		return other;
	struct merits a = merits(best, preferred, refresh), b = merits(other, preferred, refresh);
	for (size_t i = 0; i < LENGTH(a.of); i++) {
		if (a.of[i] != b.of[i])
			return a.of[i] > b.of[i] ? best : other;
	}
	return best;
}

const struct scanout_mode *mode_choose(
	const struct scanout_mode *modes, size_t count, struct scanout_mode request)
{
	const struct scanout_mode *preferred = find_preferred(modes, count), *best = NULL;
	bool free_choice = !request.width && !request.height && !request.refresh;
	for (const struct scanout_mode *mode = modes; mode < modes + count; mode++) {
		if (free_choice && mode->user_defined)
			return mode;
		if (free_choice ||
			(same_size(mode, &request) &&
				(!request.refresh || distance(mode, request.refresh) <= TOLERANCE)))
			best = better(best, mode, preferred, request.refresh);
	}
	if (free_choice && preferred && best && (is_smooth(preferred) || !is_smooth(best)))
		return preferred;
	return best;
}

const struct scanout_mode *mode_choose_lesser(
	const struct scanout_mode *modes, size_t count, struct scanout_mode refused)
{
	const struct scanout_mode *preferred = find_preferred(modes, count), *best = NULL;
	for (const struct scanout_mode *mode = modes; mode < modes + count; mode++) {
		if (area(mode) < area(&refused) ||
			(same_size(mode, &refused) && mode->refresh + TOLERANCE < refused.refresh))
			best = better(best, mode, preferred, 0);
	}
	return best;
}

bool mode_worth_keeping(struct scanout_mode lit, struct scanout_mode chosen)
{
	bool on_target = is_smooth(&lit) && lit.refresh <= TARGET_REFRESH + TOLERANCE;
	return same_size(&lit, &chosen) && lit.interlaced == chosen.interlaced &&
		(on_target || distance(&lit, chosen.refresh) <= TOLERANCE);
}
