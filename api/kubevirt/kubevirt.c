#include "kubevirt/kubevirt.h"

const struct cor_kind cor_kind_virtual_machine = {
    .group = "kubevirt.io",
    .name = "VirtualMachine",
    .plural = "virtualmachines",
    .versions = COR_STRINGS("v1", "v1alpha3"),
    .has_status = true,
    .takes_any_version = true,
};
