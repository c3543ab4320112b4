/* A lesson's text below the view: the caption, a question's choices, the answer, a challenge's verdict. */
#ifndef WARPSTEP_UI_APP_CAPTION_H
#define WARPSTEP_UI_APP_CAPTION_H

#include "warpstep/ui/app/layer.h"

extern const struct layer caption_panel;

/* Draws how the goals of a challenge stand, from row `y`, and returns the row after. Elsewhere it draws nothing. */
int caption_draw_verdict(const struct app *app, struct pane pane, int y);

#endif
