/* The v1beta1 shape: pools are NodePools, and tweaks vary the template between them. */
#ifndef CONTROLLERS_YURTAPPSET_V1BETA1_H
#define CONTROLLERS_YURTAPPSET_V1BETA1_H

#include "yurtappset/set.h"

extern const struct yas_shape yas_shape_v1beta1;

void yas_report_v1beta1(const struct yas_report *report);

#endif
