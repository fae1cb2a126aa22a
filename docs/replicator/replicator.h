#include <coracle/program.h>

extern const struct cor_controller replicator_controller;
