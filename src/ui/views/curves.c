/* Theoretical occupancy against each thing that a block asks for, with the others held as they are. */
#include "warpstep/base/arith.h"
#include "warpstep/model/cliff.h"
#include "warpstep/ui/views/panels.h"
#include "warpstep/ui/widgets.h"

enum { SCALE_WIDTH = 5 };

struct curve {
	enum resource resource;
	const char *title, *short_title;
	uint32_t unit, most; /* demands are multiples of `unit`, up to `most` */
	struct label (*format)(uint64_t);
};

static void draw_curve(const struct gpu *gpu, const struct kernel *kernel, const struct curve *curve, struct pane pane)
{
	uint32_t own = demand_of(kernel, curve->resource);
	uint64_t points = MAX(curve->most / curve->unit, 1);
	struct pane title = pane_take_top(&pane, 1), axis = pane_take_bottom(&pane, 1);
	int marker =
		CLAMP((int)divide_up((uint64_t)MIN(own, curve->most) * (uint64_t)pane.width, MAX(curve->most, 1)) - 1,
	              0, pane.width - 1);

	pane_text(title, 0, 0, ROLE_TITLE,
	          text_columns(curve->title) <= title.width ? curve->title : curve->short_title);
	for (int x = 0; x < pane.width; x++) {
		uint32_t demand = (uint32_t)divide_up((uint64_t)(x + 1) * points, (uint64_t)pane.width) * curve->unit;
		struct kernel variant = x == marker ? *kernel : with_demand(kernel, curve->resource, demand);

		pane_put(pane, x, pane.height - 1, ROLE_FAINT, L'·');
		widget_column(pane, x, x == marker ? ROLE_WARNING : ROLE_HEAT,
		              occupancy_of(gpu, &variant).percent / 100);
	}

	struct label mine = curve->format(own), most = curve->format(curve->most);
	int width = text_columns(mine.text), start = marker + 1 + width <= axis.width ? marker + 1 : marker - width;

	/* With room on neither side of the marker, the figure takes its place: a cut one would be another number. */
	if (start < 0)
		start = CLAMP(marker - width / 2, 0, MAX(axis.width - width, 0));
	else if (MIN(start, marker) > 1)
		pane_text(axis, 0, 0, ROLE_DIM, "0");
	if (MAX(start + width, marker + 1) < axis.width - text_columns(most.text))
		pane_text_right(axis, axis.width, 0, ROLE_DIM, most.text);
	pane_put(axis, marker, 0, ROLE_WARNING, L'▲');
	pane_text(axis, start, 0, ROLE_WARNING, mine.text);
}

void curves_draw(const struct gpu *gpu, const struct kernel *kernel, struct pane pane)
{
	const struct curve curves[] = {
		{RESOURCE_WARPS, "Threads per block", "Threads", WARP_LANES, gpu->threads_per_block, format_count},
		{RESOURCE_REGISTERS, "Registers per thread", "Registers", 1, gpu->registers_per_thread, format_count},
		{RESOURCE_SHARED, "Shared per block", "Shared", 1, occupancy_shared_cap(gpu, kernel->shared_opt_in),
	         format_bytes},
	};
	int count = ARRAY_LENGTH(curves);

	if (pane.height < 3)
		return;

	struct pane ticks = pane_inset(pane_take_left(&pane, SCALE_WIDTH + 1), 0, 1);

	pane_text_right(ticks, SCALE_WIDTH, ticks.height - 1, ROLE_DIM, "0%");
	pane_text_right(ticks, SCALE_WIDTH, 0, ROLE_DIM, ticks.height > 1 ? "100%" : "  %");
	if (ticks.height >= 5)
		pane_text_right(ticks, SCALE_WIDTH, ticks.height / 2, ROLE_DIM, "50%");

	int width = (pane.width + 1) / count;

	for (int i = 0; i < count; i++)
		draw_curve(gpu, kernel, &curves[i], pane_part(pane, i * width, 0, width - 2, pane.height));
}
