/* A scenario of tests/views/scenarios/ at some cycle, ready to be drawn. */
#ifndef WARPSTEP_TESTS_VIEWING_H
#define WARPSTEP_TESTS_VIEWING_H

#include "warpstep/ui/view.h"

struct view_context viewing_open(const char *name, uint64_t cycle);
/* Takes over the scenario. */
struct view_context viewing_of(struct scenario scenario, uint64_t cycle);
void viewing_seek(const struct view_context *context, uint64_t cycle);
void viewing_close(struct view_context *context);

struct canvas viewing_draw(const struct view_context *context, enum view_id view, int width, int height);
/* The frame as text, then its roles. */
struct text viewing_text(const struct view_context *context, enum view_id view, int width, int height);

#endif
