/* The components of an Application or an assembler, and their health in sum. */
#ifndef CMD_COMPONENTS_H
#define CMD_COMPONENTS_H

#include <coracle/view.h>

/* Records. The view needs hybrid_optional_hdpls. */
json_t *application_record_new(const struct cor_view *view, const json_t *app);
json_t *assembler_record_new(const struct cor_view *view, const json_t *assembler);

#endif
