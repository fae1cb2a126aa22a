#include "object/builtin.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* As of Kubernetes 1.37, alpha and beta kinds included. */
bool cor_builtin_is_cluster_scoped(const char *group, const char *name)
{
    const struct {
        const char *group;
        const char *const *names;
    } groups[] = {
        {"", COR_STRINGS("ComponentStatus", "Namespace", "Node", "PersistentVolume")},
        {"admissionregistration.k8s.io",
         COR_STRINGS("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
                     "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy",
                     "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration")},
        {"apiextensions.k8s.io", COR_STRINGS("CustomResourceDefinition")},
        {"apiregistration.k8s.io", COR_STRINGS("APIService")},
        {"authentication.k8s.io", COR_STRINGS("SelfSubjectReview", "TokenReview")},
        {"authorization.k8s.io",
         COR_STRINGS("SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview")},
        {"certificates.k8s.io", COR_STRINGS("CertificateSigningRequest", "ClusterTrustBundle")},
        {"flowcontrol.apiserver.k8s.io", COR_STRINGS("FlowSchema", "PriorityLevelConfiguration")},
        {"internal.apiserver.k8s.io", COR_STRINGS("StorageVersion")},
        {"networking.k8s.io", COR_STRINGS("IPAddress", "IngressClass", "ServiceCIDR")},
        {"node.k8s.io", COR_STRINGS("RuntimeClass")},
        {"rbac.authorization.k8s.io", COR_STRINGS("ClusterRole", "ClusterRoleBinding")},
        {"resource.k8s.io", COR_STRINGS("DeviceClass", "DeviceTaintRule",
                                        "ResourcePoolStatusRequest", "ResourceSlice")},
        {"scheduling.k8s.io", COR_STRINGS("PriorityClass")},
        {"storage.k8s.io", COR_STRINGS("CSIDriver", "CSINode", "StorageClass", "VolumeAttachment",
                                       "VolumeAttributesClass")},
        {"storagemigration.k8s.io", COR_STRINGS("StorageVersionMigration")},
    };
    for (size_t i = 0; i < COR_COUNT(groups); i++) {
        if (cor_str_equal(groups[i].group, group))
            return cor_is_among(name, groups[i].names);
    }
    return false;
}

char *cor_usual_plural_new(const char *kind)
{
    if (cor_str_equal(kind, "Endpoints"))
        return cor_str_copy("endpoints");

    cor_auto_buf plural = {0};
    for (; *kind; kind++)
        cor_buf_add_char(&plural, (char)tolower((unsigned char)*kind));

    const char *word = cor_buf_str(&plural);
    if (cor_ends_with(word, "y") && plural.len > 1 && !strchr("aeiou", word[plural.len - 2]))
        return cor_format("%.*sies", (int)plural.len - 1, word);
    bool takes_es = cor_ends_with(word, "s") || cor_ends_with(word, "x") ||
                    cor_ends_with(word, "ch") || cor_ends_with(word, "sh");
    return cor_format("%s%s", word, takes_es ? "es" : "s");
}
