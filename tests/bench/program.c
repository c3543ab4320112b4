/* The parts that time the real program from outside. */
#include "bench/bench.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "warpstep/base/arith.h"

struct cost {
	double cpu_seconds, instructions;
};

static double children_cpu_seconds(void)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static struct cost best_run(const char *arguments, int tries)
{
	static const char key[] = "\"warp_instructions\":";
	struct cost best = {0};
	char command[256], line[256];

	snprintf(command, sizeof command, "exec " WARPSTEP_PROGRAM " run %s --json", arguments);
	for (int i = 0; i < tries; i++) {
		double before = children_cpu_seconds();
		FILE *report = popen(command, "r");

		if (!report)
			give_up(command);
		while (fgets(line, sizeof line, report))
			if (strstr(line, key))
				best.instructions = strtod(strstr(line, key) + strlen(key), NULL);
		pclose(report);
		double seconds = children_cpu_seconds() - before;

		best.cpu_seconds = i == 0 ? seconds : MIN(best.cpu_seconds, seconds);
	}
	if (best.instructions == 0)
		give_up(command);
	return best;
}

void bench_throughput(void)
{
	static const char *const runs[] = {BUSY_H100 " --grid 1920", "vector-add --grid 65536",
	                                   "reduction --grid 16384"};

	for (size_t i = 0; i < ARRAY_LENGTH(runs); i++) {
		char arguments[128];

		snprintf(arguments, sizeof arguments, "%s --gpu v100", runs[i]);
		struct cost cost = best_run(arguments, 3);

		print_row(runs[i], "%.1f million warp instructions per CPU-second",
		          cost.instructions / cost.cpu_seconds / 1e6);
	}
}

void bench_scaling(void)
{
	double few = best_run(BUSY_H100 " --gpu v100 --grid 1280", 3).cpu_seconds;
	double many = best_run(BUSY_H100 " --gpu v100 --grid 12800", 3).cpu_seconds;
	double small = best_run(BUSY_H100 " --set hardware.sms=16 --grid 512", 3).cpu_seconds;
	double large = best_run(BUSY_H100 " --set hardware.sms=160 --grid 5120", 3).cpu_seconds;

	print_row("ten times the blocks", "%.1f times the time", many / few);
	print_row("16 to 160 SMs, equal work each", "%.1f times the time", large / small);
}

void bench_run_memory(void)
{
	struct rusage usage;

	best_run(BUSY_H100 " --grid 2147483647 --max-cycles 100000", 1);
	getrusage(RUSAGE_CHILDREN, &usage);
	print_row("peak memory of run, 2^31-1 blocks", "%.1f MiB", (double)usage.ru_maxrss / 1024);
}

_Noreturn static void become_visualizer(const char *terminal, char *const *arguments)
{
	setsid();
	int fd = open(terminal, O_RDWR);

	for (int standard = 0; standard < 3; standard++)
		dup2(fd, standard);
	setenv("TERM", "xterm-256color", 1);
	setenv("XDG_STATE_HOME", "/nonexistent", 1);
	execv(WARPSTEP_PROGRAM, arguments);
	_exit(1);
}

/* From the fork until the footer's last word reaches a pseudo-terminal. */
static double seconds_to_first_frame(char *const *arguments)
{
	int terminal = posix_openpt(O_RDWR | O_NOCTTY);
	struct text screen = {0};
	char chunk[4096];

	if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
		give_up("no pseudo-terminal");
	double start = clock_seconds();
	pid_t child = fork();

	if (child < 0)
		give_up("cannot fork");
	if (child == 0)
		become_visualizer(ptsname(terminal), arguments);
	while (!strstr(text_string(&screen), "quit")) {
		ssize_t length = read(terminal, chunk, sizeof chunk);

		if (length <= 0)
			give_up("the visualizer drew no frame");
		text_append_bytes(&screen, chunk, (size_t)length);
	}
	double seconds = clock_seconds() - start;

	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	close(terminal);
	text_free(&screen);
	return seconds;
}

void bench_start(void)
{
	enum { TRIES = 15 };
	static char name[] = "warpstep", busy[] = BUSY_H100, grid[] = "--grid=2147483647", example[] = "blur";
	static const struct {
		const char *what;
		char *arguments[4];
	} starts[] = {
		{"first frame, menu", {name}},
		{"first frame, blur", {name, example}},
		{"first frame, H100 with 2^31-1 blocks", {name, busy, grid}},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(starts); i++) {
		double samples[TRIES];

		for (int attempt = 0; attempt < TRIES; attempt++)
			samples[attempt] = seconds_to_first_frame(starts[i].arguments);
		print_row(starts[i].what, "%.1f ms median", 1e3 * percentile(samples, TRIES, 0.5));
	}
}
