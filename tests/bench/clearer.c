/* The least that a start can be: maps and clears two 1080p buffers, then stops to be measured. */
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

int main(void)
{
	const size_t size = (size_t)1920 * 1080 * 4;
	for (int i = 0; i < 2; i++) {
		void *buffer = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (buffer == MAP_FAILED)
			return 1;
		memset(buffer, 0, size);
	}
	return raise(SIGSTOP);
}
