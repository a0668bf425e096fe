#include "bench/scenes.h"

void crowd_init(struct crowd *crowd, const struct crowd_kind *kind)
{
	struct random random = {1};
	*crowd = (struct crowd){*kind, allocate((size_t)kind->count * sizeof(struct walker))};
	for (struct walker *walker = crowd->walkers; walker < crowd->walkers + kind->count; walker++) {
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

#define SCENE(name, count, moving, art, runs) \
	{ \
		name, &(const struct crowd_kind){count, moving, art}, runs, \
		{ \
			&blitd_scene, &pixman_partial_scene, &pixman_full_scene \
		} \
	}

const struct workload scene_workloads[] = {
	SCENE("1,000 sprites, 1% moving", 1000, 10, art_veil, 20),
	SCENE("1,000 sprites, 10% moving", 1000, 100, art_veil, 10),
	SCENE("1,000 sprites, all moving", 1000, 1000, art_veil, 3),
	/* Mostly solid or clear, which pixman copies or skips. */
	SCENE("1,000 discs, all moving", 1000, 1000, art_disc, 3),
	{0},
};
