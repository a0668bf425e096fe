/* The vector levels. Each must be given the table of the level below it. */
#pragma once

#include "render/pixel/kernels.h"

void kernels_use_sse2(struct kernels *table);
void kernels_use_avx2(struct kernels *table);
void kernels_use_avx512(struct kernels *table);
void kernels_use_neon(struct kernels *table);
