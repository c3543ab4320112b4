/* `nvcc -Xptxas -v` and `cuobjdump -res-usage`. Build tools put prefixes before the lines, and others between them. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "warpstep/load/import/profile.h"

struct log_reader {
	struct profile *profile;
	struct diagnostic *problem;
	struct place place;
	char target[16];        /* cuobjdump's latest "arch =" */
	bool awaiting;          /* a kernel has been named, and its figures have not come yet */
	bool in_own_properties; /* the next stack frame is the kernel's, and no called function's */
};

static struct profile_launch *latest(struct log_reader *reader)
{
	return &reader->profile->launches[reader->profile->launch_count - 1];
}

static void add(struct log_reader *reader, enum ncu_metric metric, const char *value)
{
	profile_launch_add(latest(reader), (struct reading){.metric = metric, .place = reader->place}, value, "");
}

/* Adds the number before `words`, as in "1024 bytes smem". Before CUDA 3 it was a sum: "1024+16 bytes smem". */
static void add_before(struct log_reader *reader, enum ncu_metric metric, const char *line, const char *words)
{
	const char *end = strstr(line, words), *start = end;
	unsigned long long first = 0, second = 0;
	char value[48];

	if (!end)
		return;
	while (start > line && start[-1] != ' ')
		start--;
	snprintf(value, sizeof value, "%.*s", (int)(end - start), start);
	if (sscanf(value, "%9llu+%9llu", &first, &second) == 2)
		snprintf(value, sizeof value, "%llu", first + second);
	add(reader, metric, value);
}

static void add_after(struct log_reader *reader, enum ncu_metric metric, const char *line, const char *words)
{
	const char *start = strstr(line, words);
	char value[48];

	if (start && sscanf(start + strlen(words), "%47[^ '\t]", value) == 1)
		add(reader, metric, value);
}

static bool begin_kernel(struct log_reader *reader, const char *name, size_t length)
{
	if (reader->awaiting)
		return diagnose(reader->problem, reader->place,
		                "a second kernel starts before the registers of '%s' are given; if a parallel build "
		                "mixed the lines, compile that file alone",
		                latest(reader)->name);
	reader->awaiting = true;
	reader->in_own_properties = false;
	return profile_add_launch(reader->profile, name, length, reader->problem);
}

static bool read_ptxas_line(struct log_reader *reader, const char *line)
{
	static const char entry[] = "Compiling entry function '", properties[] = "Function properties for ";
	const char *found = strstr(line, entry);

	if (found) {
		const char *name = found + strlen(entry);

		if (!begin_kernel(reader, name, strcspn(name, "'")))
			return false;
		add_after(reader, NCU_TARGET, name, "' for '");
	} else if ((found = strstr(line, properties))) {
		reader->in_own_properties = reader->awaiting && strstr(found, latest(reader)->name);
	} else if (reader->in_own_properties && strstr(line, " bytes spill stores")) {
		add_before(reader, NCU_SPILL_STORES, line, " bytes spill stores");
	} else if ((found = strstr(line, "Used ")) && isdigit((unsigned char)found[5]) && strstr(found, " registers")) {
		if (!reader->awaiting && !begin_kernel(reader, "", 0))
			return false;
		add_before(reader, NCU_REGISTERS, found, " registers");
		add_before(reader, NCU_BARRIERS, found, " barriers");
		add_before(reader, NCU_STATIC_SHARED, found, " bytes smem");
		add(reader, NCU_STATIC_SHARED, "0");
		reader->awaiting = false;
	}
	return true;
}

static bool read_cuobjdump_line(struct log_reader *reader, const char *line, const char *previous)
{
	const char *found = strstr(line, "arch = sm_");

	if (found)
		sscanf(found, "arch = %15s", reader->target);
	if (!strstr(line, "REG:") || !strstr(line, " SHARED:"))
		return true;
	const char *name = strstr(previous, "Function "), *end = name ? strrchr(name, ':') : NULL;

	name = end ? name + strlen("Function ") : "";
	if (!begin_kernel(reader, name, end ? (size_t)(end - name) : 0))
		return false;
	add(reader, NCU_TARGET, reader->target);
	add_after(reader, NCU_REGISTERS, line, "REG:");
	add_after(reader, NCU_STATIC_WITH_RESERVED, line, " SHARED:");
	reader->awaiting = false;
	return true;
}

bool read_compiler_log(char *text, struct profile *profile, struct diagnostic *problem)
{
	struct log_reader reader = {.profile = profile, .problem = problem, .place = {profile->file, 1, 1}};
	const char *previous = "";

	profile->compiled = true;
	for (char *line = NULL; (line = cut_line(&text)); reader.place.line++) {
		if (!read_ptxas_line(&reader, line) || !read_cuobjdump_line(&reader, line, previous))
			return false;
		if (line[strspn(line, " \t")])
			previous = line;
	}
	return true;
}
