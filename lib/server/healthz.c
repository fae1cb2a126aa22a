#include "server/healthz.h"

static void respond_one(const struct cor_probe *probe, struct cor_http_request *request)
{
    const struct cor_check *check = probe->checks;
    while (check->name && !cor_str_equal(check->name, cor_http_subpath(request)))
        check++;

    if (!check->name)
        cor_http_respond_text(request, 404, "no such check\n");
    else if (check->passes(probe->arg))
        cor_http_respond_text(request, 200, "ok");
    else
        cor_http_respond_text(request, 500, "failed: reason withheld\n");
}

static void respond_all(const struct cor_probe *probe, struct cor_http_request *request)
{
    cor_auto_buf lines = {0};
    bool has_failed = false;
    for (const struct cor_check *check = probe->checks; check->name; check++) {
        if (cor_http_query_has(request, "exclude", check->name)) {
            cor_buf_printf(&lines, "[+]%s excluded: ok\n", check->name);
        } else if (check->passes(probe->arg)) {
            cor_buf_printf(&lines, "[+]%s ok\n", check->name);
        } else {
            cor_buf_printf(&lines, "[-]%s failed: reason withheld\n", check->name);
            has_failed = true;
        }
    }
    cor_buf_printf(&lines, "%s check %s\n", probe->path + 1, has_failed ? "failed" : "passed");

    bool is_verbose = has_failed || cor_http_query_has(request, "verbose", NULL);
    cor_http_respond_text(request, has_failed ? 500 : 200, is_verbose ? lines.data : "ok");
}

static void handle(void *probe, struct cor_http_request *request)
{
    if (*cor_http_subpath(request))
        respond_one(probe, request);
    else
        respond_all(probe, request);
}

void cor_probe_serve(struct cor_probe *probe, struct cor_http_server *server)
{
    struct cor_http_route route = {
        .method = "GET",
        .path = probe->path,
        .has_subpaths = true,
        .handle = handle,
        .arg = probe,
    };
    cor_http_server_route(server, &route);
}
