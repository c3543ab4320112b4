/* The page of keys, made from the table of actions and the current view. */
#ifndef WARPSTEP_UI_APP_HELP_PAGE_H
#define WARPSTEP_UI_APP_HELP_PAGE_H

struct app;

void help_page_open(struct app *app);

#endif
