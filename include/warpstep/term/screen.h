/* The terminal, through ncurses: a canvas out, keys and the mouse in. There is one at a time. */
#ifndef WARPSTEP_TERM_SCREEN_H
#define WARPSTEP_TERM_SCREEN_H

#include <stdbool.h>

#include "warpstep/base/diagnostic.h"
#include "warpstep/ui/app/input.h"
#include "warpstep/ui/canvas.h"

enum screen_event {
	SCREEN_NOTHING,
	SCREEN_INPUT,
	SCREEN_RESIZED,
	SCREEN_GONE, /* the terminal has hung up */
};

struct screen;

/*
 * Takes over the terminal on standard output. Keys come from standard input, or from /dev/tty when `stdin_is_used`.
 * NULL when there is no terminal that will do. It is restored when any signal ends or suspends the program.
 */
struct screen *screen_open(bool stdin_is_used, struct diagnostic *problem);
void screen_close(struct screen *screen);

void screen_size(int *width, int *height);
/* Sends only what has changed. */
void screen_show(struct screen *screen, const struct canvas *canvas, enum theme theme);
/* Sleeps for at most `milliseconds`, or without limit if that is negative. */
enum screen_event screen_wait(struct screen *screen, int milliseconds, struct input *input);

#endif
