/* Live changes to the scenario, and taking them back. */
#ifndef WARPSTEP_UI_APP_WHAT_IF_H
#define WARPSTEP_UI_APP_WHAT_IF_H

#include "warpstep/ui/app/edits.h"

struct app;

enum { MAX_UNDO = 64 };

struct what_if {
	struct undo {
		struct edits edits;  /* as they were before a change */
		bool first_of_visit; /* the first change since the edit panel was opened */
	} undo[MAX_UNDO];            /* oldest first */
	uint32_t undo_count;
	bool visit_has_changes;
	bool same_parameter; /* the next change goes on from the last, and is undone with it */
	uint32_t parameter;  /* the edit panel's choice */
};

/* Shows the run with one more override, at the same cycle. If that does not load, says why and changes nothing. */
bool what_if_change(struct app *app, struct override override);
/* Makes `edits` what undoing returns to. */
void what_if_remember(struct what_if *what_if, const struct edits *edits);
void what_if_undo(struct app *app);
/* The edits from before the last visit to the edit panel that changed anything, or NULL. */
const struct edits *what_if_baseline(const struct what_if *what_if);
void what_if_forget(struct what_if *what_if);

#endif
