/* Pixels on disk. A chunk's name is its user and its hash, so no user can replace another's. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "state/folder.h"

#define PREFIX "pixels-"

struct chunk_name {
	char text[56];
};

static struct chunk_name name_of(const struct record *record, size_t chunk)
{
	struct chunk_name name;
	snprintf(name.text, sizeof(name.text), PREFIX "%" PRIu32 "-%016" PRIx64 "%016" PRIx64,
		record->uid, record->chunks[chunk].high, record->chunks[chunk].low);
	return name;
}

static uint8_t *chunk_data(const struct image *image, size_t chunk)
{
	return image->data + chunk * STATE_CHUNK_SIZE;
}

static size_t chunk_size(const struct image *image, size_t chunk)
{
	return MIN(image_size(image) - chunk * STATE_CHUNK_SIZE, STATE_CHUNK_SIZE);
}

static struct chunk_hash hash_of(const struct image *image, size_t chunk)
{
	XXH128_hash_t hash = XXH3_128bits(chunk_data(image, chunk), chunk_size(image, chunk));
	return (struct chunk_hash){hash.high64, hash.low64};
}

bool chunks_save(
	const struct folder *folder, struct record *record, const struct image *image, uint64_t spared)
{
	for (size_t i = 0; i < record->chunk_count; i++) {
		record->chunks[i] = hash_of(image, i);
		struct chunk_name name = name_of(record, i);
		if (faccessat(folder->fd, name.text, F_OK, 0) == 0)
			continue;
		if (!folder_has_room(folder, chunk_size(image, i) + spared))
			return false;
		int fd = folder_write(folder, name.text, chunk_data(image, i), chunk_size(image, i));
		if (fd < 0)
			return false;
		close(fd);
	}
	return true;
}

bool chunks_load(const struct folder *folder, const struct record *record,
	const struct image *image, struct fault *fault)
{
	if (record->chunk_count != chunks_in(image_size(image)))
		return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "a surface has the wrong number of chunks");
	for (size_t i = 0; i < record->chunk_count; i++) {
		struct chunk_name name = name_of(record, i);
		int fd = openat(folder->fd, name.text, O_RDONLY | O_CLOEXEC);
		int error =
			fd >= 0 && read_at(fd, chunk_data(image, i), chunk_size(image, i), 0) ? 0 : errno;
		if (fd >= 0)
			close(fd);
		if (error)
			return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "%s cannot be read whole (%s)",
				name.text, strerror(error));
		struct chunk_hash hash = hash_of(image, i);
		if (hash.high != record->chunks[i].high || hash.low != record->chunks[i].low)
			return FAIL(fault, BLITD_ERROR_MALFORMED, NULL, "%s is corrupt", name.text);
	}
	return true;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static bool list_names(const struct folder *folder, struct buffer *names)
{
	for (size_t id = 0; id < folder_id_count(folder); id++) {
		const struct record *record = folder_record(folder, id);
		for (size_t i = 0; record && i < record->chunk_count; i++) {
			struct chunk_name *name = buffer_add(names, sizeof(*name));
			if (!name)
				return false;
			*name = name_of(record, i);
		}
	}
	return buffer_reserve(names, 1);
}

void chunks_sweep(const struct folder *folder)
{
	struct buffer names = {0};
	struct dirent **files;
	int count = list_names(folder, &names) ? scandirat(folder->fd, ".", &files, NULL, NULL) : -1;
	if (count >= 0) {
		size_t size = sizeof(struct chunk_name), used = names.size / size;
		qsort(names.data, used, size, compare_names);
		for (int i = 0; i < count; i++) {
			const char *name = files[i]->d_name;
			if (strncmp(name, PREFIX, strlen(PREFIX)) == 0 &&
				!bsearch(name, names.data, used, size, compare_names))
				unlinkat(folder->fd, name, 0);
			free(files[i]);
		}
		free((void *)files);
	}
	buffer_finish(&names);
}
