/* In place of libFuzzer: `TARGET SEED RUNS FILE...` runs each file, and then mutations of them. */
#include <glib.h>
#include <stdio.h>

#include "target.h"

static void mutate(GByteArray *input, GRand *random)
{
	static const uint32_t edges[] = {
		0, 1, 2, 255, 256, 16384, 65536, INT32_MAX, 1U << 31, UINT32_MAX};
	for (int left = g_rand_int_range(random, 1, 5); left > 0 && input->len >= 4; left--) {
		guint at = (guint)g_rand_int_range(random, 0, (int)input->len - 3);
		int how = g_rand_int_range(random, 0, 16);
		if (how == 0)
			g_byte_array_set_size(input, at);
		else if (how < 8)
			memcpy(input->data + at / 4 * 4, &edges[g_rand_int(random) % G_N_ELEMENTS(edges)], 4);
		else
			input->data[at] ^= 1 << how % 8;
	}
}

int main(int argc, char **argv)
{
	if (argc < 4)
		return 2;
	g_autoptr(GRand) random = g_rand_new_with_seed((guint32)strtoul(argv[1], NULL, 10));
	long files = argc - 3, runs = files + strtol(argv[2], NULL, 10);
	for (long run = 0; run < runs; run++) {
		char *bytes;
		gsize size;
		if (!g_file_get_contents(argv[3 + run % files], &bytes, &size, NULL))
			return 2;
		g_autoptr(GByteArray) input = g_byte_array_new_take((guint8 *)bytes, size);
		if (run >= files)
			mutate(input, random);
		/* Of exactly its size, so that reading past it shows. */
		g_autofree uint8_t *exact = g_memdup2(input->data, input->len);
		LLVMFuzzerTestOneInput(exact ? exact : (const uint8_t *)"", input->len);
	}
	printf("%ld runs\n", runs);
	return 0;
}
