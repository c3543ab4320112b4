/* Time that only goes forwards. */
#ifndef WARPSTEP_BASE_CLOCK_H
#define WARPSTEP_BASE_CLOCK_H

/* Since some fixed moment. */
double clock_seconds(void);

#endif
