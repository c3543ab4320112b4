/* The row of keys that apply just now. Each can be clicked. */
#ifndef WARPSTEP_UI_APP_FOOTER_H
#define WARPSTEP_UI_APP_FOOTER_H

#include "warpstep/ui/canvas.h"

struct app;

void footer_draw(const struct app *app, struct pane row);

#endif
