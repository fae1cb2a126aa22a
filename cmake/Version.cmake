# Sets `coracle_version` to what <coracle/version.h> says.

set(version_header ${CMAKE_CURRENT_LIST_DIR}/../lib/include/coracle/version.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
file(STRINGS ${version_header} coracle_version REGEX "^#define COR_VERSION_[A-Z]+ [0-9]+$")
list(TRANSFORM coracle_version REPLACE "^.* " "")
list(JOIN coracle_version . coracle_version)
