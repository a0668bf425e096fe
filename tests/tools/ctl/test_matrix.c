/* The fit of a calibration matrix, against touches made from known ones. */
#include <glib.h>

#include "tools/ctl/commands/matrix.h"

enum {
	COUNT = 5
};

static void make_samples(const double known[2][3], struct sample samples[COUNT])
{
	static const double touches[COUNT][2] = {
		{0.1, 0.2}, {0.9, 0.1}, {0.8, 0.9}, {0.2, 0.8}, {0.5, 0.5}};
	for (int i = 0; i < COUNT; i++) {
		for (int row = 0; row < 2; row++) {
			samples[i].device[row] = touches[i][row];
			samples[i].panel[row] =
				known[row][0] * touches[i][0] + known[row][1] * touches[i][1] + known[row][2];
		}
	}
}

static void test_known_matrices(void)
{
	static const double known[][2][3] = {
		{{1, 0, 0}, {0, 1, 0}},
		{{0, -1, 1}, {1, 0, 0}},
		{{-1, 0, 1}, {0, -1, 1}},
		{{1.12, 0.03, -0.07}, {-0.02, -1.2, 1.1}},
	};
	for (size_t k = 0; k < G_N_ELEMENTS(known); k++) {
		struct sample samples[COUNT];
		double matrix[2][3];
		make_samples(known[k], samples);
		g_assert_true(matrix_fit(samples, COUNT, matrix));
		for (int i = 0; i < 6; i++)
			g_assert_cmpfloat_with_epsilon(matrix[i / 3][i % 3], known[k][i / 3][i % 3], 1e-9);
	}
}

static void test_bad_touches(void)
{
	struct sample samples[COUNT];
	double matrix[2][3];
	make_samples((const double[2][3]){{1, 0, 0}, {0, 1, 0}}, samples);
	samples[1].device[0] -= 0.02;
	g_assert_true(matrix_fit(samples, COUNT, matrix));
	samples[1].device[0] -= 0.3;
	g_assert_false(matrix_fit(samples, COUNT, matrix));
	for (int i = 0; i < COUNT; i++)
		samples[i].device[0] = samples[i].device[1];
	g_assert_false(matrix_fit(samples, COUNT, matrix));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/matrix/known", test_known_matrices);
	g_test_add_func("/matrix/bad-touches", test_bad_touches);
	return g_test_run();
}
