/* A client, the server in memory and a relay between them, on a simulated loop. */
#ifndef TEST_SUPPORT_RIG_H
#define TEST_SUPPORT_RIG_H

#include "client/client.h"
#include "fake/apiserver.h"
#include "support/relay.h"

extern struct cor_loop *loop;
extern struct cor_fake_server *server;
extern struct relay relay;
extern struct cor_client *client;

/* Kinds of test.io/v1 to play with. None is served until the test says so. */
extern const struct cor_kind jar_kind;
extern const struct cor_kind lid_kind;
extern const struct cor_kind tag_kind;

void set_up_rig(int64_t unix_seconds);

/* Whatever uses the client must have been freed. */
void tear_down_rig(void);

#endif
