/* Any text as a kernel's `program`. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	exercise_code("kernels.0.program", data, size);
	return 0;
}
