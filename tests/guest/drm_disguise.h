#pragma once

/* An ioctl on a card that may pose as another. Returns as ioctl() does. */
int disguised_ioctl(int fd, unsigned long request, void *argument);
