/* The kernels that serve each format. */
#pragma once

#include "pixel/color.h"
#include "pixel/image.h"
#include "pixel/kernels.h"

/* Whether blend kernels can work on such pixels in place. A padding byte ends up as anything. */
static inline bool format_native(const struct wire_format *format)
{
	return format == FORMAT(XRGB8888) || format == FORMAT(ARGB8888);
}

/* A premultiplied colour as a pixel. */
static inline uint32_t format_pack(const struct wire_format *format, uint32_t color)
{
	return format_native(format) ? color : color_to_rgb565(color);
}

/* Writes a packed pixel. */
static inline fill_kernel *format_fill(const struct wire_format *format)
{
	return format->bits == 32 ? kernels.fill : kernels.fill16;
}

static inline blit_kernel *format_copy(const struct wire_format *format)
{
	return format->bits == 32 ? kernels.copy : kernels.copy16;
}

/* Converts to premultiplied ARGB. */
static inline blit_kernel *format_load(const struct wire_format *format)
{
	if (!format_native(format))
		return kernels.from_rgb565;
	return format->alpha ? kernels.copy : kernels.from_xrgb;
}

/* Converts from premultiplied ARGB. */
static inline blit_kernel *format_store(const struct wire_format *format)
{
	return format_native(format) ? kernels.copy : kernels.to_rgb565;
}
