#include "abridge.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "openyurt/yurtappset.h"

#define LEFT_OUT "(not shown)"

void abridge_history(json_t *object)
{
    if (cor_is_kind(object, &kind_hybrid_deployable)) {
        cor_each_edit (revision, cor_edit(object, "status", HYB_HISTORY)) {
            if (cor_has(revision, "spec"))
                cor_set_str(revision, LEFT_OUT, "spec");
        }
    } else if (cor_is_kind(object, &kind_controller_revision) &&
               cor_annotation(object, YURT_ROLLOUT_STATE) && cor_has(object, "data", "spec")) {
        cor_set_str(object, LEFT_OUT, "data", "spec");
    }
}
