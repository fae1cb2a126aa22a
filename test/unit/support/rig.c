#include "support/rig.h"

struct cor_loop *loop;
struct cor_fake_server *server;
struct relay relay;
struct cor_client *client;

const struct cor_kind jar_kind = {"test.io", "Jar", "jars", COR_STRINGS("v1")};
const struct cor_kind lid_kind = {"test.io", "Lid", "lids", COR_STRINGS("v1")};
const struct cor_kind tag_kind = {"test.io", "Tag", "tags", COR_STRINGS("v1")};

void set_up_rig(int64_t unix_seconds)
{
    loop = cor_loop_simulated_new(1, unix_seconds);
    server = cor_fake_server_new(loop);
    relay_init(&relay, cor_fake_server_transport(server));
    client = cor_client_new(loop, &relay.transport);
}

void tear_down_rig(void)
{
    cor_client_free(client);
    relay_release(&relay);
    cor_fake_server_free(server);
    cor_loop_free(loop);
}
