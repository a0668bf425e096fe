/* How the daemon's work grows with its objects, in instructions as Valgrind counts them. */
#include "bench/subject.h"
#include "random.h"

enum phase {
	CREATING,
	RESTACKING,
	REMOVING,
	PHASES
};

/* Callgrind writes a numbered file at each `status`, with the count since the last. */
static double count_since(const struct subject *subject, int *dumps)
{
	const struct blitd_status *status;
	subject_require(subject, blitd_status(subject->blitd, &status));
	char path[64];
	snprintf(path, sizeof(path), "%s/counts.%d", subject->folder, ++*dumps);
	return read_figure(path, "totals:");
}

/* Each phase is one commit. The crowd is off screen, so that no painting dilutes the count. Returns
 * false without Valgrind. */
static bool count_phases(int count, double instructions[PHASES])
{
	static const char *const valgrind[] = {"valgrind", "--tool=callgrind",
		"--dump-before=describe_status", ("--callgrind-out-file=%q{" SUBJECT_FOLDER "}/counts"),
		NULL};
	struct subject subject;
	if (!subject_start(&subject, valgrind, (const char *[]){"--threads=1", "--mode=640x100", NULL}))
		return false;
	struct blitd_object **sprites = allocate((size_t)count * sizeof(struct blitd_object *));
	struct random random = {1};
	int dumps = 0;
	subject_show(&subject);
	count_since(&subject, &dumps);

	subject_add_crowd(&subject, count, sprites);
	instructions[CREATING] = count_since(&subject, &dumps);

	for (int i = 0; i < count; i++)
		blitd_set_int(sprites[i], BLITD_PROPERTY_Z, random_between(&random, 1, 1000000));
	subject_show(&subject);
	instructions[RESTACKING] = count_since(&subject, &dumps);

	for (int i = 0; i < count; i++) {
		blitd_object_remove(sprites[i]);
		blitd_object_release(sprites[i]);
	}
	subject_show(&subject);
	instructions[REMOVING] = count_since(&subject, &dumps);
	subject_stop(&subject);
	free(sprites);
	return true;
}

void measure_growth(void)
{
	static const char *const names[PHASES] = {"daemon: creating 100,000 objects",
		"daemon: restacking 100,000 objects", "daemon: removing 100,000 objects"};
	bool wanted = false;
	for (int phase = 0; phase < PHASES; phase++)
		wanted |= bench_wants(names[phase]);
	if (!wanted)
		return;
	double few[PHASES], many[PHASES];
	if (bench_quick || !count_phases(10000, few) || !count_phases(100000, many)) {
		puts("\nInstructions are counted only with Valgrind installed, and without --quick.");
		return;
	}
	for (int phase = 0; phase < PHASES; phase++) {
		char unit[64];
		snprintf(
			unit, sizeof(unit), "× the instructions of 10,000 (%.0f each)", few[phase] / 10000);
		report_figure(names[phase], many[phase] / few[phase], unit, 13);
	}
}
