/* Runs the app on a terminal. */
#ifndef WARPSTEP_TERM_LOOP_H
#define WARPSTEP_TERM_LOOP_H

#include "warpstep/term/screen.h"
#include "warpstep/ui/app/app.h"

/* Returns when the user quits or the terminal hangs up. */
void loop_run(struct app *app, struct screen *screen);

#endif
