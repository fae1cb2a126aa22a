/* The library's `render`, with the flags that let it try a rollout. */
#ifndef CMD_RENDER_H
#define CMD_RENDER_H

#include "cli/command.h"

extern const struct cor_command command_render;

#endif
