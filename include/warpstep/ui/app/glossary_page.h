/* The page on which the glossary is searched. */
#ifndef WARPSTEP_UI_APP_GLOSSARY_PAGE_H
#define WARPSTEP_UI_APP_GLOSSARY_PAGE_H

struct app;

void glossary_page_open(struct app *app);

#endif
