#include "warpstep/cli/command.h"

#include <ctype.h>
#include <langinfo.h>
#include <stdio.h>
#include <string.h>

#include "warpstep/base/format.h"

const char *argument_value(const struct arguments *arguments, const char *flag)
{
	for (size_t i = arguments->flag_count; i-- > 0;)
		if (strcmp(arguments->flags[i].name, flag) == 0)
			return arguments->flags[i].value;
	return NULL;
}

/* A separator counts only before exactly three digits, so that 1,5 is not read as 15. */
static bool read_number(const char *digit, uint64_t *number)
{
	*number = 0;
	do {
		if (!isdigit((unsigned char)*digit) || __builtin_mul_overflow(*number, 10, number) ||
		    __builtin_add_overflow(*number, *digit - '0', number))
			return false;
		digit++;
		if ((*digit == ',' || *digit == '_') && strspn(digit + 1, "0123456789") == 3)
			digit++;
	} while (*digit);
	return true;
}

bool argument_number(const struct arguments *arguments, const char *flag, uint64_t least, uint64_t most,
                     uint64_t *number, struct diagnostic *problem)
{
	const char *value = argument_value(arguments, flag);
	uint64_t read = 0;

	if (!value)
		return true;
	if (!read_number(value, &read) || read < least || read > most)
		return diagnose(problem, (struct place){.file = flag},
		                "expected a whole number from %s to %s, not '%s'", format_count(least).text,
		                format_count(most).text, value);
	*number = read;
	return true;
}

struct import_options cli_import_options(const struct arguments *arguments)
{
	return (struct import_options){argument_value(arguments, "--kernel"), argument_value(arguments, "--target"),
	                               arguments->overrides};
}

void cli_warn(struct text *warnings)
{
	for (const char *line = text_string(warnings); *line; line += strcspn(line, "\n") + 1)
		fprintf(stderr, "warning: %.*s\n", (int)strcspn(line, "\n"), line);
	text_free(warnings);
}

bool cli_open_source(const struct arguments *arguments, struct source *source, struct diagnostic *problem)
{
	const struct import_options options = cli_import_options(arguments);
	struct text warnings = {0};

	if (!arguments->operand_count)
		*source = source_stock();
	else if (!source_open(arguments->operands[0], source, problem))
		return false;
	if ((options.kernel || options.target) && !import_recognises(&source->text)) {
		source_free(source);
		return diagnose(problem, (struct place){.file = options.kernel ? "--kernel" : "--target"},
		                "chooses within compiler or profiler output; for a scenario use --gpu, or --set "
		                "kernels.NAME.KEY=VALUE");
	}
	const bool opened = import_if_recognised(source, &options, &warnings, problem);

	cli_warn(&warnings);
	if (!opened)
		source_free(source);
	return opened;
}

bool cli_load_scenario(const struct arguments *arguments, struct scenario *scenario, struct diagnostic *problem)
{
	struct source source;

	if (!cli_open_source(arguments, &source, problem))
		return false;
	const bool loaded = load_scenario(&source, arguments->overrides, scenario, problem);

	source_free(&source);
	return loaded;
}

enum exit_status cli_refuse(const struct diagnostic *problem)
{
	fprintf(stderr, "%s\n", problem->text);
	return EXIT_BAD_INPUT;
}

void cli_print(struct text *text)
{
	fwrite(text_string(text), 1, text->length, stdout);
	text_free(text);
}

bool cli_unicode(void)
{
	return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}
