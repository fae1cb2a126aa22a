/* The application controller: it sends Applications to managed clusters and reads the answers. */
#ifndef COR_CONTROLLERS_APPLICATION_APPLICATION_H
#define COR_CONTROLLERS_APPLICATION_APPLICATION_H

#include <coracle/controller.h>

extern const struct cor_controller cor_controller_application;

#endif
