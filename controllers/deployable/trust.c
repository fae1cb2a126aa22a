#include "deployable/internal.h"

static bool has_status_entry(const json_t *hdpl, const char *ns)
{
    cor_each_member (key, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
        cor_auto_free char *text = cor_str_copy(key);
        if (cor_str_equal(cor_key_split(text).ns, ns))
            return true;
    }
    return false;
}

static bool is_assembled_from(const struct cor_view *view, const json_t *hdpl, const char *ns)
{
    cor_auto_free char *origin = cor_str_copy(cor_annotation(hdpl, HYB_ASSEMBLED_FROM) ?: "");
    const char *cluster = cor_key_split(origin).ns;
    return *cluster && cor_str_equal(cluster, cor_name(hyb_cluster_in(view, ns)));
}

/* `object` without the fields in which a payload may differ from its template. */
static json_t *content_new(const json_t *object)
{
    json_t *content = cor_copy(cor_as_object(object)) ?: cor_object_new();
    cor_unset(content, "metadata", "name");
    cor_unset(content, "metadata", "namespace");
    dpl_remove_ttl(content);
    return content;
}

/* False if either has no creation time. */
static bool is_younger(const json_t *wrapper, const json_t *hdpl)
{
    return creation_time_or(wrapper, INT64_MIN) > creation_time_or(hdpl, INT64_MAX);
}

/* `source` is an hdpl or one of its revisions. */
static bool holds_template_of(const json_t *wrapper, const json_t *source)
{
    const json_t *payload = hyb_payload_at(wrapper, 0);
    json_auto_t *sent = content_new(payload);
    cor_each (entry, cor_get(source, "spec", "hybridtemplates")) {
        const char *name = cor_name(cor_get(entry, "template"));
        json_auto_t *template = content_new(cor_get(entry, "template"));
        if (hyb_same_payload(sent, template) && (!*name || cor_str_equal(name, cor_name(payload))))
            return true;
    }
    return false;
}

static bool is_guessable(const json_t *wrapper)
{
    json_auto_t *sent = content_new(hyb_payload_at(wrapper, 0));
    return hyb_is_bare(sent);
}

/*
 * Whether the wrapper holds one of the hdpl's templates. If an agent forged that, it knew the
 * template already, and gains nothing by being sent it. But a bare template can be guessed, and
 * dependencies would reveal more than the template. In those cases the wrapper must also be younger
 * than the hdpl, so that an agent cannot put it there beforehand.
 */
static bool proves_sending(const json_t *wrapper, const json_t *hdpl)
{
    bool has_dependencies = cor_len(cor_get(hdpl, "spec", "dependencies")) > 0;
    if ((has_dependencies || is_guessable(wrapper)) && !is_younger(wrapper, hdpl))
        return false;
    return holds_template_of(wrapper, hdpl);
}

bool dpl_was_sent_to(const struct cor_view *view, const json_t *hdpl, const json_t *children,
                     const char *ns)
{
    if (has_status_entry(hdpl, ns) || dpl_has_asked(hdpl, ns) || is_assembled_from(view, hdpl, ns))
        return true;
    cor_each (child, cor_get(children, ns)) {
        if (hyb_wrapper_kind_of(child) && proves_sending(child, hdpl))
            return true;
    }
    return false;
}

bool dpl_was_sent(const struct dpl_context *ctx, const json_t *child)
{
    return !hyb_wrapper_kind_of(child) ||
           dpl_was_sent_to(ctx->view, ctx->hdpl, ctx->children, cor_namespace(child));
}

bool dpl_looks_sent(const struct dpl_context *ctx, const json_t *child)
{
    if (dpl_was_sent(ctx, child))
        return true;
    bool holds_template = holds_template_of(child, ctx->hdpl);
    cor_each (revision, cor_get_array(ctx->hdpl, "status", HYB_HISTORY))
        holds_template = holds_template || holds_template_of(child, revision);
    return holds_template && !is_guessable(child);
}
