#include "daemon/scene/resource/pixels.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "render/image/alpha_map.h"

/* The seals stop a client from shrinking the file, which would make reading it fatal. */
static void *map_shared(size_t size, int *fd)
{
	*fd = memfd_create("blitd", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (*fd < 0)
		return NULL;
	void *data = MAP_FAILED;
	if (ftruncate(*fd, (off_t)size) == 0 &&
		fcntl(*fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
		data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
	if (data != MAP_FAILED)
		return data;
	close(*fd);
	*fd = -1;
	return NULL;
}

/* Shared memory comes in whole pages, and the kernel's records of it take about one more. */
static size_t charge_for(const struct image *image, bool shared)
{
	size_t size = image_size(image), page = (size_t)getpagesize();
	return account_block_size(sizeof(struct pixels)) +
		(shared ? (size + page - 1) / page * page + page : account_block_size(size)) +
		(image->format == FORMAT(ARGB8888) ? account_block_size(alpha_map_size(image)) : 0);
}

struct pixels *pixels_create(
	struct account *account, const struct image *like, int *fd, struct fault *fault)
{
	size_t size = image_size(like), charge = charge_for(like, fd != NULL);
	if (!account_charge(account, charge, fault))
		return NULL;
	struct pixels *pixels = malloc(sizeof(*pixels));
	if (pixels) {
		*pixels = (struct pixels){
			*like, account, .charge = charge, .references = 1, .shared = fd != NULL};
		pixels->image.alpha_map = NULL;
		pixels->image.data = fd ? map_shared(size, fd) : calloc(1, size);
		if (pixels->image.data)
			return pixels;
	}
	fault_set(fault, BLITD_ERROR_MEMORY, NULL,
		"blitd cannot allocate %zu bytes of pixels (%s); remove something and try again", size,
		strerror(errno));
	free(pixels);
	account_refund(account, charge);
	return NULL;
}

/* Without memory for a map, painting is only slower. */
void pixels_note_written(struct pixels *pixels, const struct rect *rects, size_t count)
{
	struct image *image = &pixels->image;
	struct alpha_map *map = pixels->alpha_map;
	if (image->format != FORMAT(ARGB8888))
		return;
	if (!map)
		map = pixels->alpha_map = alpha_map_create(image);
	else if (count > map->count)
		alpha_map_update(map, image, image_bounds(image));
	else
		for (size_t i = 0; i < count; i++)
			alpha_map_update(map, image, rects[i]);
	image->alpha_map = map && map->pure * 2 >= map->count ? map : NULL;
}

void pixels_unref(struct pixels *pixels)
{
	if (!pixels || --pixels->references)
		return;
	size_t size = image_size(&pixels->image);
	if (pixels->shared && !pixels->given_away)
		madvise(pixels->image.data, size, MADV_REMOVE);
	if (pixels->shared)
		munmap(pixels->image.data, size);
	else
		free(pixels->image.data);
	account_refund(pixels->account, pixels->charge);
	free(pixels->alpha_map);
	free(pixels);
}
