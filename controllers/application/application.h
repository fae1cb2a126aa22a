/* The application controller: it sends Applications to managed clusters and reads the answers. */
#ifndef CONTROLLERS_APPLICATION_APPLICATION_H
#define CONTROLLERS_APPLICATION_APPLICATION_H

#include <coracle/controller.h>

extern const struct cor_controller application_controller;

#endif
