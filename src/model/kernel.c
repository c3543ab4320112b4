#include "warpstep/model/kernel.h"

struct label format_dim3(struct dim3 size)
{
	if (size.z != 1)
		return format_label("%ux%ux%u", size.x, size.y, size.z);
	return size.y != 1 ? format_label("%ux%u", size.x, size.y) : format_count(size.x);
}
