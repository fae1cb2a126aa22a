/* The records of plan/forecast.h as a diff for people. No value can steer a terminal. */
#ifndef COR_CLI_PLAN_DISPLAY_H
#define COR_CLI_PLAN_DISPLAY_H

#include <coracle/json.h>

struct cor_display {
    struct cor_buf *out;
    bool has_colour;
};

void cor_display_write(struct cor_display display, const json_t *write);
void cor_display_summary(struct cor_display display, const json_t *summary);

#endif
