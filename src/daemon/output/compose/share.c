#include "daemon/output/compose/share.h"

#include <pthread.h>

#define TURNED_WIDTH 256
#define TURNED_HEIGHT 112

/* Fewer pixels are often painted before another thread has woken. */
#define LEAST_SHARED 100000

struct dealer {
	const struct chore *chore;
	pthread_mutex_t lock;
	size_t area;
	struct rect piece; /* the last one dealt from that area, or empty */
};

static int32_t piece_height(struct rect area)
{
	size_t pitch = piece_pitch(MIN(rect_width(area), PIECE_WIDTH));
	return (int32_t)(PIECE_PIXELS * sizeof(uint32_t) / pitch);
}

static bool cut(struct rect area, bool turned, struct rect *piece)
{
	if (rect_empty(*piece))
		*piece = (struct rect){.x1 = area.x1, .y1 = area.y0};
	piece->x0 = piece->x1;
	if (piece->x0 == area.x1) {
		if (piece->y1 == area.y1)
			return false;
		int32_t height = turned ? TURNED_HEIGHT : piece_height(area);
		*piece = (struct rect){area.x0, piece->y1, .y1 = MIN(piece->y1 + height, area.y1)};
	}
	/* Cuts fall between the buffer's cache lines, so that none is written in halves. */
	int32_t width = turned ? TURNED_WIDTH : PIECE_WIDTH;
	piece->x1 = area.x1 - piece->x0 <= width ? area.x1 : (piece->x0 + width) & -CACHE_LINE;
	return true;
}

/* Empty when there is none left. */
static struct rect deal(struct dealer *dealer)
{
	const struct chore *chore = dealer->chore;
	pthread_mutex_lock(&dealer->lock);
	while (dealer->area < chore->count &&
		!cut(chore->areas[dealer->area], chore->turned, &dealer->piece)) {
		dealer->area++;
		dealer->piece = (struct rect){0};
	}
	struct rect piece = dealer->piece;
	pthread_mutex_unlock(&dealer->lock);
	return piece;
}

static void work(void *data)
{
	struct dealer *dealer = data;
	for (struct rect piece; !rect_empty(piece = deal(dealer));)
		dealer->chore->run(dealer->chore->data, piece);
}

void chore_share(const struct chore *chore, struct pool *pool)
{
	int64_t pixels = 0;
	for (size_t i = 0; i < chore->count && pixels < LEAST_SHARED; i++)
		pixels += rect_area(chore->areas[i]);
	struct dealer dealer = {chore, PTHREAD_MUTEX_INITIALIZER};
	pool_run(pixels < LEAST_SHARED ? NULL : pool, work, &dealer);
	pthread_mutex_destroy(&dealer.lock);
}
