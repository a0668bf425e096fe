/* How a test asks the library of drm_faults.c for something: by a file with a number in it. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FAULT(name) ("/tmp/faults/" name)

/* The number in the file, or 0. */
static inline int fault(const char *path)
{
	char text[16] = "";
	FILE *file = fopen(path, "re");
	if (!file)
		return 0;
	int value = fgets(text, sizeof(text), file) ? (int)strtol(text, NULL, 10) : 0;
	fclose(file);
	return value;
}

static inline int take_fault(const char *path)
{
	int value = fault(path);
	if (value)
		unlink(path);
	return value;
}

static inline void *pointer(uint64_t address)
{
	return (void *)(uintptr_t)address;
}
