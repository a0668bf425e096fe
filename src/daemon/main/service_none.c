/* For a build without libsystemd. */
#include "daemon/main/service.h"

struct service {
	bool unused;
};

void service_adopt_log(void)
{
}

struct service *service_create(struct loop *loop, struct options *options)
{
	static struct service nothing;
	return &nothing;
}

void service_destroy(struct service *service)
{
}

void service_report(struct service *service, const struct displays *displays)
{
}

void service_stopping(struct service *service)
{
}
