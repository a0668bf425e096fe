/* The complete command, on which a shell's completion rests. It reads the table of commands. */
#include <stdio.h>
#include <string.h>

#include "tools/ctl/commands/command.h"
#include "tools/ctl/session/names.h"
#include "tools/ctl/session/property.h"

struct completion {
	struct session *session;
	const char *word; /* As far as it is typed. */
	GHashTable *offered;
};

static void offer(const struct completion *completion, const char *start, const char *end)
{
	char *choice = g_strconcat(start, end, NULL);
	if (g_hash_table_add(completion->offered, choice) &&
		g_str_has_prefix(choice, completion->word) && !strchr(choice, '\n'))
		puts(choice);
}

static void offer_commands(const struct completion *completion)
{
	for (size_t i = 0; command_at(i); i++)
		offer(completion, command_at(i)->name, "");
}

static void offer_names(const struct completion *completion, const char *start, bool surfaces)
{
	completion->session->start_patience_ms = 0; /* Somebody is typing. */
	struct blitd *blitd = session_connect(completion->session, NULL);
	const struct blitd_entry *entry;
	if (!blitd || blitd_list(blitd, 0, &entry) != BLITD_OK)
		return;
	for (; entry; entry = entry->next) {
		if (*entry->name && (entry->kind == BLITD_KIND_SURFACE) == surfaces)
			offer(completion, start, entry->name);
	}
}

static void offer_values(const struct completion *completion, uint32_t kinds)
{
	const struct blitd_property_info *info = property_of_word(completion->word, kinds);
	if (!info)
		return;
	g_autofree char *start = g_strconcat(info->key, "=", NULL);
	if (info->type == BLITD_TYPE_SWITCH) {
		offer(completion, start, "on");
		offer(completion, start, "off");
	} else if (info->type == BLITD_TYPE_OBJECT || info->type == BLITD_TYPE_SURFACE) {
		offer_names(completion, start, info->type == BLITD_TYPE_SURFACE);
	}
	const char *name;
	for (uint32_t i = 0; (name = blitd_property_enum_name(info->property, i)); i++)
		offer(completion, start, name);
}

static void offer_keys(const struct completion *completion, char **usage, uint32_t kinds)
{
	for (; *usage; usage++) {
		g_autofree char *key = g_strndup(*usage, strcspn(*usage, "="));
		if (g_str_has_prefix(key, "--"))
			offer(completion, key, "");
		else if (g_ascii_islower(*key) && strchr(*usage, '='))
			offer(completion, key, "=");
	}
	const struct blitd_property_info *info;
	for (enum blitd_property property = 0; (info = blitd_property_info(property)); property++) {
		if (property_suits(info, kinds))
			offer(completion, info->key, "=");
	}
}

/* Offers nothing for a FILE, which the shell knows better. */
static void offer_fixed(const struct completion *completion, const char *usage)
{
	if (g_str_equal(usage, "NAME") || g_str_has_prefix(usage, "PATTERN"))
		offer_names(completion, "", false);
	else if (g_str_equal(usage, "SURFACE"))
		offer_names(completion, "", true);
	for (size_t i = 0; g_str_equal(usage, "PRIMITIVE") && draw_primitive_name(i); i++)
		offer(completion, draw_primitive_name(i), "");
	g_auto(GStrv) choices = g_strsplit(usage, "|", 0);
	for (char **choice = choices; *choice && g_ascii_islower(**choice); choice++)
		offer(completion, *choice, "");
}

/* The kinds of object whose keys the command takes. */
static uint32_t kinds_of(const struct command *command)
{
	static const char *const sprites[] = {"image", "screen", "play", "slideshow", "stream", NULL};
	if (g_strv_contains(sprites, command->name))
		return KIND_BIT(BLITD_KIND_SPRITE);
	if (command->function == command_psplash)
		return KIND_BIT(BLITD_KIND_GROUP);
	if (command->function == command_set || command->function == command_animate)
		return ANY_OBJECT;
	for (enum blitd_kind kind = BLITD_KIND_SURFACE + 1; blitd_kind_name(kind); kind++) {
		if (g_str_equal(command->name, blitd_kind_name(kind)))
			return KIND_BIT(kind);
	}
	return 0;
}

/* `place` counts the arguments before the word. */
static void offer_argument(
	const struct completion *completion, const struct command *command, unsigned place)
{
	g_auto(GStrv) usage = g_strsplit_set(command->usage, " []", 0);
	if (command->function == command_help)
		offer_commands(completion);
	else if (command->function == command_remove)
		offer_fixed(completion, usage[0]);
	else if (place < command->fixed && *usage[place] && !strchr(usage[place], '='))
		offer_fixed(completion, usage[place]);
	else if (strchr(completion->word, '='))
		offer_values(completion, kinds_of(command));
	else
		offer_keys(completion, usage, kinds_of(command));
}

bool command_complete(struct session *session, struct args *args, GError **error)
{
	char **words = args->words;
	while (words[1] && g_strv_contains(args_options, *words) && !g_str_equal(*words, "--help")) {
		if (!words[2])
			return true;
		if (g_str_equal(*words, "--socket") && !session->file)
			session->socket = words[1];
		words += 2;
	}
	unsigned count = g_strv_length(words);
	g_autoptr(GHashTable) offered = names_create(NULL);
	const struct completion completion = {session, words[count - 1], offered};
	const struct command *command = command_find(words[0], NULL);
	if (count == 1 && *completion.word == '-') {
		for (const char *const *option = args_options; *option; option++)
			offer(&completion, *option, "");
	} else if (count == 1 || g_str_equal(words[0], "--help")) {
		offer_commands(&completion);
	} else if (command) {
		offer_argument(&completion, command, count - 2);
	}
	return true;
}
