#include "cli/command.h"

#include "base/self.h"
#include "base/text.h"
#include "cli/controller_flags.h"
#include "cli/spelling.h"

#include <stdio.h>
#include <string.h>

/*
 * The word under the cursor. Its first `kept` bytes, such as "--output=", stay as they are, and
 * only the rest is completed.
 */
struct partial {
    const char *text;
    size_t kept;
};

static void offer(struct partial partial, const char *word, const char *description)
{
    if (cor_starts_with(word, partial.text + partial.kept))
        printf("%.*s%s%s%s\n", (int)partial.kept, partial.text, word, description ? "\t" : "",
               description ?: "");
}

static void offer_words(struct partial partial, const char *const *words)
{
    for (; words && *words; words++)
        offer(partial, *words, NULL);
}

static void offer_values(const struct cor_cli *cli, const struct cor_flag *flag,
                         struct partial partial)
{
    offer_words(partial, flag->choices);
    if (flag != &cor_flag_controllers)
        return;
    const char *comma = strrchr(partial.text, ',');
    partial.kept = comma ? (size_t)(comma + 1 - partial.text) : partial.kept;
    for (const struct cor_controller *const *each = cli->program->controllers; *each; each++)
        offer(partial, (*each)->name, NULL);
}

/* The flag that the first `len` bytes of `word` spell, if it takes a value. */
static const struct cor_flag *find_flag_with_value(const struct cor_flag *const *flags,
                                                   const char *word, size_t len)
{
    for (; *flags; flags++) {
        bool is_short = len == 2 && word[0] == '-' && word[1] == (*flags)->letter;
        bool is_long = strlen((*flags)->name) == len && cor_starts_with(word, (*flags)->name);
        if ((is_short || is_long) && cor_flag_takes_value(*flags))
            return *flags;
    }
    return NULL;
}

/*
 * Completes `word`, which follows the word `before`: as the value of a flag, an operand or a flag.
 */
static void complete_argument(const struct cor_cli *cli, const struct cor_command *command,
                              const char *before, const char *word)
{
    cor_auto_free const struct cor_flag **flags =
        cor_all_flags_new(command->flags, cli->program->controllers);
    size_t name_len = strcspn(word, "=");
    const struct cor_flag *earlier = find_flag_with_value(flags, before, strlen(before));
    earlier = earlier && !earlier->implied ? earlier : NULL;
    const struct cor_flag *own =
        word[name_len] ? find_flag_with_value(flags, word, name_len) : NULL;
    struct partial partial = {word, own && !earlier ? name_len + 1 : 0};

    if (earlier || own) {
        offer_values(cli, earlier ?: own, partial);
    } else if (*word != '-' && command->first_operands) {
        if (cor_str_equal(before, command->name))
            offer_words(partial, command->first_operands);
        else if (cor_is_among(before, command->first_operands))
            offer_words(partial, command->second_operands);
    } else {
        for (const struct cor_flag **flag = flags; *flag; flag++)
            offer(partial, (*flag)->name, (*flag)->help);
        offer(partial, cor_flag_help.name, cor_flag_help.help);
    }
}

void cor_complete(const struct cor_cli *cli, size_t count, char **words)
{
    for (const struct cor_command *const *command = cli->commands; count && *command; command++) {
        if (count == 1 || (count == 2 && cor_str_equal(words[0], "help")))
            offer((struct partial){words[count - 1], 0}, (*command)->name, (*command)->summary);
        else if (cor_str_equal(words[0], (*command)->name))
            complete_argument(cli, *command, words[count - 2], words[count - 1]);
    }
}

static const char *const *const shells = COR_STRINGS("bash", "zsh", "fish");

/* In the order of `shells`. */
static const char *const scripts[] = {
    "_{program}() {\n"
    "    local line=${COMP_LINE:0:COMP_POINT} words\n"
    "    read -ra words <<<\"$line\"\n"
    "    if [[ $line == *[[:space:]] ]]; then words+=(\"\"); fi\n"
    "    mapfile -t COMPREPLY < <(\"${1/#\\~/$HOME}\" " COR_COMPLETE
    " \"${words[@]:1}\" 2>/dev/null | cut -f1)\n"
    "    COMPREPLY=(\"${COMPREPLY[@]#*=}\")\n"
    "}\n"
    "complete -o default -F _{program} {program}\n",

    "#compdef {program}\n"
    "_{program}() {\n"
    "    local -a found=(${(f)\"$(${~words[1]} " COR_COMPLETE
    " \"${(@)words[2,CURRENT]}\" 2>/dev/null)\"})\n"
    "    found=(\"${(@)found/$'\\t'/:}\")\n"
    "    if (( $#found )); then _describe {program} found; else compset -P '-*='; _files; fi\n"
    "}\n"
    "if [[ $funcstack[1] == _{program} ]]; then _{program}; else compdef _{program} {program}; "
    "fi\n",

    "function __{program}_complete\n"
    "    set -l words (commandline -opc)\n"
    "    set -l stub (commandline -ct)\n"
    "    set -l found ($words[1] " COR_COMPLETE " $words[2..] \"$stub\")\n"
    "    if set -q found[1]\n"
    "        printf '%s\\n' $found\n"
    "    else\n"
    "        __fish_complete_path \"$stub\"\n"
    "    end\n"
    "end\n"
    "complete -c {program} -f -a '(__{program}_complete)'\n",
};

static enum cor_exit completion(const struct cor_invocation *invocation)
{
    const struct cor_vec *operands = cor_args_operands(invocation->args);
    cor_auto_vec known = {0};
    for (size_t i = 0; i < COR_COUNT(scripts); i++) {
        if (operands->len == 1 && cor_str_equal(operands->items[0], shells[i])) {
            cor_auto_free char *script = cor_with_own_name_new(scripts[i]);
            fputs(script, stdout);
            return COR_EXIT_OK;
        }
        cor_vec_push(&known, shells[i]);
    }

    struct cor_error err;
    if (operands->len == 1)
        cor_fail_unknown(&err, "shell", operands->items[0], &known);
    else
        cor_fail(&err, COR_E_INVALID, "expected one shell: bash, zsh or fish");
    return cor_usage_error(invocation, &err);
}

const struct cor_command cor_command_completion = {
    .name = "completion",
    .operands = "SHELL",
    .first_operands = shells,
    .summary = "Print the script that completes commands in bash, zsh or fish",
    .examples = COR_EXAMPLES(
        {"Install it for bash", "bash >~/.local/share/bash-completion/completions/{program}"},
        {"Try it in fish", "fish | source"}),
    .perform = completion,
};
