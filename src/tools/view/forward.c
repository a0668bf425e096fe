#include "forward.h"

#include "keys.h"

static void inject_at_mouse(const struct forwarder *forwarder, struct blitd_input_event input)
{
	const struct window *window = forwarder->window;
	SDL_FPoint at = window_locate(window, forwarder->mouse.x, forwarder->mouse.y);
	const struct blitd_output *output = blitd_outputs(forwarder->blitd);
	while (output && forwarder->output && SDL_strcasecmp(output->name, forwarder->output) != 0)
		output = output->next;
	/* A real pointer cannot leave the screen either. */
	input.x = SDL_clamp((double)at.x, 0, window->width - 1) + (output ? output->x : 0);
	input.y = SDL_clamp((double)at.y, 0, window->height - 1) + (output ? output->y : 0);
	blitd_inject(forwarder->blitd, &input);
}

static void move(const struct forwarder *forwarder)
{
	if (!forwarder->touch || forwarder->held[BTN_LEFT])
		inject_at_mouse(forwarder,
			(struct blitd_input_event){.action = BLITD_ACTION_MOVE, .contact = forwarder->touch});
}

static void press_button(struct forwarder *forwarder, uint32_t code, bool down)
{
	if (!code || forwarder->held[code] == down || (forwarder->touch && code != BTN_LEFT))
		return;
	forwarder->held[code] = down;
	inject_at_mouse(forwarder,
		(struct blitd_input_event){.action = down ? BLITD_ACTION_DOWN : BLITD_ACTION_UP,
			.contact = forwarder->touch,
			.code = forwarder->touch ? 0 : code});
}

static uint32_t button_code(uint8_t button)
{
	static const uint32_t codes[] = {
		[SDL_BUTTON_LEFT] = BTN_LEFT,
		[SDL_BUTTON_MIDDLE] = BTN_MIDDLE,
		[SDL_BUTTON_RIGHT] = BTN_RIGHT,
		[SDL_BUTTON_X1] = BTN_SIDE,
		[SDL_BUTTON_X2] = BTN_EXTRA,
	};
	return button < SDL_arraysize(codes) ? codes[button] : 0;
}

static void press_key(struct forwarder *forwarder, uint32_t code, bool down, const char *text)
{
	if (forwarder->held[code] == down)
		return;
	forwarder->held[code] = down;
	blitd_inject(forwarder->blitd,
		&(struct blitd_input_event){
			.action = BLITD_ACTION_KEY, .code = code, .value = down, .text = text});
}

/* Takes what the desktop's layout made of the key that has just gone down, if anything. */
static const char *take_text(SDL_Event *next)
{
	if (SDL_PeepEvents(next, 1, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_TEXTINPUT) != 1 ||
		next->type != SDL_TEXTINPUT)
		return NULL;
	SDL_PeepEvents(next, 1, SDL_GETEVENT, SDL_TEXTINPUT, SDL_TEXTINPUT);
	return next->text.text;
}

void forward(struct forwarder *forwarder, const SDL_Event *event)
{
	SDL_Event next;
	switch (event->type) {
	case SDL_MOUSEMOTION:
		forwarder->mouse = (SDL_Point){event->motion.x, event->motion.y};
		move(forwarder);
		break;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		forwarder->mouse = (SDL_Point){event->button.x, event->button.y};
		press_button(forwarder, button_code(event->button.button), event->button.state);
		break;
	case SDL_MOUSEWHEEL:
		/* SDL counts upwards, and blitd downwards. */
		inject_at_mouse(forwarder,
			(struct blitd_input_event){.action = BLITD_ACTION_WHEEL,
				.dx = event->wheel.preciseX,
				.dy = -event->wheel.preciseY});
		break;
	case SDL_KEYDOWN:
		/* The desktop's repeats change nothing: the daemon makes its own. */
		press_key(forwarder, key_code(event->key.keysym.scancode), true, take_text(&next));
		break;
	case SDL_KEYUP:
		press_key(forwarder, key_code(event->key.keysym.scancode), false, NULL);
		break;
	case SDL_TEXTINPUT:
		/* From an input method, and so of no key. */
		press_key(forwarder, KEY_RESERVED, true, event->text.text);
		press_key(forwarder, KEY_RESERVED, false, NULL);
		break;
	default:
		break;
	}
}

void forward_release(struct forwarder *forwarder)
{
	for (uint32_t code = 0; code < KEY_CNT; code++) {
		if (code >= BTN_MOUSE)
			press_button(forwarder, code, false);
		else
			press_key(forwarder, code, false, NULL);
	}
}
