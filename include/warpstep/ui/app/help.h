/* The page of keys, made from the table of actions and the current view. */
#ifndef WARPSTEP_UI_APP_HELP_H
#define WARPSTEP_UI_APP_HELP_H

struct app;

void help_open(struct app *app);

#endif
