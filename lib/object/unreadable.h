/* The mark that cor_is_unreadable() looks for, and the cache sets. */
#ifndef COR_OBJECT_UNREADABLE_H
#define COR_OBJECT_UNREADABLE_H

/* The server keeps no unknown member of `metadata`, so no stored object can bear this one. */
#define COR_UNREADABLE_MARK "$unreadable"

#endif
