/* A Lamp is a device with an HTTP interface. This keeps it as bright as its spec says. */
#include <coracle/program.h>

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct cor_kind lamp_kind =
    COR_KIND("example.com", "v1", "Lamp", "lamps", .has_status = true);

static struct cor_http_request state_of(const json_t *lamp)
{
    return (struct cor_http_request){.url = cor_get_str(lamp, "spec", "gateway"),
                                     .path = COR_SEGMENTS("lamps", cor_get_str(lamp, "spec", "id")),
                                     .timeout_ms = 3000,
                                     .max_age_ms = 30000};
}

static bool dim(const struct cor_view *view, const json_t *lamp, int64_t brightness,
                struct cor_plan *plan, struct cor_error *err)
{
    const json_t *state = cor_view_http_get(view, state_of(lamp), err);
    if (!state)
        return false;
    if (cor_get_int(state, -1, "brightness") != brightness) {
        const json_t *body = cor_view_template(view, "{brightness: $brightness}", brightness);
        cor_plan_http_send(plan, "PUT", state_of(lamp), body, "its brightness differs");
    }
    return true;
}

static bool reconcile(const struct cor_view *view, const json_t *lamp, struct cor_plan *plan,
                      struct cor_error *err)
{
    return dim(view, lamp, cor_get_int(lamp, 0, "spec", "brightness"), plan, err);
}

/* If the address is wrong, there is no lamp to wait for. */
static bool turn_off(const struct cor_view *view, const json_t *lamp, struct cor_plan *plan,
                     struct cor_error *err)
{
    return dim(view, lamp, 0, plan, err) || err->code == COR_E_NOT_FOUND ||
           err->code == COR_E_INVALID;
}

static void report(const struct cor_view *view, const json_t *lamp, struct cor_plan *plan)
{
    const json_t *brightness = cor_get(cor_view_http_get(view, state_of(lamp), NULL), "brightness");
    cor_set(cor_plan_status(plan), brightness, "brightness");
    if (cor_view_message(view))
        cor_set_str(cor_plan_status(plan), cor_view_message(view), "lastAlarm");

    bool is_set = cor_equal(brightness, cor_get(lamp, "spec", "brightness"));
    struct cor_health health = {.state = is_set ? COR_HEALTH_HEALTHY : COR_HEALTH_PROGRESSING};
    cor_plan_set_health(plan, health, is_set ? "Set" : "Setting");
}

/* A lamp in trouble sends a datagram, such as "default/hall overheated". */
static bool hear_alarms(struct cor_channel *channel, struct cor_error *err)
{
    const char *ip = cor_channel_setting(channel, "--alarm-ip");
    if (!ip)
        return true;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(7117)};
    if (inet_pton(AF_INET, ip, &address.sin_addr) != 1)
        return cor_fail(err, COR_E_INVALID, "'%s' is not an IPv4 address", ip);

    int udp = socket(AF_INET, SOCK_DGRAM, 0);
    if (bind(udp, (struct sockaddr *)&address, sizeof address) != 0)
        return cor_fail(err, COR_E_IO, "cannot listen on '%s': %s", ip, strerror(errno));
    for (;;) {
        char datagram[256] = "", key[256], alarm[256];
        recv(udp, datagram, sizeof datagram - 1, 0);
        if (sscanf(datagram, "%255s %255s", key, alarm) == 2)
            cor_channel_send(channel, cor_key_split(key), alarm);
    }
}

static const struct cor_flag alarm_ip = {
    .name = "--alarm-ip", .value_name = "IP", .help = "Where to hear alarms, on UDP port 7117"};

static const struct cor_controller lamp_controller = {
    .name = "lamp",
    .primary = COR_FOR(&lamp_kind, "spec"),
    .flags = COR_FLAGS(&alarm_ip),
    .reconcile_object = reconcile,
    .report = report,
    .finalizer = COR_FINALIZER("example.com/turn-off", turn_off),
    .listen = hear_alarms,
};

int main(int argc, char **argv)
{
    const struct cor_program program = {.name = "lamps",
                                        .version = "1.0.0",
                                        .summary = "Keeps each lamp as bright as its Lamp says.",
                                        .controllers = COR_CONTROLLERS(&lamp_controller)};
    return cor_main(&program, argc, argv);
}
