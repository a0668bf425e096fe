/* Chooses the vector level of every kernel. All levels give the same bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * `level` is "auto", "none" or a name from simd_available(). Returns false if this processor has
 * no such level. Until it is called the level is "none". Not while anything is being drawn.
 */
bool simd_select(const char *level);

const char *simd_selected(void);

/* The levels of this processor, from "none" up; NULL past the last. */
const char *simd_available(size_t index);
