#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "target.h"

static char folder[] = "/tmp/blitd-fuzz-XXXXXX";

static int remove_file(const char *path, const struct stat *file, int type, struct FTW *walk)
{
	return remove(path);
}

void remove_tree(const char *path)
{
	nftw(path, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

static void remove_folder(void)
{
	remove_tree(folder);
}

const char *scratch_folder(void)
{
	static const char *made;
	if (!made && (!(made = mkdtemp(folder)) || atexit(remove_folder) != 0))
		abort();
	return made;
}
