/* The vector layer for AVX2, and streaming stores. */
#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#include "pixel/color.h"

#define LANES 8
typedef uint32_t vector __attribute__((vector_size(LANES * 4)));

/* Two moves that may overlap. Masked stores would be shorter, but are microcoded on AMD. */
static inline vector load_few(const uint8_t *from, int32_t count)
{
	const uint8_t *end = from + (size_t)count * 4;
	if (count >= 4)
		return (vector)_mm256_loadu2_m128i((const void *)(end - 16), (const void *)from);
	if (count >= 2)
		return (vector)_mm256_set_m128i(_mm_loadu_si64(end - 8), _mm_loadu_si64(from));
	return (vector)_mm256_zextsi128_si256(_mm_loadu_si32(from));
}

static inline void store_few(uint8_t *to, int32_t count, vector pixels)
{
	uint8_t *end = to + (size_t)count * 4;
	__m128i low = _mm256_castsi256_si128((__m256i)pixels);
	if (count >= 4) {
		_mm256_storeu2_m128i((void *)(end - 16), (void *)to, (__m256i)pixels);
	} else if (count >= 2) {
		_mm_storeu_si64(to, low);
		_mm_storeu_si64(end - 8, _mm256_extracti128_si256((__m256i)pixels, 1));
	} else {
		_mm_storeu_si32(to, low);
	}
}

static inline vector load_bytes(const uint8_t *from)
{
	return (vector)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
}

static inline vector load_few_bytes(const uint8_t *from, int32_t count)
{
	uint64_t bytes = *from;
	if (count >= 4)
		bytes = pixel_load(from, 4) | (uint64_t)pixel_load(from + count - 4, 4) << 32;
	else if (count >= 2)
		bytes = pixel_load(from, 2) | (uint64_t)pixel_load(from + count - 2, 2) << 32;
	return load_bytes((const uint8_t *)&bytes);
}

static inline vector load_halves(const uint8_t *from)
{
	return (vector)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
}

static inline void store_halves(uint8_t *to, vector first, vector second)
{
	__m256i packed = _mm256_packus_epi32((__m256i)first, (__m256i)second);
	_mm256_storeu_si256((void *)to, _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0)));
}

/* The upper half is loaded from 4 bytes before its pixels, so as not to pass their end. */
static inline vector load_triples(const uint8_t *from)
{
	__m256i bytes = _mm256_loadu2_m128i((const void *)(from + 8), (const void *)from);
	vector places = (vector){0, 3, 6, 9, 4, 7, 10, 13} * 0x10101 + 0x80020100;
	return (vector)_mm256_shuffle_epi8(bytes, (__m256i)places);
}

static inline void store_triples(uint8_t *to, vector pixels)
{
	__m128i places = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
	__m256i bytes = _mm256_shuffle_epi8((__m256i)pixels, _mm256_broadcastsi128_si256(places));
	bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
	_mm_storeu_si128((void *)to, _mm256_castsi256_si128(bytes));
	_mm_storeu_si64(to + 16, _mm256_extracti128_si256(bytes, 1));
}

/* A multiply repeats a field's high bits and moves it into place at once. */
static inline vector load_rgb565(const uint8_t *from)
{
	vector pixels = load_halves(from);
	vector rb = (pixels << 16 | pixels << 11) & 0xf800f800, g = pixels & 0x7e0;
	rb = (vector)_mm256_mulhi_epu16((__m256i)rb, _mm256_set1_epi16(0x108));
	g = (vector)_mm256_mulhi_epu16((__m256i)g, _mm256_set1_epi16(0x2080));
	return COLOR_ALPHA | rb | g << 8;
}

/* One multiply-add puts red and blue on either side of green. */
static inline vector narrow_rgb565(vector pixels)
{
	__m256i rb = _mm256_madd_epi16((__m256i)(pixels & 0xf800f8), _mm256_set1_epi32(0x20000004));
	return ((vector)rb | (pixels & 0xfc00)) >> 5;
}

static inline void store_rgb565(uint8_t *to, vector first, vector second)
{
	store_halves(to, narrow_rgb565(first), narrow_rgb565(second));
}

/* In both 16-bit halves of the lane. */
static inline vector factors_of(vector pixels)
{
	vector top_bytes = (vector){0, 4, 8, 12, 0, 4, 8, 12} * 0x10001 + 0x80038003;
	return (vector)_mm256_shuffle_epi8((__m256i)pixels, (__m256i)top_bytes);
}

/* (t + (t >> 8)) >> 8 is the high half of t × 257. */
static inline __m256i multiply16(__m256i channels, __m256i factors)
{
	__m256i t = _mm256_add_epi16(_mm256_mullo_epi16(channels, factors), _mm256_set1_epi16(128));
	return _mm256_mulhi_epu16(t, _mm256_set1_epi16(257));
}

static inline vector multiply(vector pixels, vector factors)
{
	__m256i rb = multiply16((__m256i)(pixels & 0xff00ff), (__m256i)factors);
	__m256i ag = multiply16(_mm256_srli_epi16((__m256i)pixels, 8), (__m256i)factors);
	return (vector)rb | (vector)ag << 8;
}

static inline vector multiply_channels(vector a, vector b)
{
	__m256i rb = multiply16((__m256i)(a & 0xff00ff), (__m256i)(b & 0xff00ff));
	__m256i ag = multiply16(_mm256_srli_epi16((__m256i)a, 8), _mm256_srli_epi16((__m256i)b, 8));
	return (vector)rb | (vector)ag << 8;
}

static inline vector add_saturated(vector a, vector b)
{
	return (vector)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

static inline vector distances(vector a, vector b)
{
	__m256i rb = _mm256_sub_epi16((__m256i)(a & 0xff00ff), (__m256i)(b & 0xff00ff));
	__m256i ag =
		_mm256_sub_epi16(_mm256_srli_epi16((__m256i)a, 8), _mm256_srli_epi16((__m256i)b, 8));
	return (vector)_mm256_madd_epi16(rb, rb) + (vector)_mm256_madd_epi16(ag, ag);
}

static inline vector least(vector a, vector b)
{
	return (vector)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

static inline bool all_clear(vector pixels)
{
	return _mm256_testz_si256((__m256i)pixels, (__m256i)pixels);
}

static inline bool all_opaque(vector pixels)
{
	return _mm256_testc_si256((__m256i)pixels, _mm256_set1_epi32((int)COLOR_ALPHA));
}

#include "pixel/vector_kernels.h"

#define CACHE_LINE 64
#define STREAM_MIN_WIDTH 64

/* Whole cache lines bypass the cache, which saves reading them first. The ends of a row cannot. */
static void present(uint8_t *to, ptrdiff_t to_pitch, const uint8_t *from, ptrdiff_t from_pitch,
	int32_t width, int32_t height)
{
	if (width < STREAM_MIN_WIDTH) {
		from_xrgb(to, to_pitch, from, from_pitch, width, height);
		return;
	}
	size_t size = (size_t)width * 4;
	for (ptrdiff_t y = 0; y < height; y++) {
		uint8_t *out = to + y * to_pitch;
		const uint8_t *in = from + y * from_pitch;
		size_t start = -(uintptr_t)out % CACHE_LINE, end = size - (size - start) % CACHE_LINE;
		if (start > 0)
			from_xrgb(out, 0, in, 0, (int32_t)(start / 4), 1);
		for (size_t at = start; at < end; at += sizeof(vector))
			_mm256_stream_si256((void *)(out + at), (__m256i)(load(in + at) | COLOR_ALPHA));
		if (end < size)
			from_xrgb(out + end, 0, in + end, 0, (int32_t)((size - end) / 4), 1);
	}
	_mm_sfence();
}

void kernels_use_avx2(struct kernels *table)
{
	use_vector_kernels(table);
	table->present = present;
}
