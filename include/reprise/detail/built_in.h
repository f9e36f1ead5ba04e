// What makes a plain struct usable with the typed macros, given a descriptor in a library. Not API.
#ifndef REPRISE_DETAIL_BUILT_IN_H
#define REPRISE_DETAIL_BUILT_IN_H

#include <reprise/detail/access.h>

#define RP__BUILT_IN(T, storage)                                                                   \
    RP_API extern const rp_type rp__type_##T;                                                      \
    RP_API extern rp_component rp__declared_##T;                                                   \
    RP__DECLARE_TRAITS(T, RP_STORAGE_##storage, sizeof(T))

#endif
