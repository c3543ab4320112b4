/* The short phrases of a lesson's `at:` and `select:`. */
#ifndef WARPSTEP_LOAD_CUE_H
#define WARPSTEP_LOAD_CUE_H

#include "warpstep/load/lesson.h"

enum { CUE_MAX_LEGS = 64 };

/* Each takes the previous step's value, which a phrase may build on. What they allocate, `document` owns. */
bool cue_read_moment(struct document *document, struct phrase written, struct moment *moment,
                     struct diagnostic *problem);
bool cue_read_focus(struct document *document, struct phrase written, struct focus *focus, struct diagnostic *problem);

/* Reads a block's letter, as in "B", or with `index` a warp's name, as in "B3". */
bool cue_read_name(const char *name, uint32_t *block_slot, uint32_t *index);

#endif
