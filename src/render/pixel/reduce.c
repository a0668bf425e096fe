/*
 * Along an axis of `from` source pixels and `to` target pixels, a source pixel is `to` units long
 * and a target pixel `from`. All overlaps are then whole numbers, and the means are exact.
 */
#include "render/pixel/reduce.h"

#include <string.h>

#include "util/budget.h"

#define RUN 1024
/* For each pixel that is read, and each that is written. */
#define READ_COST 16
#define WRITE_COST 64

typedef uint64_t channel_sums[4];

/* Reads a row of the source from left to right. */
struct reader {
	const struct sampler *sampler;
	int32_t y, start, end, limit;
	uint32_t colors[RUN];
};

static inline uint32_t read_color(struct reader *reader, int32_t x)
{
	if (x >= reader->end) {
		reader->start = x;
		reader->end = MIN(x + RUN, reader->limit);
		sample_colors(reader->sampler,
			(struct sample_point){(uint64_t)x * SAMPLE_ONE + SAMPLE_ONE / 2,
				(uint64_t)reader->y * SAMPLE_ONE + SAMPLE_ONE / 2},
			(struct sample_point){SAMPLE_ONE, 0}, reader->end - x, reader->colors);
	}
	return reader->colors[x - reader->start];
}

/* Adds source row y, `weight` times, to the sums of the target's columns x0 to x1. */
static void add_row(const struct sampler *sampler, int32_t y, uint64_t weight, int32_t to,
	int32_t x0, int32_t x1, channel_sums *sums)
{
	int32_t from = rect_width(sampler->crop);
	struct reader reader;
	reader.sampler = sampler;
	reader.y = y;
	reader.start = reader.end = 0;
	reader.limit = (x1 * from + to - 1) / to;
	int32_t x = x0 * from / to, unspent = (x + 1) * to - x0 * from;
	for (channel_sums *sum = sums; sum < sums + (x1 - x0); sum++) {
		/* Two channels in each: a row's sum needs 22 bits. */
		uint64_t even = 0, odd = 0;
		for (int32_t wanted = from; wanted > 0;) {
			uint64_t color = read_color(&reader, x), spread = color | color << 16;
			int32_t part = MIN(wanted, unspent);
			even += (spread & 0xff000000ff) * (uint32_t)part;
			odd += (spread >> 8 & 0xff000000ff) * (uint32_t)part;
			wanted -= part;
			unspent -= part;
			if (!unspent) {
				x++;
				unspent = to;
			}
		}
		(*sum)[0] += (uint32_t)even * weight;
		(*sum)[1] += (uint32_t)odd * weight;
		(*sum)[2] += (even >> 32) * weight;
		(*sum)[3] += (odd >> 32) * weight;
	}
}

static void write_means(
	const struct sampler *sampler, const struct reducer *reducer, int32_t count, uint8_t *out)
{
	uint64_t total = (uint64_t)rect_width(sampler->crop) * (uint64_t)rect_height(sampler->crop);
	for (int32_t i = 0; i < count; i++)
		for (int channel = 0; channel < 4; channel++)
			*out++ = (uint8_t)((reducer->sums[i][channel] + total / 2) / total);
}

bool reducer_run(
	struct reducer *reducer, const struct sampler *sampler, const struct image *to, int64_t *budget)
{
	struct rect area = reducer->area;
	int32_t from = rect_height(sampler->crop);
	while (area.y0 + reducer->y < area.y1) {
		if (*budget <= 0)
			return false;
		int32_t x = area.x0 + reducer->x, count = MIN(area.x1 - x, REDUCE_COLUMNS);
		int32_t y = area.y0 + reducer->y, top = y * from, bottom = top + from;
		if (!reducer->rows)
			memset(reducer->sums, 0, (size_t)count * sizeof(channel_sums));
		int32_t row = top / to->height + reducer->rows++, end = (row + 1) * to->height;
		int32_t weight = MIN(end, bottom) - MAX(row * to->height, top);
		add_row(sampler, row, (uint64_t)weight, to->width, x, x + count, reducer->sums);
		*budget -= (int64_t)count * rect_width(sampler->crop) / to->width * READ_COST;
		if (end < bottom)
			continue;
		write_means(sampler, reducer, count, image_at(to, x, y));
		*budget -= (int64_t)count * WRITE_COST;
		reducer->rows = 0;
		reducer->x = x + count < area.x1 ? reducer->x + count : 0;
		reducer->y += !reducer->x;
	}
	return true;
}

void reduce(const struct sampler *sampler, const struct image *to, struct rect area)
{
	struct reducer reducer;
	reducer.area = area;
	reducer.x = reducer.y = reducer.rows = 0;
	if (!rect_empty(area))
		reducer_run(&reducer, sampler, to, UNLIMITED);
}

int64_t reduce_cost(struct rect crop, const struct image *to, struct rect area)
{
	return rect_area(area) * (rect_area(crop) * READ_COST / to->width / to->height + WRITE_COST);
}
