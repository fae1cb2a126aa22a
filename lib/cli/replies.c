#include "cli/replies.h"

#include "base/text.h"
#include "cli/inputs.h"
#include "json/yaml.h"

const struct cor_flag cor_flag_replies = {
    .name = "--replies",
    .value_name = "FILE",
    .help = "Answers for reads outside the cluster: a mapping from each URL to its body",
};

/* A string is the body itself, and any other value stands for its JSON. */
static void script(struct cor_fake_outside *outside, const char *url, const json_t *body)
{
    cor_auto_free char *request = cor_format("GET %s", url);
    cor_auto_buf json = {0};
    cor_json_write(&json, body);
    cor_fake_outside_script(
        outside, request,
        (struct cor_trial_reply){.status = 200, .body = cor_as_str(body) ?: json.data});
}

bool cor_replies_read(struct cor_fake_outside *outside, const char *path, struct cor_error *err)
{
    cor_auto_buf text = {0};
    if (!cor_buf_add_file(&text, path, (size_t)COR_INPUTS_MAX_MIB << 20, err))
        return false;
    json_auto_t *documents = cor_documents_new(cor_buf_str(&text), text.len, path, err);
    if (!documents)
        return false;
    if (cor_len(documents) != 1 || !cor_as_object(cor_at(documents, 0)))
        return cor_fail(err, COR_E_INVALID, "'%s' must hold one mapping, from URLs to bodies",
                        path);

    cor_each_member (url, body, cor_at(documents, 0)) {
        if (!cor_starts_with(url, "http://") && !cor_starts_with(url, "https://"))
            return cor_fail(err, COR_E_INVALID, "%s: '%s' is not a URL", path, url);
        script(outside, url, body);
    }
    return true;
}
