#pragma once

#include <blitd.h>
#include <glib.h>

/*
 * Reads `X0,Y0,X1,Y1` and `red,30%:#0f0,blue`. As in CSS, the first stop is by default at 0, the
 * last at 100%, and others lie evenly between their neighbours.
 */
bool gradient_parse(
	const char *ends, const char *stops, struct blitd_gradient *gradient, GError **error);
