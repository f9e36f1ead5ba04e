// The pass that comes before jansson's.
#ifndef REPRISE_CONTENT_JSON_SCAN_H
#define REPRISE_CONTENT_JSON_SCAN_H

#include "content/json/json.h"

// Fills the document's `values`, all but their keys and strings, and turns `strict`, a copy of its
// text, into what jansson accepts. Returns false, with the status set, if it could not.
bool rp_json_scan(rp_json_document *document, char *strict);

// The offset just past the string that opens at `offset`, or the size if it is not closed.
uint32_t rp_json_string_end(const rp_buffer *text, uint32_t offset);

#endif
