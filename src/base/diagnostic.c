#include "warpstep/base/diagnostic.h"

#include <stdio.h>

bool diagnose(struct diagnostic *diagnostic, struct place place, const char *format, ...)
{
	struct text text = {0};
	va_list arguments;

	if (place.file && place.line)
		text_append(&text, "%s:%u:%u: ", place.file, place.line, place.column ? place.column : 1);
	else if (place.file)
		text_append(&text, "%s: ", place.file);
	va_start(arguments, format);
	text_append_list(&text, format, arguments);
	va_end(arguments);
	snprintf(diagnostic->text, sizeof diagnostic->text, "%s", text_string(&text));
	text_disarm(diagnostic->text);
	text_free(&text);
	return false;
}
