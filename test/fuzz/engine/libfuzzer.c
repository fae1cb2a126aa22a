/*
 * Hands a target to libFuzzer, whose last argument is the corpus: the mutator learns from the seeds
 * in there. `--write-seeds FOLDER` writes those, and ends.
 */
#include "support/mutator.h"
#include "support/target.h"

#include "base/log.h"
#include "base/text.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t len);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t len, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t len, size_t room);

static struct mutator *mutator;

static void save(const json_t *seed, const char *folder)
{
    cor_auto_buf input = {0};
    write_seed(&input, seed);
    cor_auto_free char *path =
        cor_format("%s/seed-%.16s", folder, cor_sha256(input.data, input.len).hex);
    FILE *file = fopen(path, "we");
    require(file && fwrite(cor_buf_str(&input), 1, input.len, file) == input.len &&
                fclose(file) == 0,
            "cannot write '%s'", path);
}

static void save_seeds(const char *folder)
{
    json_auto_t *seeds = cor_array_new();
    fuzz_target.add_seeds(seeds);
    cor_each (seed, seeds)
        save(seed, folder);
}

static json_t *saved_trees_new(const char *folder)
{
    cor_auto_free char *pattern = cor_format("%s/seed-*", folder);
    glob_t paths = {0};
    glob(pattern, 0, NULL, &paths);
    json_t *trees = cor_array_new();
    for (size_t i = 0; i < paths.gl_pathc; i++)
        cor_push(trees, json_load_file(paths.gl_pathv[i], JSON_ALLOW_NUL, NULL));
    globfree(&paths);
    return trees;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    cor_log_configure(cor_env("TEST_LOG") ? COR_LOG_DEBUG : COR_LOG_NONE, COR_LOG_TEXT);
    if (*argc == 3 && cor_str_equal((*argv)[1], "--write-seeds")) {
        save_seeds((*argv)[2]);
        exit(EXIT_SUCCESS);
    }
    json_auto_t *examples = saved_trees_new((*argv)[*argc - 1]);
    mutator = mutator_new(examples, LLVMFuzzerMutate);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t len)
{
    fuzz_target.check((struct cor_span){(const char *)bytes, len});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t len, size_t room, unsigned seed)
{
    struct dice dice = {seed};
    json_auto_t *tree = roll(&dice, 100) < fuzz_target.tree_percent
                            ? strict_json_new((struct cor_span){(const char *)bytes, len})
                            : NULL;
    if (!cor_as_object(tree) && !cor_as_array(tree))
        return LLVMFuzzerMutate(bytes, len, room);

    for (size_t edits = 1 + roll(&dice, 3); edits > 0; edits--)
        mutate_tree(mutator, tree, &dice);
    cor_auto_buf text = {0};
    cor_json_write(&text, tree);
    if (text.len > room)
        return len;
    memcpy(bytes, text.data, text.len);
    return text.len;
}
