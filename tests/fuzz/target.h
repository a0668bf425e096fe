/* What libFuzzer, or driver.c in its place, calls. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A folder of this process's own, which goes when it ends. */
const char *scratch_folder(void);
void remove_tree(const char *path);
