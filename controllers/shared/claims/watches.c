#include "shared/claims/watches.h"

#include "shared/claims/users.h"

const struct cor_index vol_pods_by_claim = {
    .field = "spec.volumes.persistentVolumeClaim.claimName",
};

const struct cor_index vol_workloads_by_claim = {
    .field = "spec.template.spec.volumes.persistentVolumeClaim.claimName",
};

const struct cor_index vol_by_owner = {.field = "metadata.ownerReferences.uid"};

const struct cor_index vol_attachments_by_volume = {.field = "spec.source.persistentVolumeName"};

static void add_claims(json_t *values, const json_t *template)
{
    json_auto_t *claims = vol_pod_claims_new(template);
    cor_append_all(values, claims);
}

/* Finished Jobs pile up, and would otherwise all be parsed at each look at their claim. */
static void add_claims_until_ended(const json_t *job, json_t *values)
{
    if (!vol_job_has_ended(job))
        add_claims(values, cor_get(job, "spec", "template"));
}

const struct cor_index vol_jobs_by_claim = {.compute = add_claims_until_ended};

static void add_claims_and_stems(const json_t *set, json_t *values)
{
    json_auto_t *stems = vol_workload_stems_new(set);
    cor_append_all(values, stems);
    add_claims(values, cor_get(set, "spec", "template"));
    cor_each_member (name, template, cor_get(set, "spec", "templatePool"))
        add_claims(values, template);
}

const struct cor_index vol_sets_by_claim_or_stem = {.compute = add_claims_and_stems};
