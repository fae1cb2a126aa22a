/* The components of an Application or an assembler, and their health in sum. */
#ifndef COR_CMD_COMPONENTS_H
#define COR_CMD_COMPONENTS_H

#include <coracle/view.h>

/* Records. The view needs cor_hybrid_optional_hdpls. */
json_t *cor_application_record_new(const struct cor_view *view, const json_t *app);
json_t *cor_assembler_record_new(const struct cor_view *view, const json_t *assembler);

#endif
