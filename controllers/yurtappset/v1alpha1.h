/* The v1alpha1 shape: pools are written in the set, each with its placement, replicas and patch. */
#ifndef CONTROLLERS_YURTAPPSET_V1ALPHA1_H
#define CONTROLLERS_YURTAPPSET_V1ALPHA1_H

#include "yurtappset/set.h"

extern const struct yas_shape yas_shape_v1alpha1;

void yas_report_v1alpha1(const struct yas_report *report);

#endif
