/* BLITD_DEBUG: a line on standard error for each message, in the protocol's own names. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client.h"

enum {
	MAX_TEXT = 200, /* bytes shown of a string */
	MAX_PRIMITIVES = 16, /* shown of a batch */
};

/* Written at once, so that the lines of several programs do not mix. What does not fit is cut. */
struct line {
	char text[1024];
	size_t length;
};

__attribute__((format(printf, 2, 3))) static void add(struct line *line, const char *format, ...)
{
	size_t room = sizeof(line->text) - line->length;
	va_list arguments;
	va_start(arguments, format);
	size_t wanted = (size_t)vsnprintf(line->text + line->length, room, format, arguments);
	va_end(arguments);
	line->length += wanted < room ? wanted : room - 1;
}

static void start(struct line *line, const char *arrow)
{
	int64_t now = now_ms();
	line->length = 0;
	add(line, "libblitd %" PRId64 ".%03d %s", now / 1000, (int)(now % 1000), arrow);
}

static void print(const struct line *line)
{
	fprintf(stderr, "%s\n", line->text);
}

static void add_text(struct line *line, const char *text, size_t size)
{
	size_t shown = size < MAX_TEXT ? size : MAX_TEXT;
	while (shown && shown < size && (text[shown] & 0xc0) == 0x80)
		shown--;
	add(line, "\"");
	for (size_t i = 0; i < shown; i++) {
		unsigned char byte = (unsigned char)text[i];
		if (byte < ' ' || byte == 0x7f)
			add(line, "\\x%02x", byte);
		else
			add(line, byte == '"' || byte == '\\' ? "\\%c" : "%c", byte);
	}
	add(line, shown < size ? "\"..." : "\"");
}

static void add_enum(struct line *line, const struct wire_enum *values, uint32_t value)
{
	if (!wire_enum_allows(values, value) || (values->flags && !value)) {
		add(line, "%" PRIu32, value);
		return;
	}
	const char *separator = "";
	for (const struct wire_entry *entry = values->entries; entry < values->entries + values->count;
		entry++) {
		if (values->flags ? value & entry->value : value == entry->value) {
			add(line, "%s%s", separator, entry->name);
			separator = "|";
		}
	}
}

static void add_number(struct line *line, enum wire_notation notation, uint64_t bits, size_t size)
{
	int64_t value = size == sizeof(int32_t) ? (int32_t)bits : (int64_t)bits;
	switch (notation) {
	case WIRE_AS_UNSIGNED:
		add(line, "%" PRIu64, bits);
		break;
	case WIRE_AS_SIGNED:
		add(line, "%" PRId64, value);
		break;
	case WIRE_AS_COORD:
	case WIRE_AS_NUMBER:
		add(line, "%g",
			(double)value / (1 << (notation == WIRE_AS_COORD ? COORD_BITS : NUMBER_BITS)));
		break;
	case WIRE_AS_COLOR:
		add(line, "0x%08" PRIx32, (uint32_t)bits);
		break;
	}
}

static void add_scalar(struct line *line, const struct wire_field *field, uint64_t bits)
{
	const struct wire_format *format =
		strcmp(field->name, "format") == 0 ? wire_format_by_fourcc((uint32_t)bits) : NULL;
	if (format)
		add(line, "%s", format->name);
	else if (field->values)
		add_enum(line, field->values, (uint32_t)bits);
	else
		add_number(line, field->notation, bits, field->size);
}

static void add_batch(struct line *line, struct wire_bytes batch)
{
	size_t count = 0;
	add(line, "[");
	for (size_t at = 0, size; at + sizeof(uint32_t) <= batch.size; at += size, count++) {
		uint32_t header;
		memcpy(&header, (const char *)batch.data + at, sizeof(header));
		uint32_t opcode = wire_primitive_opcode(header);
		size = wire_primitive_size(header);
		if (!size || opcode >= WIRE_PRIMITIVE_COUNT)
			break;
		if (count < MAX_PRIMITIVES)
			add(line, "%s%s", count ? " " : "", wire_primitives[opcode].name);
	}
	if (count > MAX_PRIMITIVES)
		add(line, " and %zu more", count - MAX_PRIMITIVES);
	add(line, "]");
}

/* Returns false unless the bytes are a value of that property. */
static bool add_value(
	struct line *line, const struct wire_property *property, struct wire_bytes value)
{
	int32_t words[4];
	if (property->type == BLITD_TYPE_STRING) {
		add_text(line, value.data, value.size);
		return true;
	}
	if (property->type == BLITD_TYPE_BATCH) {
		add_batch(line, value);
		return true;
	}
	if (value.size != property->words * sizeof(*words))
		return false;
	memcpy(words, value.data, value.size);
	switch (property->type) {
	case BLITD_TYPE_ENUM:
		add_enum(line, property->values, (uint32_t)words[0]);
		break;
	case BLITD_TYPE_NUMBER:
	case BLITD_TYPE_COLOR:
		add_number(line, property->type == BLITD_TYPE_COLOR ? WIRE_AS_COLOR : WIRE_AS_NUMBER,
			(uint32_t)words[0], sizeof(*words));
		break;
	case BLITD_TYPE_TIME:
		add(line, "%" PRId64, (int64_t)((uint64_t)words[1] << 32 | (uint32_t)words[0]));
		break;
	case BLITD_TYPE_LENGTH:
	case BLITD_TYPE_POINT:
		for (size_t i = 0; i + 1 < property->words; i += 2)
			add(line, "%s%g%%%+g", i ? "," : "", words[i] * 100.0 / (1 << NUMBER_BITS),
				(double)words[i + 1] / (1 << COORD_BITS));
		break;
	default:
		for (size_t i = 0; i < property->words; i++)
			add(line, "%s%" PRId32, i ? "," : "", words[i]);
	}
	return true;
}

static void add_fields(struct line *line, const struct wire_message *type, const void *fields)
{
	const struct wire_property *property = NULL;
	for (const struct wire_field *field = type->fields; field < type->fields + type->field_count;
		field++) {
		const void *member = (const char *)fields + field->offset;
		add(line, " %s=", field->name);
		if (field->layout == WIRE_STRING) {
			const char *text = *(const char *const *)member;
			add_text(line, text, strlen(text));
		} else if (field->layout == WIRE_BYTES) {
			struct wire_bytes bytes = *(const struct wire_bytes *)member;
			/* `list` gives names where `set` takes ids. */
			bool named = property && type == &wire_events[WIRE_EVENT_VALUE] &&
				(property->type == BLITD_TYPE_OBJECT || property->type == BLITD_TYPE_SURFACE);
			if (named)
				add_text(line, bytes.data, bytes.size);
			else if (strcmp(field->name, "batch") == 0)
				add_batch(line, bytes);
			else if (!property || !add_value(line, property, bytes))
				add(line, "(%" PRIu32 " bytes)", bytes.size);
		} else {
			uint64_t bits = 0;
			memcpy(&bits, member, field->size);
			if (strcmp(field->name, "property") == 0 && bits < WIRE_PROPERTY_COUNT) {
				property = &wire_properties[bits];
				add(line, "%s", property->key);
			} else {
				add_scalar(line, field, bits);
			}
		}
	}
}

static void trace_message(const char *arrow, const struct wire_message *type,
	const struct wire_header *header, bool whole)
{
	union {
		union request request;
		union event event;
	} fields;
	struct line line;
	start(&line, arrow);
	if (type)
		add(&line, " %s", type->name);
	else
		add(&line, " opcode %" PRIu32, header->opcode);
	if (!type || !whole || wire_decode(type, (struct wire_header *)header, &fields))
		add(&line, " (%" PRIu32 " bytes)", header->size);
	else if (type->field_count)
		add_fields(&line, type, &fields);
	print(&line);
}

/* The outbox never splits a header between packets. */
void trace_requests(struct trace *trace, const void *packet, size_t size)
{
	size_t at = trace->unsent;
	while (at < size) {
		const struct wire_header *header = (const void *)((const char *)packet + at);
		at += header->size;
		trace_message("->", &wire_requests[header->opcode], header, at <= size);
	}
	trace->unsent = at - size;
}

void trace_event(const struct wire_header *message)
{
	bool known = message->opcode < WIRE_EVENT_COUNT;
	trace_message("<-", known ? &wire_events[message->opcode] : NULL, message, true);
}
