/* The request stream, through to composition. */
#include "rig.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct rig rig;
	rig_start(&rig, NULL);
	rig_visit(&rig, data, size);
	rig_stop(&rig);
	return 0;
}
