/* The vector layer for AVX-512. It takes over the kernels that arithmetic limits, not memory. */
#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#include "pixel/color.h"

#define LANES 16
typedef uint32_t vector __attribute__((vector_size(LANES * 4)));

static inline vector load_few(const uint8_t *from, int32_t count)
{
	return (vector)_mm512_maskz_loadu_epi32((__mmask16)((1 << count) - 1), from);
}

static inline void store_few(uint8_t *to, int32_t count, vector pixels)
{
	_mm512_mask_storeu_epi32(to, (__mmask16)((1 << count) - 1), (__m512i)pixels);
}

static inline vector load_bytes(const uint8_t *from)
{
	return (vector)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
}

static inline vector load_few_bytes(const uint8_t *from, int32_t count)
{
	__m512i bytes = _mm512_maskz_loadu_epi8((1U << count) - 1, from);
	return (vector)_mm512_cvtepu8_epi32(_mm512_castsi512_si128(bytes));
}

/* In both 16-bit halves of the lane. */
static inline vector factors_of(vector pixels)
{
	__m128i top_bytes = _mm_setr_epi8(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1);
	return (vector)_mm512_shuffle_epi8((__m512i)pixels, _mm512_broadcast_i32x4(top_bytes));
}

/* (t + (t >> 8)) >> 8 is the high half of t × 257. */
static inline __m512i multiply16(__m512i channels, __m512i factors)
{
	__m512i t = _mm512_add_epi16(_mm512_mullo_epi16(channels, factors), _mm512_set1_epi16(128));
	return _mm512_mulhi_epu16(t, _mm512_set1_epi16(257));
}

static inline vector multiply(vector pixels, vector factors)
{
	__m512i rb = multiply16((__m512i)(pixels & 0xff00ff), (__m512i)factors);
	__m512i ag = multiply16(_mm512_srli_epi16((__m512i)pixels, 8), (__m512i)factors);
	return (vector)rb | (vector)ag << 8;
}

static inline vector multiply_channels(vector a, vector b)
{
	__m512i rb = multiply16((__m512i)(a & 0xff00ff), (__m512i)(b & 0xff00ff));
	__m512i ag = multiply16(_mm512_srli_epi16((__m512i)a, 8), _mm512_srli_epi16((__m512i)b, 8));
	return (vector)rb | (vector)ag << 8;
}

static inline vector add_saturated(vector a, vector b)
{
	return (vector)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

/* Sixteen pixels are so seldom alike that a test costs more than it saves. */
static inline bool all_clear(vector pixels)
{
	return false;
}

static inline bool all_opaque(vector pixels)
{
	return false;
}

#include "pixel/vector_blends.h"

void kernels_use_avx512(struct kernels *table)
{
	use_vector_blends(table);
}
