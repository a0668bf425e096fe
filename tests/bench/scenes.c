#include "bench/scenes.h"

void crowd_init(struct crowd *crowd, const struct crowd_size *size)
{
	struct random random = {1};
	*crowd = (struct crowd){*size, allocate((size_t)size->count * sizeof(struct walker))};
	for (struct walker *walker = crowd->walkers; walker < crowd->walkers + size->count; walker++) {
		walker->x = random_between(&random, 0, SCREEN_WIDTH - SPRITE_SIDE);
		walker->y = random_between(&random, 0, SCREEN_HEIGHT - SPRITE_SIDE);
		walker->dx = random_between(&random, 1, 4);
		walker->dy = random_between(&random, -4, 4);
	}
}

void crowd_finish(struct crowd *crowd)
{
	free(crowd->walkers);
}

static void bounce(int32_t *position, int32_t *speed, int32_t end)
{
	if (*position + *speed < 0 || *position + *speed > end)
		*speed = -*speed;
	*position += *speed;
}

void walker_step(struct walker *walker)
{
	bounce(&walker->x, &walker->dx, SCREEN_WIDTH - SPRITE_SIDE);
	bounce(&walker->y, &walker->dy, SCREEN_HEIGHT - SPRITE_SIDE);
}

#define SCENE(name, count, moving, runs) \
	{ \
		name, &(const struct crowd_size){count, moving}, runs, \
		{ \
			&blitd_scene, &pixman_partial_scene, &pixman_full_scene \
		} \
	}

const struct workload scene_workloads[] = {
	SCENE("1,000 sprites, 1% moving", 1000, 10, 20),
	SCENE("1,000 sprites, 10% moving", 1000, 100, 10),
	SCENE("1,000 sprites, all moving", 1000, 1000, 3),
	{0},
};
