/* What the API server does to a Secret as it stores it. */
#ifndef COR_FAKE_SECRETS_H
#define COR_FAKE_SECRETS_H

#include <coracle/json.h>

/* Moves the strings of a Secret's `stringData` into its `data`. Other objects stay as they are. */
void cor_fake_fold_string_data(json_t *object);

#endif
