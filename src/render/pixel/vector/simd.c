#include "render/pixel/simd.h"

#include <string.h>
#include <sys/auxv.h>

#include "render/pixel/vector/levels.h"
#include "util/macros.h"

static bool always(void)
{
	return true;
}

#ifdef HAVE_SSE2
static bool has_sse2(void)
{
	return __builtin_cpu_supports("sse2");
}
#endif

#ifdef HAVE_AVX2
static bool has_avx2(void)
{
	return __builtin_cpu_supports("avx2");
}
#endif

#ifdef HAVE_AVX512
static bool has_avx512(void)
{
	return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#endif

#if defined(HAVE_NEON) && defined(__arm__)
static bool has_neon(void)
{
	return getauxval(AT_HWCAP) & HWCAP_ARM_NEON;
}
#else
#define has_neon always
#endif

/* Each level builds on those before it. */
static const struct level {
	const char *name;
	bool (*supported)(void);
	void (*use)(struct kernels *table);
} levels[] = {
	{"none", always, kernels_use_c},
#ifdef HAVE_SSE2
	{"sse2", has_sse2, kernels_use_sse2},
#endif
#ifdef HAVE_AVX2
	{"avx2", has_avx2, kernels_use_avx2},
#endif
#ifdef HAVE_AVX512
	{"avx512", has_avx512, kernels_use_avx512},
#endif
#ifdef HAVE_NEON
	{"neon", has_neon, kernels_use_neon},
#endif
};

static size_t selected;

const char *simd_available(size_t index)
{
	return index < LENGTH(levels) && levels[index].supported() ? levels[index].name : NULL;
}

bool simd_select(const char *level)
{
	size_t count = 0;
	for (size_t i = 0; simd_available(i); i++) {
		if (strcmp(level, "auto") == 0 || strcmp(level, levels[i].name) == 0)
			count = i + 1;
	}
	for (size_t i = 0; i < count; i++) {
		levels[i].use(&kernels);
		selected = i;
	}
	return count > 0;
}

const char *simd_selected(void)
{
	return levels[selected].name;
}
