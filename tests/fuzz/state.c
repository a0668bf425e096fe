/* A saved state, through to composition. Its checksums are mended, or nothing would get past them.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "rig.h"
#include "state/folder.h"
#include "target.h"

static void mend(struct state_header *header, size_t size)
{
	const char *records = (const char *)(header + 1);
	header->length = size - sizeof(*header);
	header->checksum = 0;
	for (size_t at = 0; header->length - at >= sizeof(struct record);) {
		uint32_t length = *(const uint32_t *)(records + at);
		if (!length || length % 8 || length > header->length - at)
			break;
		header->checksum = XXH3_64bits_withSeed(records + at, length, header->checksum);
		at += length;
	}
	header->own_checksum = XXH3_64bits(header, offsetof(struct state_header, own_checksum));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char path[64];
	snprintf(path, sizeof(path), "%s/state", scratch_folder());
	struct folder folder;
	void *file = malloc(size + 1);
	if (!file || !folder_init(&folder, path, false))
		abort();
	memcpy(file, data, size);
	if (size >= sizeof(struct state_header))
		mend(file, size);
	close(folder_write(&folder, "scene", file, size));
	folder_finish(&folder);
	free(file);

	struct rig rig;
	rig_start(&rig, path);
	rig_visit(&rig, NULL, 0);
	rig_stop(&rig);
	remove_tree(path);
	return 0;
}
