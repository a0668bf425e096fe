#pragma once

#include <blitd.h>
#include <glib.h>

/* Reads `X0,Y0,X1,Y1`, or if it is radial `X,Y,R`, and stops such as `red,30%:#0f0,blue`. */
bool gradient_parse(const char *place, bool radial, const char *stops,
	struct blitd_gradient *gradient, GError **error);
