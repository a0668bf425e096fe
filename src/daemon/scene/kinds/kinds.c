#include "daemon/scene/kinds/kinds.h"

const struct object_impl *const object_impls[WIRE_KIND_COUNT] = {
	[BLITD_KIND_SPRITE] = &sprite_impl,
	[BLITD_KIND_BOX] = &box_impl,
	[BLITD_KIND_GROUP] = &group_impl,
	[BLITD_KIND_CYCLE] = &cycle_impl,
	[BLITD_KIND_TEXT] = &text_impl,
	[BLITD_KIND_SCROLL] = &scroll_impl,
	[BLITD_KIND_LAYER] = &layer_impl,
	[BLITD_KIND_DRAWING] = &drawing_impl,
	[BLITD_KIND_FADE] = &fade_impl,
	[BLITD_KIND_MODE7] = &mode7_impl,
	[BLITD_KIND_QR] = &qr_impl,
};
