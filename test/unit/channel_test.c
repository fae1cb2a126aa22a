/* A channel with real threads. It is most telling when built with -fsanitize=thread. */
#include "support/test.h"

#include "external/channel.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>

enum {
    SENDERS = 4,
    MESSAGES = 2000,
};

static struct cor_loop *loop;
static struct cor_channel *channel;
static struct cor_timer news;
static sem_t listener_ended;
static long latest[SENDERS];

static void open_channel(void (*on_news)(void *arg), struct cor_channel_listener listener)
{
    loop = cor_loop_new();
    sem_init(&listener_ended, false, 0);
    cor_timer_init(&news, loop, on_news, NULL);
    json_auto_t *settings = json_of("{'--namespace':'default'}");
    channel = cor_channel_new(loop, settings, &news);
    cor_channel_listen(channel, listener);
}

static void close_channel(void)
{
    cor_channel_close(channel);
    cor_timer_stop(&news);
    cor_loop_free(loop);
}

/* Counts up under its own key, and then talks under another until the channel closes. */
static void *count_up(void *name)
{
    struct cor_key key = {cor_channel_setting(channel, "--namespace"), name};
    for (int i = 1; i <= MESSAGES; i++) {
        cor_auto_free char *message = cor_format("%d", i);
        cor_channel_send(channel, key, message);
    }
    while (cor_channel_send(channel, (struct cor_key){key.ns, "chatter"}, NULL))
        sched_yield();
    return NULL;
}

static bool run_senders(struct cor_channel *given, struct cor_error *err)
{
    (void)given;
    static char names[SENDERS][2] = {"0", "1", "2", "3"};
    pthread_t threads[SENDERS];
    for (int i = 0; i < SENDERS; i++)
        pthread_create(&threads[i], NULL, count_up, names[i]);
    for (int i = 0; i < SENDERS; i++)
        pthread_join(threads[i], NULL);
    sem_post(&listener_ended);
    return cor_fail(err, COR_E_IO, "nobody is left to hear this");
}

static void note_count(void *arg, const char *key, const char *message)
{
    (void)arg;
    if (!message)
        return;
    long *count = &latest[strchr(key, '/')[1] - '0'];
    ck_assert_int_gt(strtol(message, NULL, 10), *count);
    *count = strtol(message, NULL, 10);
}

static void stop_at_last_counts(void *arg)
{
    cor_channel_receive(channel, note_count, arg);
    for (int i = 0; i < SENDERS; i++) {
        if (latest[i] < MESSAGES)
            return;
    }
    cor_loop_stop(loop);
}

START_TEST(each_keys_last_message_arrives_and_senders_outlive_the_loop)
{
    open_channel(stop_at_last_counts, (struct cor_channel_listener){run_senders});
    cor_loop_run(loop);
    close_channel();
    sem_wait(&listener_ended);
}

static bool fail_silently(struct cor_channel *given, struct cor_error *err)
{
    (void)given, (void)err;
    return false;
}

static void keep_failure(void *kept, const struct cor_error *err)
{
    *(struct cor_error *)kept = *err;
    cor_loop_stop(loop);
}

START_TEST(a_listener_that_fails_without_an_error_is_still_heard)
{
    struct cor_error failure = {0};
    open_channel(stop_at_last_counts,
                 (struct cor_channel_listener){fail_silently, keep_failure, &failure});
    cor_loop_run(loop);
    close_channel();
    ck_assert_str_eq(failure.message, "it failed without setting an error");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_keys_last_message_arrives_and_senders_outlive_the_loop);
    tcase_add_test(tests, a_listener_that_fails_without_an_error_is_still_heard);
}
