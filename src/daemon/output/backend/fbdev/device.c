#include "daemon/output/backend/fbdev/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "render/pixel/format.h"
#include "util/log.h"

static uint32_t mask_of(struct fb_bitfield field)
{
	if (!field.length || field.msb_right || field.offset + field.length > 32)
		return 0;
	return UINT32_MAX >> (32 - field.length) << field.offset;
}

static struct fb_bitfield field_of(uint32_t mask)
{
	if (!mask)
		return (struct fb_bitfield){0};
	return (struct fb_bitfield){(uint32_t)__builtin_ctz(mask), field_bits(mask), 0};
}

/* Transparency counts as padding, which is written as ones. NULL if it cannot be drawn on. */
static const struct wire_format *find_format(struct fb_device *device)
{
	const struct fb_var_screeninfo *mode = &device->mode;
	uint32_t bits = mode->bits_per_pixel == 15 ? 16 : mode->bits_per_pixel;
	uint32_t visual = device->fixed.visual;
	if (device->fixed.type != FB_TYPE_PACKED_PIXELS || !bits || bits % 8 || bits > 32)
		return NULL;
	if (visual == FB_VISUAL_PSEUDOCOLOR)
		return bits == 8 ? FORMAT(C8) : NULL;
	struct wire_format *masks = &device->masks;
	*masks = (struct wire_format){
		"bitfields", 0, bits, mask_of(mode->red), mask_of(mode->green), mask_of(mode->blue), 0};
	if ((visual != FB_VISUAL_TRUECOLOR && visual != FB_VISUAL_DIRECTCOLOR) || !masks->red ||
		!masks->green || !masks->blue)
		return NULL;
	for (size_t i = 0; i < WIRE_FORMAT_COUNT; i++) {
		const struct wire_format *known = &wire_formats[i];
		if (known->bits == bits && known->red == masks->red && known->green == masks->green &&
			known->blue == masks->blue && !known->alpha)
			return known;
	}
	return masks;
}

static bool read_mode(struct fb_device *device)
{
	return ioctl(device->fd, FBIOGET_VSCREENINFO, &device->mode) == 0 &&
		ioctl(device->fd, FBIOGET_FSCREENINFO, &device->fixed) == 0;
}

static bool put_mode(const struct fb_device *device, struct fb_var_screeninfo mode)
{
	mode.activate = FB_ACTIVATE_NOW | FB_ACTIVATE_FORCE;
	return ioctl(device->fd, FBIOPUT_VSCREENINFO, &mode) == 0;
}

static bool same_field(struct fb_bitfield a, struct fb_bitfield b)
{
	return a.offset == b.offset && a.length == b.length;
}

/* Setting a mode may clear the memory, so one that a predecessor left is taken as it is. */
static bool ensure_mode(const struct fb_device *device, struct fb_var_screeninfo mode)
{
	const struct fb_var_screeninfo *now = &device->mode;
	bool same_colors = mode.bits_per_pixel == 8 ||
		(same_field(now->red, mode.red) && same_field(now->green, mode.green) &&
			same_field(now->blue, mode.blue));
	return (now->xres == mode.xres && now->yres == mode.yres && !now->xoffset && !now->yoffset &&
			   now->yres_virtual >= mode.yres_virtual &&
			   now->bits_per_pixel == mode.bits_per_pixel && same_colors) ||
		put_mode(device, mode);
}

/* Drivers round, or accept and ignore, so only what is read back afterwards counts. */
static void ask_for_mode(struct fb_device *device, const struct backend_config *config)
{
	struct fb_var_screeninfo mode = device->original;
	if (config->width) {
		mode.xres = mode.xres_virtual = (uint32_t)config->width;
		mode.yres = (uint32_t)config->height;
	}
	if (config->format) {
		mode.bits_per_pixel = config->format->bits;
		mode.red = field_of(config->format->red);
		mode.green = field_of(config->format->green);
		mode.blue = field_of(config->format->blue);
		mode.transp = field_of(0);
	}
	mode.xoffset = mode.yoffset = 0;
	mode.yres_virtual = 2 * mode.yres;
	if (config->buffer_count != 1 && device->fixed.ypanstep && ensure_mode(device, mode))
		return;
	mode.yres_virtual = mode.yres;
	if (config->width || config->format)
		ensure_mode(device, mode);
}

bool fb_device_pan(const struct fb_device *device, int page)
{
	struct fb_var_screeninfo mode = device->mode;
	mode.yoffset = (uint32_t)page * mode.yres;
	mode.activate = FB_ACTIVATE_VBL;
	return ioctl(device->fd, FBIOPAN_DISPLAY, &mode) == 0;
}

/* A predecessor's last picture may be on the second page, and an older one on the first. */
static void move_to_first_page(struct fb_device *device)
{
	if (device->mode.yoffset != device->mode.yres)
		return;
	size_t size = (size_t)device->mode.yres * device->fixed.line_length;
	void *pixels = malloc(size);
	if (pixels && pread(device->fd, pixels, size, (off_t)size) == (ssize_t)size &&
		pwrite(device->fd, pixels, size, 0) == (ssize_t)size && fb_device_pan(device, 0))
		device->mode.yoffset = 0;
	free(pixels);
}

/* The second page is not tried, since that would show whatever it holds. */
static bool can_pan(const struct fb_device *device)
{
	uint32_t rows = device->mode.yres, step = device->fixed.ypanstep;
	return step && rows % step == 0 && device->mode.yres_virtual / 2 >= rows &&
		!device->mode.yoffset &&
		(uint64_t)2 * rows * device->fixed.line_length <= device->fixed.smem_len &&
		fb_device_pan(device, 0);
}

static bool map_pages(struct fb_device *device, const char *path, const struct wire_format *format)
{
	const struct fb_var_screeninfo *mode = &device->mode;
	struct image page = {.pitch = device->fixed.line_length,
		.width = (int32_t)mode->xres,
		.height = (int32_t)mode->yres,
		.format = format};
	size_t left = (size_t)mode->xoffset * format->bits / 8, top = mode->yoffset * page.pitch;
	if (!page.width || !page.height || left + (size_t)page.width * format->bits / 8 > page.pitch ||
		top + image_size(&page) > device->fixed.smem_len) {
		log_error("the rows of %s exceed its memory; try a smaller --mode", path);
		return false;
	}
	size_t lead = device->fixed.smem_start % (size_t)sysconf(_SC_PAGESIZE);
	device->mapping_size = lead + device->fixed.smem_len;
	uint8_t *memory =
		mmap(NULL, device->mapping_size, PROT_READ | PROT_WRITE, MAP_SHARED, device->fd, 0);
	if (memory == MAP_FAILED) {
		log_error("cannot map %s: %s; give another --device", path, strerror(errno));
		return false;
	}
	device->mapping = memory;
	for (int i = 0; i < device->page_count; i++) {
		page.data = memory + lead + top + left + (size_t)i * image_size(&page);
		device->pages[i] = page;
	}
	return true;
}

static bool configure(
	struct fb_device *device, const char *path, const struct backend_config *config)
{
	move_to_first_page(device);
	ask_for_mode(device, config);
	const struct fb_var_screeninfo *mode = &device->mode;
	const struct wire_format *format = read_mode(device) ? find_format(device) : NULL;
	if (!format) {
		log_error("cannot draw on the %u-bit pixels of %s; try --format RGB565 or XRGB8888",
			mode->bits_per_pixel, path);
		return false;
	}
	if ((config->format && format != config->format) ||
		(config->width &&
			(mode->xres != (uint32_t)config->width || mode->yres != (uint32_t)config->height))) {
		log_error("the driver of %s offers %ux%u %s instead; leave out --mode and --format", path,
			mode->xres, mode->yres, format->name);
		return false;
	}
	device->page_count = config->buffer_count != 1 && can_pan(device) ? 2 : 1;
	return map_pages(device, path, format);
}

bool fb_device_init(struct fb_device *device, const char *path, const struct backend_config *config)
{
	*device = (struct fb_device){.fd = open(path, O_RDWR | O_CLOEXEC)};
	if (device->fd < 0) {
		log_error("cannot open %s: %s; %s", path, strerror(errno),
			errno == EACCES ? "join the group video" : "give --device a path such as /dev/fb0");
		return false;
	}
	if (!read_mode(device)) {
		log_error("%s is not a framebuffer; give --device a path such as /dev/fb0", path);
		close(device->fd);
		return false;
	}
	device->original = device->mode;
	bool usable = configure(device, path, config);
	device->awaits_enter = device->mode.xres != device->original.xres ||
		device->mode.yres != device->original.yres ||
		device->mode.bits_per_pixel != device->original.bits_per_pixel;
	if (!usable || device->awaits_enter)
		fb_device_leave(device);
	if (!usable)
		close(device->fd);
	return usable;
}

void fb_device_finish(struct fb_device *device)
{
	munmap(device->mapping, device->mapping_size);
	close(device->fd);
}

static void load_map(const struct fb_device *device, uint16_t map[3][256], uint32_t count)
{
	struct fb_cmap colors = {.len = count, .red = map[0], .green = map[1], .blue = map[2]};
	if (ioctl(device->fd, FBIOPUTCMAP, &colors) < 0)
		log_debug("the framebuffer refuses a colour map: %s", strerror(errno));
}

void fb_device_load_palette(const struct fb_device *device, const struct color_table *palette)
{
	uint16_t map[3][256];
	for (int channel = 0; channel < 3; channel++) {
		for (int i = 0; i < 256; i++)
			map[channel][i] = (uint16_t)((palette->colors[i] >> (16 - 8 * channel) & 0xff) * 0x101);
	}
	load_map(device, map, 256);
}

/* DIRECTCOLOR looks each channel up in a map, which must be a straight ramp. */
static void load_ramps(const struct fb_device *device)
{
	const struct fb_var_screeninfo *mode = &device->mode;
	uint32_t bits[3] = {mode->red.length, mode->green.length, mode->blue.length}, count = 0;
	uint16_t map[3][256];
	for (int channel = 0; channel < 3; channel++) {
		uint32_t last = bits[channel] < 8 ? (1U << bits[channel]) - 1 : 255;
		for (uint32_t i = 0; i < 256; i++)
			map[channel][i] = (uint16_t)(i < last ? i * 0xffff / last : 0xffff);
		count = MAX(count, last + 1);
	}
	load_map(device, map, count);
}

/* Some drivers allocate anew for each mode. The pages keep their addresses. */
static bool follow_memory(struct fb_device *device)
{
	struct fb_fix_screeninfo now;
	if (ioctl(device->fd, FBIOGET_FSCREENINFO, &now) < 0)
		return false;
	if (now.line_length != device->fixed.line_length || now.smem_len < device->fixed.smem_len) {
		errno = EINVAL;
		return false;
	}
	if (now.smem_start != device->fixed.smem_start &&
		mmap(device->mapping, device->mapping_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
			device->fd, 0) == MAP_FAILED)
		return false;
	device->fixed.smem_start = now.smem_start;
	return true;
}

/*
 * Setting a mode while the second page shows leaves a card's emulation a page off for good, so this
 * comes first. It fails while the card has a master.
 */
static bool leave_second_page(const struct fb_device *device)
{
	return device->page_count < 2 || fb_device_pan(device, 0) || errno != EBUSY;
}

bool fb_device_enter(struct fb_device *device)
{
	if (!leave_second_page(device))
		return false;
	/* A driver with one fixed mode may refuse even that, so only the outcome counts. */
	put_mode(device, device->mode);
	return follow_memory(device) && (device->page_count == 1 || fb_device_pan(device, 0));
}

void fb_device_leave(const struct fb_device *device)
{
	if (leave_second_page(device))
		put_mode(device, device->original);
	ioctl(device->fd, FBIOBLANK, FB_BLANK_UNBLANK);
}

void fb_device_flush(const struct fb_device *device)
{
	/* Drivers without deferred I/O have nothing to flush, and may say so with an error. */
	fsync(device->fd);
}

bool fb_device_wait(const struct fb_device *device)
{
	return ioctl(device->fd, FBIO_WAITFORVSYNC, &(uint32_t){0}) == 0;
}

void fb_device_blank(const struct fb_device *device)
{
	if (ioctl(device->fd, FBIOBLANK, FB_BLANK_POWERDOWN) == 0)
		return;
	if (format_indexed(device->pages[0].format))
		fb_device_load_palette(device, &(struct color_table){0});
	for (int i = 0; i < device->page_count; i++) {
		const struct image *page = &device->pages[i];
		for (int32_t y = 0; y < page->height; y++)
			memset(image_at(page, 0, y), 0, (size_t)page->width * page->format->bits / 8);
	}
}

void fb_device_unblank(const struct fb_device *device)
{
	ioctl(device->fd, FBIOBLANK, FB_BLANK_UNBLANK);
	if (device->fixed.visual == FB_VISUAL_DIRECTCOLOR)
		load_ramps(device);
}

uint32_t fb_device_refresh(const struct fb_device *device)
{
	const struct fb_var_screeninfo *mode = &device->mode;
	double picoseconds = (double)mode->pixclock *
		(mode->left_margin + mode->xres + mode->right_margin + mode->hsync_len) *
		(mode->upper_margin + mode->yres + mode->lower_margin + mode->vsync_len);
	double refresh = picoseconds > 0 ? 1e15 / picoseconds : 0;
	/* Many drivers make their timings up. */
	return refresh >= 20000 && refresh <= 250000 ? (uint32_t)refresh : BACKEND_DEFAULT_REFRESH;
}
