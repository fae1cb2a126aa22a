/* Runs a target without libFuzzer: on the files that are named, or else on some of its seeds. */
#include "support/target.h"

#include "base/log.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    SAMPLE_SIZE = 40,
    FILE_LIMIT = 1 << 20,
};

static void replay_file(const char *path)
{
    cor_auto_buf input = {0};
    struct cor_error err;
    require(cor_buf_add_file(&input, path, FILE_LIMIT, &err), "%s", err.message);
    fuzz_target.check((struct cor_span){cor_buf_str(&input), input.len});
}

static void replay_seeds(void)
{
    json_auto_t *seeds = cor_array_new();
    fuzz_target.add_seeds(seeds);
    require(cor_len(seeds) > 0, "there are no seeds");
    for (size_t i = 0; i < cor_len(seeds); i += 1 + cor_len(seeds) / SAMPLE_SIZE) {
        cor_auto_buf input = {0};
        write_seed(&input, cor_at(seeds, i));
        fuzz_target.check((struct cor_span){cor_buf_str(&input), input.len});
    }
}

int main(int argc, char **argv)
{
    cor_log_configure(cor_env("TEST_LOG") ? COR_LOG_DEBUG : COR_LOG_NONE, COR_LOG_TEXT);
    for (int i = 1; i < argc; i++)
        replay_file(argv[i]);
    if (argc == 1)
        replay_seeds();
    return EXIT_SUCCESS;
}
