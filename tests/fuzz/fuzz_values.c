/* Well-formed scenarios with extreme figures: every hardware key at and near its bounds, and odd launches. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/harness.h"
#include "warpstep/base/arith.h"
#include "warpstep/load/gpu_fields.h"

enum { MOST_CHANGES = 24 };

static const char base[] = "hardware: {sms: 3}\n"
			   "kernels:\n"
			   "  - {name: a, grid: 9, block: 96, stream: x, program: 'ldg v; sts v; bar; repeat 2..5; lds "
			   "w; dfma v, w; end; stg v'}\n"
			   "  - {name: b, grid: 4, block: 40, stream: y, program: 'if lane < 7; mufu v; else; atom v "
			   "ways=3; end; fence; mma v, v'}\n"
			   "  - {name: c, grid: 2, block: 32, shared: 100, program: sleep 1..50}\n";

static const char *const counts[] = {"0", "1", "2", "3", "8", "33", "64", "255", "1024", "65535", NULL};
static const char *const sizes[] = {"1",
                                    "2",
                                    "3",
                                    "4",
                                    "7",
                                    "32",
                                    "33",
                                    "200",
                                    "1024",
                                    "2048",
                                    "3x3x3",
                                    "2x2",
                                    "65535x65535",
                                    "2147483647x65535x65535",
                                    "4294967295x4294967295x4294967295",
                                    "0",
                                    NULL};
static const char *const bytes[] = {"0", "1", "520", "16K", "48K", "99K", "227K", "1G", NULL};
static const char *const times[] = {"0", "1", "5", "120", "700", "100000", "1000000000000", NULL};
static const char *const switches[] = {"true", "false", NULL};
static const char *const names[] = {"default", "x", "y", NULL};
static const char *const priorities[] = {"0", "-1", "-5", "1000", "-1000", NULL};
static const char *const carveouts[] = {"0", "1%", "50%", "100%", "8K", "1G", NULL};
static const char *const gpus[] = {"toy", "1.0", "gtx280", "2.1",  "k80",  "p100",
                                   "tx2", "t4",  "a100",   "h100", "12.0", NULL};
static const char *const programs[] = {"launch c; join; ffma x",
                                       "repeat 3; launch c; end",
                                       "signal s; wait s",
                                       "ldg v; grid_sync; stg v",
                                       "wait s 2; shfl v",
                                       "work 20; ldg v stride=4096 sectors=32; sleep 1..9; end",
                                       "repeat 2000000000; sleep 2000000000; end",
                                       "if warp == 0; exit; end; bar",
                                       "if lane % 2 == 0; bar; end; atoms v ways=32",
                                       "ldg v free; imad v, v; red v ways=32",
                                       "repeat 40; ldg a bytes=16 l1=30% l2=50%; stg a bytes=16; end",
                                       "repeat 0; nop; end",
                                       NULL};

static const struct {
	const char *key;
	const char *const *values;
} kernel_keys[] = {
	{"grid", sizes},      {"block", sizes},          {"cluster", sizes},          {"registers", counts},
	{"barriers", counts}, {"shared", bytes},         {"static_shared", bytes},    {"carveout", carveouts},
	{"at", times},        {"cooperative", switches}, {"shared_opt_in", switches}, {"stream", names},
	{"process", names},   {"priority", priorities},  {"program", programs}};

static const char *pick(struct dice *dice, const char *const *values)
{
	size_t count = 1;

	while (values[count])
		count++;
	return values[roll(dice, count)];
}

static void roll_hardware(struct dice *dice, struct text *key, struct text *value)
{
	const struct gpu_field *field = &gpu_fields[roll(dice, GPU_FIELD_COUNT)];
	const struct bounds bounds = field->bounds;
	const int64_t step = roll(dice, 256);
	const int64_t numbers[] = {bounds.low,        bounds.high,        bounds.low + step % 8,
	                           bounds.low + step, bounds.high - step, 32 * step};

	text_append(key, "hardware.%s", field->key);
	if (field->type == FIELD_CHOICE) {
		const char *choice = pick(dice, field->choices);

		text_append(value, "%.*s", (int)strcspn(choice, "|"), choice);
	} else if (field->type == FIELD_NUMBER || field->type == FIELD_THREADS) {
		const int64_t number = ROLL_FROM(dice, numbers);

		value_write(bounds.quantity, CLAMP(number, bounds.low, bounds.high), value);
	} else {
		text_append(value, "%s",
		            pick(dice, field->type == FIELD_SWITCH ? switches
		                       : field->type == FIELD_DIM3 ? sizes
		                                                   : bytes));
	}
}

static void roll_change(struct dice *dice, struct text *key, struct text *value)
{
	const uint32_t kind = roll(dice, 8);

	if (kind == 0) {
		text_append(key, "%s", roll(dice, 2) ? "debugger.at" : "debugger.duration");
		text_append(value, "%s", pick(dice, times));
	} else if (kind < 4) {
		const uint32_t which = roll(dice, ARRAY_LENGTH(kernel_keys));

		text_append(key, "kernels.%u.%s", roll(dice, 3), kernel_keys[which].key);
		text_append(value, "%s", pick(dice, kernel_keys[which].values));
	} else {
		roll_hardware(dice, key, value);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct dice dice = {data, size};
	struct source source = source_from_string("fuzz.yaml", base);
	struct override changes[MOST_CHANGES] = {{"gpu", pick(&dice, gpus), NULL}};
	struct text keys[MOST_CHANGES] = {0}, values[MOST_CHANGES] = {0};
	size_t count = 1;

	for (; count < MOST_CHANGES && dice.size > 0; count++) {
		roll_change(&dice, &keys[count], &values[count]);
		changes[count] = (struct override){keys[count].bytes, values[count].bytes, NULL};
		if (getenv("FUZZ_SHOW"))
			fprintf(stderr, "%s: %s=%s\n", changes[0].value, keys[count].bytes, values[count].bytes);
	}
	exercise_source(&source, (struct overrides){changes, count});
	for (size_t i = 0; i < count; i++) {
		text_free(&keys[i]);
		text_free(&values[i]);
	}
	source_free(&source);
	return 0;
}
