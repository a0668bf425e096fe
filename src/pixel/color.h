/* Arithmetic on one 0xAARRGGBB colour. This rounding defines every blend. */
#pragma once

#include <stdint.h>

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
	return color_scale(straight | 0xff000000, straight >> 24);
}
