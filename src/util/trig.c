#include "util/trig.h"

#include "util/fixed.h"

#define QUARTER_TURN (INT64_C(90) * NUMBER_ONE)
#define HALF_PI INT64_C(1686629713) /* 2.30 */

int32_t trig_sin(int64_t degrees)
{
	int64_t angle = degrees % (4 * QUARTER_TURN);
	if (angle < 0)
		angle += 4 * QUARTER_TURN;
	int32_t sign = angle < 2 * QUARTER_TURN ? 1 : -1;
	angle %= 2 * QUARTER_TURN;
	if (angle > QUARTER_TURN)
		angle = 2 * QUARTER_TURN - angle;
	if (angle == QUARTER_TURN)
		return sign * TRIG_ONE;

	/* Taylor's series, from its smallest term that 30 bits can hold. */
	int64_t x = (angle * HALF_PI + QUARTER_TURN / 2) / QUARTER_TURN;
	int64_t square = (x * x + TRIG_ONE / 2) >> 30;
	int64_t sum = TRIG_ONE;
	for (int64_t n = 15; n > 1; n -= 2)
		sum = TRIG_ONE - ((sum * square / (n * (n - 1)) + TRIG_ONE / 2) >> 30);
	int64_t sine = (sum * x + TRIG_ONE / 2) >> 30;
	return sign * (int32_t)(sine < TRIG_ONE ? sine : TRIG_ONE);
}

int32_t trig_cos(int64_t degrees)
{
	return trig_sin(degrees + QUARTER_TURN);
}

uint32_t square_root(uint64_t value)
{
	if (!value)
		return 0;
	/* Newton's method falls steadily from any guess that is too high. */
	uint64_t root = UINT64_C(1) << (65 - __builtin_clzll(value)) / 2;
	for (uint64_t next; (next = (root + value / root) / 2) < root;)
		root = next;
	return (uint32_t)root;
}
