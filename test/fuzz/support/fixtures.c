#include "support/fixtures.h"

#include "support/target.h"

#include "base/text.h"
#include "json/yaml.h"

#include <coracle/object.h>

#include <glob.h>
#include <string.h>

enum {
    FILE_LIMIT = 1 << 20
};

static json_t *files_new(const char *word)
{
    glob_t paths;
    const char *pattern = SOURCE_DIR "/{test/unit/cases,manifests/examples}/*/*.yaml";
    require(glob(pattern, GLOB_BRACE, NULL, &paths) == 0, "nothing matches '%s'", pattern);

    json_t *files = cor_array_new();
    for (char **path = paths.gl_pathv; *path; path++) {
        if (!strstr(*path + strlen(SOURCE_DIR), word))
            continue;
        cor_auto_buf text = {0};
        struct cor_error err;
        require(cor_buf_add_file(&text, *path, FILE_LIMIT, &err), "%s", err.message);
        cor_push(files, cor_str_new(cor_buf_str(&text)));
    }
    globfree(&paths);
    return files;
}

json_t *fixture_texts_new(void)
{
    json_auto_t *files = files_new("");
    json_t *texts = cor_array_new();
    cor_each (file, files) {
        const char *at = cor_as_str(file);
        for (const char *end; (end = strstr(at, "\n---\n")); at = end + 1)
            cor_push(texts, cor_strn_new(at, (size_t)(end + 1 - at)));
        cor_push(texts, cor_str_new(at));
    }
    return texts;
}

/* Gives what is wanted of `json`, or NULL. */
typedef const json_t *pick_fn(const json_t *json, const char *key);

static void gather(json_t *found, const json_t *json, pick_fn *pick, const char *key)
{
    cor_append(found, pick(json, key));
    cor_each (item, json)
        gather(found, item, pick, key);
    cor_each_member (name, value, json)
        gather(found, value, pick, key);
}

static json_t *gathered_new(const char *word, pick_fn *pick, const char *key)
{
    json_auto_t *files = files_new(word);
    json_t *found = cor_array_new();
    cor_each (file, files) {
        struct cor_error err;
        json_auto_t *documents =
            cor_documents_new(cor_as_str(file), json_string_length(file), "a fixture", &err);
        require(documents, "%s", err.message);
        gather(found, documents, pick, key);
    }
    return found;
}

static const json_t *pick_named(const json_t *json, const char *key)
{
    return cor_has(json, key) && *cor_name(json) ? json : NULL;
}

static const json_t *pick_member(const json_t *json, const char *key)
{
    return cor_get(json, key);
}

json_t *fixture_objects_new(const char *word)
{
    return gathered_new(word, pick_named, "apiVersion");
}

json_t *fixture_values_new(const char *key)
{
    return gathered_new("", pick_member, key);
}
