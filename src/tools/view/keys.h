#pragma once

#include <SDL.h>

/* evdev's code for the key in this place on the keyboard, or 0. */
uint32_t key_code(SDL_Scancode scancode);
