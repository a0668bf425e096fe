#pragma once

/* A DIB is a BMP file that lacks its first header. */

#include "bytes.h"

#define BMP_HEADER_SIZE 14

/* If these are the first bytes of a DIB, writes the header that makes it a BMP file. */
bool dib_make_header(struct bytes start, uint8_t header[BMP_HEADER_SIZE]);
