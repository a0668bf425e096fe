/* Arithmetic on one 0xAARRGGBB colour. This rounding defines every blend. */
#pragma once

#include <stdint.h>

#define COLOR_ALPHA 0xff000000U

/* a × b / 255, to the nearest. */
static inline uint8_t channel_multiply(uint32_t a, uint32_t b)
{
	uint32_t t = a * b + 128;
	return (uint8_t)((t + (t >> 8)) >> 8);
}

/* channel_multiply() on all four channels, two at a time. */
static inline uint32_t color_scale(uint32_t color, uint32_t alpha)
{
	uint32_t rb = (color & 0xff00ff) * alpha + 0x800080;
	uint32_t ag = (color >> 8 & 0xff00ff) * alpha + 0x800080;
	rb = (rb + (rb >> 8 & 0xff00ff)) >> 8 & 0xff00ff;
	ag = (ag + (ag >> 8 & 0xff00ff)) & 0xff00ff00;
	return ag | rb;
}

static inline uint32_t color_premultiply(uint32_t straight)
{
	return color_scale(straight | COLOR_ALPHA, straight >> 24);
}

/* Porter-Duff over. A colour brighter than its alpha saturates instead of wrapping. */
static inline uint32_t color_over(uint32_t color, uint32_t under)
{
	under = color_scale(under, ~color >> 24);
	uint32_t rb = (color & 0xff00ff) + (under & 0xff00ff);
	uint32_t ag = (color >> 8 & 0xff00ff) + (under >> 8 & 0xff00ff);
	rb |= 0x1000100 - (rb >> 8 & 0x10001);
	ag |= 0x1000100 - (ag >> 8 & 0x10001);
	return (ag & 0xff00ff) << 8 | (rb & 0xff00ff);
}

static inline uint16_t color_to_rgb565(uint32_t color)
{
	return (uint16_t)((color >> 8 & 0xf800) | (color >> 5 & 0x7e0) | (color >> 3 & 0x1f));
}

static inline uint32_t color_from_rgb565(uint32_t pixel)
{
	uint32_t high = (pixel << 8 & 0xf80000) | (pixel << 5 & 0xfc00) | (pixel << 3 & 0xf8);
	return COLOR_ALPHA | high | (high >> 5 & 0x70007) | (high >> 6 & 0x300);
}
