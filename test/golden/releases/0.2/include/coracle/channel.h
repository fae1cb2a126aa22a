/*
 * Events from outside the cluster that do not come by HTTP: a serial line, a broker, a socket. This
 * is the counterpart of source.Channel in controller-runtime.
 *
 * `listen` in struct cor_controller runs in a thread of its own, where it may block. It sends what
 * it receives into a channel, which wakes the key concerned. The reconciler finds the message in
 * its view, and so still does no I/O.
 */
#ifndef CORACLE_CHANNEL_H
#define CORACLE_CHANNEL_H

#include <coracle/view.h>

/* It stays valid until the process ends, and any thread may use it. */
struct cor_channel;

/*
 * Has the primary object at `key` reconciled, and makes that reconcile repeat its HTTP reads. It
 * copies `key` and `message`, which may be NULL.
 *
 * A message replaces the key's previous one, so a reconciler may miss a message that another
 * follows closely. Send the present state, and not a change to it. A message is dropped if the key
 * has no object, or one that is suspended or in another shard.
 *
 * It never waits for a reconcile. It returns false, and drops the message, if that is over 64 KiB,
 * if 16 MiB are waiting to be delivered, or if the program is ending.
 */
bool cor_channel_send(struct cor_channel *channel, struct cor_key key, const char *message);

/* As cor_view_setting(). */
const char *cor_channel_setting(const struct cor_channel *channel, const char *name);

/*
 * The latest message for the key that is being reconciled; or NULL. It is held in memory alone, so
 * there is none after a restart, or in `plan` and `render`. Put what must last in the status.
 */
const char *cor_view_message(const struct cor_view *view);

#endif
