#include "warpstep/load/preset.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "warpstep/base/alloc.h"
#include "warpstep/base/arith.h"
#include "warpstep/base/suggest.h"
#include "warpstep/base/word.h"
#include "warpstep/load/bind.h"
#include "warpstep/load/builtin.h"
#include "warpstep/load/hardware.h"

enum { MAX_LAYERS = 16, MAX_ENTRIES = 32 };

struct raw_figures {
	char *source;
};

struct raw_preset {
	char *name;
	char *base;    /* the file whose figures this one starts from */
	char *typical; /* the chip that stands for a bare compute capability */
	char **aliases;
	struct raw_figures *figures;
	uint32_t aliases_count, figures_count;
};

static const cyaml_schema_field_t figures_fields[] = {
	BIND_TEXT(struct raw_figures, source),
	BIND_OPEN_MAP("hardware"),
	CYAML_FIELD_END,
};
static const cyaml_schema_value_t figures_entry = {
	CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, struct raw_figures, figures_fields)};
static const cyaml_schema_field_t preset_fields[] = {
	BIND_TEXT(struct raw_preset, name),
	BIND_TEXT(struct raw_preset, base),
	BIND_TEXT(struct raw_preset, typical),
	BIND_LIST(struct raw_preset, aliases, &bind_text_entry, MAX_ENTRIES),
	BIND_LIST(struct raw_preset, figures, &figures_entry, MAX_ENTRIES),
	CYAML_FIELD_END,
};
static const cyaml_schema_value_t preset_schema = {
	CYAML_VALUE_MAPPING(CYAML_FLAG_POINTER, struct raw_preset, preset_fields)};

struct preset_layer {
	struct document document;
	struct raw_preset *raw;
};

/* A name without case, punctuation or vendor words. */
struct name_key {
	char text[64];
};

static bool is_under(const struct builtin_file *file, const char *folder)
{
	return strncmp(file->path, folder, strlen(folder)) == 0;
}

static bool is_preset(const struct builtin_file *file)
{
	return is_under(file, "gpus/") && !is_under(file, "gpus/generations/");
}

static struct name_key key_of(const char *name)
{
	static const char *const vendor_words[] = {"nvidia", "geforce", "tesla", "jetson", "gpu"};
	struct name_key key = {0};

	for (size_t length = 0; *name && length < sizeof key.text - 1; name++)
		if (isascii(*name) && isalnum(*name))
			key.text[length++] = (char)tolower(*name);
	for (size_t i = 0; i < ARRAY_LENGTH(vendor_words); i++) {
		char *word = strstr(key.text, vendor_words[i]);
		const size_t length = strlen(vendor_words[i]);

		if (word)
			memmove(word, word + length, strlen(word + length) + 1);
	}
	return key;
}

/* 8.6, cc8.6, compute_86 and sm_90a all become keys such as "sm86". */
static struct name_key typed_key_of(const char *name)
{
	static const char *const prefixes[] = {"computecapability", "compute", "sm", "cc", ""};
	const struct name_key key = key_of(name);

	if (isdigit((unsigned char)name[0]) && !name[1]) /* what a JSON writer makes of 9.0 */
		return (struct name_key){{'s', 'm', name[0], '0'}};
	for (size_t i = 0; i < ARRAY_LENGTH(prefixes); i++) {
		if (strncmp(key.text, prefixes[i], strlen(prefixes[i])) != 0)
			continue;
		const char *number = key.text + strlen(prefixes[i]);
		const size_t digits = strspn(number, "0123456789");
		const char *rest = number + digits, *dot = strchr(name, '.');
		/* A bare "10" could be 1.0 or 10.0, so without a prefix the dot is needed. */
		const bool has_minor = dot ? strspn(dot + 1, "0123456789") == 1 : *prefixes[i] != '\0';
		struct name_key capability = {0};

		if (digits >= 2 && digits <= 3 && has_minor &&
		    (!*rest || word_equals(rest, "a") || word_equals(rest, "f"))) {
			snprintf(capability.text, sizeof capability.text, "sm%.*s", (int)digits, number);
			return capability;
		}
	}
	return key;
}

static const struct builtin_file *file_named(const char *id)
{
	for (const struct builtin_file *file = builtin_files; file->path; file++)
		if (is_under(file, "gpus/") && strcmp(builtin_stem(file).text, id) == 0)
			return file;
	return NULL;
}

static bool layer_open(struct preset_layer *layer, const struct builtin_file *file, struct diagnostic *problem)
{
	*layer = (struct preset_layer){0};
	if (document_read(file->path, file->text, file->length, &layer->document, problem))
		layer->raw = bind_load(&layer->document, &preset_schema, problem);
	return layer->raw != NULL;
}

static void layer_close(struct preset_layer *layer)
{
	bind_free(&preset_schema, layer->raw);
	document_free(&layer->document);
}

/* Takes the figures that no earlier, more particular layer gave. */
static bool layer_apply(const struct preset_layer *layer, struct hardware *hardware, struct preset *preset,
                        struct diagnostic *problem)
{
	const struct raw_figures *figures = layer->raw->figures;
	struct hardware own = {0};

	for (const struct node *node = node_first(layer->document.root, "figures"); node;
	     node = node->next, figures++) {
		if (!figures->source)
			return diagnose(problem, node->place, "these figures need a source, or 'assumed'");
		if (!hardware_collect(node_find(node, "hardware"), &own, problem))
			return false;
		for (size_t i = 0; i < GPU_FIELD_COUNT; i++) {
			if (own.given[i] && !hardware->given[i]) {
				hardware->given[i] = own.given[i];
				preset->sources[i] = value_line(figures->source);
			}
		}
	}
	return true;
}

static bool load(const struct builtin_file *file, struct preset *preset, struct diagnostic *problem)
{
	struct preset_layer layers[MAX_LAYERS];
	struct hardware hardware = {0};
	size_t count = 0;
	bool fine = true;

	*preset = (struct preset){.kind = is_under(file, "gpus/capabilities/") ? PRESET_CAPABILITY : PRESET_CHIP};
	snprintf(preset->id, sizeof preset->id, "%.31s", builtin_stem(file).text);
	while (fine && file) {
		struct preset_layer *layer = &layers[count++];

		if (!(fine = layer_open(layer, file, problem)))
			break;
		const bool defers = count == 1 && layer->raw->typical;
		const char *next = defers ? layer->raw->typical : layer->raw->base;

		fine = defers || layer_apply(layer, &hardware, preset, problem);
		file = next ? file_named(next) : NULL;
		if (fine && next && (!file || count == MAX_LAYERS))
			fine = diagnose(problem, layer->document.root->place, "'%s' cannot be built on", next);
	}
	fine = fine && hardware_set(&hardware, &preset->gpu, problem);
	if (fine)
		snprintf(preset->gpu.name, sizeof preset->gpu.name, "%s",
		         layers[0].raw->name ? layers[0].raw->name : preset->id);
	if (preset->gpu.major == 0)
		preset->kind = PRESET_TOY;
	while (count > 0)
		layer_close(&layers[--count]);
	if (!fine)
		preset_free(preset);
	return fine;
}

static bool is_also_called(const struct builtin_file *file, const struct name_key *key)
{
	struct diagnostic ignored;
	struct preset_layer layer;
	bool found = false;

	if (layer_open(&layer, file, &ignored)) {
		found = layer.raw->name && strcmp(key_of(layer.raw->name).text, key->text) == 0;
		for (uint32_t i = 0; i < layer.raw->aliases_count; i++)
			found = found || strcmp(key_of(layer.raw->aliases[i]).text, key->text) == 0;
	}
	layer_close(&layer);
	return found;
}

/* By its name's start, the preset with the same residency as a chip that has none. Spelling is no guide to that. */
static const char *relative_of(const struct name_key *key)
{
	static const char *const relatives[][2] = {
		{"g80", "sm_10"},       {"gt200", "gtx280"}, {"fermi", "gtx480"},     {"kepler", "k40"},
		{"maxwell", "gtx980"},  {"gtx9", "gtx980"},  {"pascal", "gtx1080ti"}, {"gtx10", "gtx1080ti"},
		{"volta", "v100"},      {"titanv", "v100"},  {"turing", "rtx2080ti"}, {"gtx16", "rtx2080ti"},
		{"rtx20", "rtx2080ti"}, {"ampere", "a100"},  {"a30", "a100"},         {"a800", "a100"},
		{"a40", "a10"},         {"rtxa", "a10"},     {"rtx30", "rtx3080"},    {"rtx40", "rtx4090"},
		{"hopper", "h100"},     {"h800", "h100"},    {"blackwell", "b200"},   {"rtx50", "rtx5090"},
	};

	if (strstr(key->text, "ada"))
		return "rtx4090";
	for (size_t i = 0; i < ARRAY_LENGTH(relatives); i++)
		if (strncmp(key->text, relatives[i][0], strlen(relatives[i][0])) == 0)
			return relatives[i][1];
	return NULL;
}

static const struct builtin_file *spelled_like(const struct name_key *key)
{
	struct suggestion suggestion = {.typed = key->text};
	const struct builtin_file *nearest = NULL;

	for (const struct builtin_file *file = builtin_files; file->path; file++) {
		const struct name_key candidate = key_of(builtin_stem(file).text);
		const size_t length = strlen(candidate.text);

		/* A variant of a chip is nearer to that chip than to any other of like spelling. */
		if (is_preset(file) && strncmp(key->text, candidate.text, length) == 0 &&
		    isalpha((unsigned char)key->text[length]))
			suggestion = (struct suggestion){key->text, candidate.text, 0};
		else if (is_preset(file))
			suggestion_offer(&suggestion, candidate.text);
		if (suggestion.best == candidate.text) {
			nearest = file;
			suggestion.best = file->path;
		}
	}
	return nearest;
}

static bool names_capability(const struct name_key *key)
{
	return strncmp(key->text, "sm", 2) == 0 && isdigit((unsigned char)key->text[2]);
}

static bool refuse_name(const char *name, const struct name_key *key, struct place place, struct diagnostic *problem)
{
	const char *relative = relative_of(key);
	const bool is_capability = names_capability(key) || strchr(name, '.') ||
	                           (strlen(key->text) <= 3 && !name[strspn(name, "0123456789,")]);
	const struct builtin_file *file = relative ? file_named(relative) : is_capability ? NULL : spelled_like(key);
	struct preset nearest;

	if (!file || !load(file, &nearest, problem))
		return diagnose(problem, place,
		                "unknown GPU '%.60s'; 'warpstep gpus' lists them; for another chip, give its compute "
		                "capability, as in 8.6, and its 'sms'",
		                name);
	diagnose(problem, place,
	         "unknown GPU '%.60s'; did you mean '%s'? 'warpstep gpus' lists them; for another chip, give its "
	         "compute capability (%s has %u.%u) and its 'sms'",
	         name, nearest.id, nearest.id, nearest.gpu.major, nearest.gpu.minor);
	preset_free(&nearest);
	return false;
}

bool preset_find(const char *name, struct place place, struct preset *preset, struct diagnostic *problem)
{
	const struct name_key key = typed_key_of(name);

	*preset = (struct preset){0};
	for (const struct builtin_file *file = builtin_files; file->path; file++)
		if (is_preset(file) && strcmp(key_of(builtin_stem(file).text).text, key.text) == 0)
			return load(file, preset, problem);
	/* Only chips have other names, and finding those means reading every file. */
	for (const struct builtin_file *file = builtin_files; file->path && !names_capability(&key); file++)
		if (is_preset(file) && is_also_called(file, &key))
			return load(file, preset, problem);
	return refuse_name(name, &key, place, problem);
}

void preset_free(struct preset *preset)
{
	for (size_t i = 0; i < GPU_FIELD_COUNT; i++)
		free(preset->sources[i]);
	*preset = (struct preset){0};
}

static int compare_presets(const void *first, const void *second)
{
	const struct preset *a = first, *b = second;

	if (a->kind != b->kind)
		return (int)a->kind - (int)b->kind;
	if (a->gpu.major != b->gpu.major || a->gpu.minor != b->gpu.minor)
		return (int)(a->gpu.major * 10 + a->gpu.minor) - (int)(b->gpu.major * 10 + b->gpu.minor);
	return strcmp(a->id, b->id);
}

struct preset_list preset_list(void)
{
	struct preset_list list = {0};
	struct diagnostic ignored;

	for (const struct builtin_file *file = builtin_files; file->path; file++) {
		struct preset preset;

		if (is_preset(file) && load(file, &preset, &ignored)) {
			list.items = alloc_grow(list.items, list.count, sizeof *list.items);
			list.items[list.count++] = preset;
		}
	}
	if (list.items)
		qsort(list.items, list.count, sizeof *list.items, compare_presets);
	return list;
}

void preset_list_free(struct preset_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		preset_free(&list->items[i]);
	free(list->items);
	*list = (struct preset_list){0};
}
