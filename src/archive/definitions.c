// A definition is its document's archive, kept as a string. So it is saved and rolled back as any
// string is, and is migrated whenever a changed game first reads it. The hash gets a digest in its
// place, since those bytes also show the archive's version, unused types and unhashed fields.
#include <reprise/prefab.h>
#include <reprise/snapshot.h>

#include "archive/sections.h"
#include "base/message.h"
#include "world/calls.h"
#include "world/identity.h"
#include "world/load.h"
#include "world/names.h"
#include "world/templates.h"
#include "world/text.h"

rp_world *rp_document_create(rp_world *world) {
    if (!world || rp_is_barred(world, "create a document"))
        return NULL;
    rp_world *document = rp_world_create_document(world);
    if (!document)
        rp_out_of_memory(world);
    return document;
}

rp_status rp_document_set_id(rp_world *document, rp_actor actor, const char *id) {
    if (!document->inert)
        return rp_world_fail(document, RP_NOT_ALLOWED,
                             "only an actor of a document can be given an id");
    if (!rp_alive(document, actor))
        return rp_refuse(document, RP_NOT_IN_WORLD, "give an id to", actor, RP_NO_ID);
    if (!id || !*id)
        return rp_world_fail(document, RP_INVALID_ARGUMENT, "an id cannot be empty");
    rp_actor holder = rp_find(document, id);
    if (!rp_actor_is_null(holder))
        return rp_actor_equal(holder, actor)
                   ? RP_OK
                   : rp_world_fail(document, RP_ALREADY_PRESENT, "the id \"%s\" is in use", id);
    rp_string text;
    rp_status status = rp_world_intern(document, id, &text);
    return status ? status : rp_claim_id(document, actor.index, text);
}

static const char *flaw_in(const rp_world *world, const char *name, const rp_world *document) {
    return !name || !*name                 ? "its name is empty"
           : !document                     ? NULL
           : !document->inert              ? "that world is not a document"
           : document->game != world->game ? "the document is of another game"
           : document->deferring           ? "the document is in a batch"
                                           : NULL;
}

// No bytes remove the definition. A failure changes neither table.
static rp_status keep(rp_world *world, const char *name, const rp_buffer *bytes, uint64_t digest) {
    rp_named before = {{.hash = rp_text_hash(name, strlen(name))},
                       rp_named_get(world, RP_DEFINITIONS, name)};
    rp_status status = rp_named_set(world, RP_DEFINITIONS, name, bytes->bytes, bytes->size);
    if (!status && (status = rp_named_set(world, RP_DEFINITION_DIGESTS, name, (char *)&digest,
                                          bytes->size ? sizeof digest : 0)))
        rp_named_put(world, RP_DEFINITIONS, before);
    return status;
}

static uint64_t digest_of(rp_world *document) {
    uint64_t digest = rp_world_hash(document);
    for (uint32_t id = 0; id < document->game->component_count; id++)
        if (rp_bits_have(document->written_resources, id))
            digest += document->game->components[id].name_hash;
    return digest;
}

rp_status rp_define(rp_world *world, const char *name, rp_world *document) {
    if (world->sealed)
        return rp_check_changeable(world, "make a definition");
    const char *flaw = flaw_in(world, name, document);
    if (flaw)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "cannot define \"%s\": %s",
                             name ? name : "", flaw);
    rp_buffer bytes = {0};
    if (!document)
        return keep(world, name, &bytes, 0);
    rp_extent extent = {.is_part = true, .resources = document->written_resources};
    rp_status status = rp_write_state(document, &extent, &bytes)
                           ? keep(world, name, &bytes, digest_of(document))
                           : rp_out_of_memory(world);
    rp_buffer_release(rp_memory_of(document), &bytes);
    return status;
}

const char *rp_definition_at(const rp_world *world, size_t index) {
    return index < rp_named_count(world, RP_DEFINITIONS)
               ? rp_string_text(world, rp_named_at(world, RP_DEFINITIONS, (uint32_t)index).name)
               : NULL;
}

bool rp_defined(const rp_world *world, const char *name) {
    return rp_named_get(world, RP_DEFINITIONS, name).hash != 0;
}

static rp_status refuse_unknown(rp_world *world, const char *name) {
    rp_nearest nearest = {.wanted = name};
    for (size_t i = 0; rp_definition_at(world, i); i++)
        rp_nearest_offer(&nearest, rp_definition_at(world, i));
    return rp_world_fail(world, RP_UNKNOWN_DEFINITION, "no prefab or scene is defined as \"%s\"%s",
                         name, rp_nearest_hint(&nearest));
}

rp_world *rp_read_definition(rp_world *world, rp_string name, rp_status *status) {
    rp_load_options options = {.name = rp_string_text(world, name)};
    size_t size_bytes;
    const char *bytes =
        rp_string_bytes(world, rp_named_find(world, RP_DEFINITIONS, name).hash, &size_bytes);
    if (!size_bytes) {
        *status = refuse_unknown(world, options.name);
        return NULL;
    }
    rp_reading reading = rp_reading_for(world, &options, true);
    reading.inert = rp_world_create_document(world);
    rp_world *document = NULL;
    if (!(*status = rp_reading_fill(&reading, bytes, size_bytes))) {
        document = reading.inert;
        reading.inert = NULL;
        for (const rp_stored_type *type = reading.catalogue.types;
             type < reading.catalogue.types + reading.catalogue.type_count; type++)
            if (type->has_values && type->info && type->storage == RP_STORAGE_RESOURCE)
                rp_bits_add(document->written_resources, type->info->id);
    }
    rp_reading_end(&reading);
    return document;
}

rp_world *rp_document_of(rp_world *world, const char *name) {
    rp_string key;
    rp_status status;
    return rp_is_barred(world, "read a definition") || rp_world_intern(world, name, &key)
               ? NULL
               : rp_read_definition(world, key, &status);
}
