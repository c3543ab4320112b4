/* What to write in place of a word that starts no statement. */
#ifndef WARPSTEP_LOAD_MNEMONIC_ADVICE_H
#define WARPSTEP_LOAD_MNEMONIC_ADVICE_H

#include "warpstep/base/diagnostic.h"

/* `rest` is the text after `word`, and `nearest` the mnemonic of like spelling, or NULL. `problem` gets no place. */
void mnemonic_refuse(const char *word, const char *rest, const char *nearest, struct diagnostic *problem);

#endif
