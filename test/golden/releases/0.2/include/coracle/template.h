/*
 * Objects and other values, written as YAML or JSON text with placeholders for C variables:
 *
 *     const char *image = cor_get_str(app, "spec", "image");
 *     int port = 8080;
 *     cor_template_new(err, "{image: $image, ports: [{containerPort: $port}]}", image, port);
 *
 * A placeholder is `$name`, unquoted, as a whole value, list element or key. A variable is put into
 * the parsed tree and never into the text, so it stays one value of its own type whatever it holds.
 * Quoted text and block scalars are left alone, so "$HOME" and "$(VAR)" need no escape. Any other
 * `$`, as in `$name-tls`, is a mistake: make such a string with cor_format().
 *
 * - Up to 16 variables follow the text, in any order. Each is a string, an integer, a bool, a
 *   floating-point number or a json_t pointer, which is copied. Any other type does not compile.
 * - A member of a struct goes by its own name: `key.name` and `pool->name` are `$name`.
 * - NULL leaves out the member or element that has the placeholder. The mapping or list around it
 *   stays, even if it is then empty.
 * - A key must be a string. `<<: $labels` adds every member of a mapping. Of two members with one
 *   key the later wins, so put these before the members that they must not replace.
 *
 * The text is one document, read as kubectl reads YAML, and is parsed in every call. It should be a
 * constant: what comes from a user belongs in a variable.
 *
 * A mistake is bad YAML, a placeholder with no variable, a variable with no placeholder, or a
 * number that an object cannot hold: an infinity, a NaN or an integer above INT64_MAX. Its message
 * has the place of the call and the place in the text, and quotes no value.
 */
#ifndef CORACLE_TEMPLATE_H
#define CORACLE_TEMPLATE_H

#include <coracle/children.h>

/* cor_template_new(err, text, variables...) gives an owned value, or NULL with COR_E_INVALID. */
#define cor_template_new(err, ...) cor_template_new_at(err, COR_TEMPLATE_(__VA_ARGS__))

/*
 * cor_view_template(view, text, variables...) lends the value for as long as the view lasts. A
 * mistake gives NULL, discards the plan and is reported as a bug, so the caller need not check.
 */
#define cor_view_template(view, ...) cor_view_template_at(view, COR_TEMPLATE_(__VA_ARGS__))

/*
 * cor_plan_child(plan, kind, name, text, variables...) is cor_plan_ensure() for the primary
 * object's child of that kind and name. The text is a mapping, such as "data: {index.html: $html}".
 * What it lacks of `apiVersion`, `kind` and `metadata` comes from cor_child_new(). A mistake, which
 * includes another kind or name in the text, is treated as above and gives COR_CHILD_FAILED.
 */
#define cor_plan_child(plan, kind, name, ...)                                                      \
    cor_plan_child_at(plan, kind, name, COR_TEMPLATE_(__VA_ARGS__))

/* The rest serves the macros above, and is not for programs. */

/* After `text`, each variable comes as its spelling, a letter for its type and its value. */
json_t *cor_template_new_at(struct cor_error *err, const char *file, int line, const char *text,
                            ...) __attribute__((sentinel));
const json_t *cor_view_template_at(const struct cor_view *view, const char *file, int line,
                                   const char *text, ...) __attribute__((sentinel));
enum cor_child_state cor_plan_child_at(struct cor_plan *plan, const struct cor_kind *kind,
                                       const char *name, const char *file, int line,
                                       const char *text, ...) __attribute__((sentinel));

/* clang-format off */
#define COR_TEMPLATE_(text, ...)                                                                   \
    __FILE__, __LINE__, text, __VA_OPT__(COR_ARGS1_(__VA_ARGS__)) (const char *)NULL

#define COR_ARG_(x)                                                                                \
    #x,                                                                                            \
    _Generic((x), char *: 's', const char *: 's', json_t *: 'j', const json_t *: 'j', bool: 'b',   \
             signed char: 'i', unsigned char: 'i', short: 'i', unsigned short: 'i', int: 'i',      \
             unsigned: 'I', long: 'l', unsigned long: 'L', long long: 'q',                         \
             unsigned long long: 'Q', float: 'd', double: 'd'),                                    \
    (x),

#define COR_ARGS1_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS2_(__VA_ARGS__))
#define COR_ARGS2_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS3_(__VA_ARGS__))
#define COR_ARGS3_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS4_(__VA_ARGS__))
#define COR_ARGS4_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS5_(__VA_ARGS__))
#define COR_ARGS5_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS6_(__VA_ARGS__))
#define COR_ARGS6_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS7_(__VA_ARGS__))
#define COR_ARGS7_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS8_(__VA_ARGS__))
#define COR_ARGS8_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS9_(__VA_ARGS__))
#define COR_ARGS9_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS10_(__VA_ARGS__))
#define COR_ARGS10_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS11_(__VA_ARGS__))
#define COR_ARGS11_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS12_(__VA_ARGS__))
#define COR_ARGS12_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS13_(__VA_ARGS__))
#define COR_ARGS13_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS14_(__VA_ARGS__))
#define COR_ARGS14_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS15_(__VA_ARGS__))
#define COR_ARGS15_(x, ...) COR_ARG_(x) __VA_OPT__(COR_ARGS16_(__VA_ARGS__))
#define COR_ARGS16_(x) COR_ARG_(x)
/* clang-format on */

#endif
