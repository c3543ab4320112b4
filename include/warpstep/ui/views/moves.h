/* What Up, Down and Tab do in each view. */
#ifndef WARPSTEP_UI_VIEWS_MOVES_H
#define WARPSTEP_UI_VIEWS_MOVES_H

#include "warpstep/ui/view.h"

void move_on_gpu(struct view_context *context, enum view_move move);
void move_on_sm(struct view_context *context, enum view_move move);
void move_on_timeline(struct view_context *context, enum view_move move);
void move_in_code(struct view_context *context, enum view_move move);
void move_among_kernels(struct view_context *context, enum view_move move);

#endif
