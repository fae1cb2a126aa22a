/* The group storage.k8s.io. */
#ifndef COR_API_STORAGE_H
#define COR_API_STORAGE_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_csi_driver;
extern const struct cor_kind cor_kind_storage_class;
extern const struct cor_kind cor_kind_volume_attachment;

#endif
