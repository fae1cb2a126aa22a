/*
 * What a requester, the namespace of an assembler, Application or hdpl, may have us do. No check
 * looks an object up, so a refusal does not tell whether it exists.
 *
 * `object` is an object or a reference: only its `apiVersion` and `kind` are read. `ns` is the
 * namespace that it is in or would go to, already defaulted.
 */
#ifndef CONTROLLERS_SHARED_HYBRID_SAFETY_H
#define CONTROLLERS_SHARED_HYBRID_SAFETY_H

#include <coracle/view.h>

/*
 * The listed kind as which `object` may be read or written on the hub, with its plural and scope in
 * `served`. `ns` is ignored for a cluster-scoped kind. Else NULL, with KindNotAllowed,
 * CrossNamespace or UnknownKind.
 */
const struct cor_kind *hyb_check_hub(const struct cor_view *view, const char *requester,
                                     const json_t *object, const char *ns,
                                     struct cor_served_kind *served, struct cor_error *err);

/* Whether it may be a payload; the hub need not serve it. KindNotAllowed or CrossNamespace. */
bool hyb_check_payload(const struct cor_view *view, const char *requester, const json_t *object,
                       const char *ns, struct cor_error *err);

/* Whether its content may be copied into an hdpl, given one of the above. SecretNotCaptured. */
bool hyb_check_capture(const struct cor_view *view, const char *requester, const json_t *object,
                       struct cor_error *err);

/* Whether the whole `object` may be deployed, given that its kind may. KindNotAllowed. */
bool hyb_check_content(const struct cor_view *view, const char *requester, const json_t *object,
                       struct cor_error *err);

#endif
