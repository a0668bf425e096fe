#include "daemon/scene/time/easing.h"

#include "util/macros.h"

/* The customary 1.70158, with which `back` overshoots by a tenth. */
#define OVERSHOOT (EASE_ONE * 170158 / 100000)

/* Long division, since a time shifted by 30 bits would overflow after nine seconds. */
int64_t ease_fraction(int64_t part, int64_t whole)
{
	if (part == whole)
		return EASE_ONE;
	int64_t fraction = 0;
	for (int bit = 0; bit < EASE_BITS; bit++) {
		bool fits = part >= whole - part;
		fraction = fraction * 2 + fits;
		part += fits ? part - whole : part;
	}
	return MIN(fraction + (part > 0), EASE_ONE - 1);
}

static int64_t times(int64_t a, int64_t b)
{
	return a * b >> EASE_BITS;
}

static int64_t cube(int64_t t)
{
	return times(times(t, t), t);
}

/* One fall and three hops, each half as long and a quarter as high as the last. */
static int64_t bounce(int64_t t)
{
	int64_t x = t * 11 / 4, reach = EASE_ONE;
	while (x > reach) {
		x -= reach + reach / 2;
		reach /= 2;
	}
	return EASE_ONE - times(reach, reach) + times(x, x);
}

int64_t ease(enum blitd_ease curve, int64_t t)
{
	int64_t left = EASE_ONE - t;
	switch (curve) {
	case BLITD_EASE_IN:
		return cube(t);
	case BLITD_EASE_OUT:
		return EASE_ONE - cube(left);
	case BLITD_EASE_IN_OUT:
		return t < left ? cube(2 * t) / 2 : EASE_ONE - cube(2 * left) / 2;
	case BLITD_EASE_BACK:
		return EASE_ONE - cube(left) + times(OVERSHOOT, times(times(left, left), t));
	case BLITD_EASE_BOUNCE:
		return bounce(t);
	default:
		return t;
	}
}
