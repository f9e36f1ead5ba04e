// Making a template of a document. Only what differs from a new actor of its type takes a command.
#include "world/templates.h"

#include "world/hierarchy.h"
#include "world/load.h"
#include "world/names.h"
#include "world/text.h"

typedef struct compiler {
    rp_world *document;
    rp_template *made;
    uint32_t *members; // By slot.
    bool failed;       // Memory ran out.
} compiler;

static void relocate(void *context, const rp_shape *leaf, char *value) {
    compiler *work = context;
    rp_actor actor;
    (void)leaf;
    memcpy(&actor, value, sizeof actor);
    memset(value, 0, sizeof actor);
    if (!rp_alive(work->document, actor))
        return;
    rp_relocation relocation = {(size_t)(value - work->made->commands.bytes),
                                work->members[actor.index]};
    work->failed |= !rp_buffer_append(rp_memory_of(work->document), &work->made->relocations,
                                      &relocation, sizeof relocation);
}

static void emit(compiler *work, rp_command command, const void *value) {
    rp_buffer *commands = &work->made->commands;
    size_t offset = commands->size;
    if (!rp_command_append(work->document, commands, &command, value, NULL)) {
        work->failed = true;
        return;
    }
    rp_command *emitted = rp_command_at(commands, offset);
    const rp_shape *shape = rp_command_shape(work->document->game, emitted);
    relocate(work, NULL, (char *)&emitted->actor);
    if (shape)
        rp_shape_visit(shape, rp_command_value(emitted), RP_HOLDS_ACTOR, relocate, work);
}

static void emit_word(compiler *work, rp_operation operation, rp_actor actor, const void *word) {
    emit(work, (rp_command){.operation = (uint8_t)operation, .actor = actor, .value_bytes = 8},
         word);
}

static void emit_value(compiler *work, rp_operation operation, rp_actor actor,
                       const rp_component_info *info, const void *value) {
    emit(work,
         (rp_command){.operation = (uint8_t)operation,
                      .id = (uint16_t)info->id,
                      .actor = actor,
                      .value_bytes = value ? info->size : 0},
         value);
}

static bool any_in(const rp_id_list *list, const uint64_t *set) {
    for (uint32_t i = 0; i < list->count; i++)
        if (rp_bits_have(set, list->ids[i]))
            return true;
    return false;
}

// Adds or removes the components in `pending`, each after those that it would be refused without.
static void emit_membership(compiler *work, rp_actor actor, uint64_t *pending, bool adds) {
    const rp_world *document = work->document;
    for (bool progress = true; progress;) {
        progress = false;
        for (uint32_t word = 0; word < document->game->set_words; word++) {
            RP_EACH_BIT (bit, pending[word]) {
                const rp_component_info *info = &document->game->components[word * 64 + bit];
                if (any_in(adds ? &info->required : &info->dependents, pending))
                    continue;
                emit_value(work, adds ? RP_PUT : RP_REMOVE, actor, info,
                           adds ? rp_store_value(&document->store, info->id, actor.index) : NULL);
                pending[word] &= ~rp_bit(bit);
                progress = true;
            }
        }
    }
}

static void emit_components(compiler *work, rp_actor actor) {
    const rp_world *document = work->document;
    const rp_game *game = document->game;
    const rp_actor_info *type = rp_type_in(document, actor.index);
    uint64_t added[RP_MAX_COMPONENTS / 64] = {0}, omitted[RP_MAX_COMPONENTS / 64] = {0};
    uint16_t ids[RP_MAX_COMPONENTS];
    uint32_t count = rp_tile_components(document, actor.index >> 6, game->attached_set, ids);
    for (uint32_t i = 0; i < type->part_count; i++) {
        const rp_actor_part *part = &type->parts[i];
        const rp_component_info *info = &game->components[part->id];
        const char *value = rp_store_value(&document->store, part->id, actor.index);
        if (!rp_store_has(&document->store, part->id, actor.index))
            rp_bits_add(omitted, part->id);
        else if (!rp_shape_equal(&info->shape, value, part->defaults))
            emit_value(work, RP_PUT, actor, info, value);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!rp_bits_have(type->listed, ids[i]) &&
            rp_store_has(&document->store, ids[i], actor.index)) {
            rp_extra extra = {work->members[actor.index], ids[i]};
            rp_bits_add(added, ids[i]);
            work->failed |= !rp_buffer_append(rp_memory_of(document), &work->made->extras, &extra,
                                              sizeof extra);
        }
    emit_membership(work, actor, omitted, false);
    emit_membership(work, actor, added, true);
    for (uint32_t i = 0; i < count; i++)
        if (rp_has_flag(document, ids[i], RP_OFF, actor.index))
            emit(work, (rp_command){.operation = RP_SWITCH, .id = ids[i], .actor = actor}, NULL);
}

static void emit_actor(compiler *work, rp_actor actor) {
    rp_world *document = work->document;
    const rp_component_info *transform = &document->game->components[document->game->transform_id];
    const char *pose = (const char *)rp_transform_in(document, actor.index),
               *usual = rp_type_in(document, actor.index)->transform, *tag;
    rp_string text = {.hash = rp_engine_number(document, RP_NAMES, actor.index)};
    rp_actor pawn = rp_pawn_of(document, actor);
    emit_components(work, actor);
    if (!rp_shape_equal(&transform->shape, pose, usual ? usual : (const char *)rp_blank_transforms))
        emit_value(work, RP_PUT, actor, transform, pose);
    if (text.hash)
        emit_word(work, RP_SET_NAME, actor, &text);
    for (size_t i = 0; (tag = rp_tag_at(document, actor, i)); i++) {
        work->failed |= rp_world_intern(document, tag, &text) != RP_OK;
        emit_word(work, RP_TAG, actor, &text);
    }
    rp_command command = {.operation = RP_SET_LAYER, .actor = actor};
    if ((command.argument = rp_layer(document, actor)))
        emit(work, command, NULL);
    if (!rp_active(document, actor))
        emit(work, (rp_command){.operation = RP_SET_ACTIVE, .actor = actor}, NULL);
    if (!rp_actor_is_null(pawn))
        emit_word(work, RP_POSSESS, actor, &pawn);
}

// From the root down, so that no actor has descendants to update when it is attached.
static void emit_tree(compiler *work, rp_actor root) {
    const rp_world *document = work->document;
    if (!rp_actor_is_null(rp_parent(document, root)))
        return;
    if (!work->made->root_count++)
        work->made->root = work->members[root.index];
    for (uint32_t slot = root.index;
         (slot = rp_next_in_tree(document, root.index, slot, true)) != RP_NO_SLOT;) {
        rp_actor child = rp_actor_in(document, slot), parent = rp_parent(document, child);
        emit_word(work, RP_SET_PARENT, child, &parent);
    }
}

// An id that a spawn could have was not authored, and a queued spawn may hold it already.
static void emit_id(compiler *work, rp_actor actor) {
    rp_string id = {.hash = rp_engine_number(work->document, RP_SCENE_IDS, actor.index)};
    if (id.hash && strncmp(rp_string_text(work->document, id), "e_cs", 4) != 0)
        emit_word(work, RP_SET_ID, actor, &id);
}

static void enlist(compiler *work, rp_actor actor) {
    uint16_t type = (uint16_t)rp_type_in(work->document, actor.index)->id;
    work->members[actor.index] = work->made->member_count++;
    work->failed |=
        !rp_buffer_append(rp_memory_of(work->document), &work->made->types, &type, sizeof type);
}

static void for_each_actor(compiler *work, void (*visit)(compiler *work, rp_actor actor)) {
    for (rp_actor actor = rp_find_next(work->document, RP_NULL_ACTOR);
         !work->failed && !rp_actor_is_null(actor); actor = rp_find_next(work->document, actor))
        visit(work, actor);
}

static bool compile(rp_world *document, rp_template *made) {
    const rp_game *game = document->game;
    compiler work = {document, made,
                     rp_world_keep(document, (document->state.tile_count * (size_t)64 + 1) *
                                                 sizeof *work.members),
                     false};
    work.failed = !work.members;
    for_each_actor(&work, enlist);
    for_each_actor(&work, emit_actor);
    for_each_actor(&work, emit_tree);
    made->prefab_bytes = made->commands.size;
    for_each_actor(&work, emit_id);
    for (uint32_t id = 0; !work.failed && id < game->component_count; id++)
        if (rp_bits_have(document->written_resources, id))
            emit_value(&work, RP_PUT_RESOURCE, rp_find_next(document, RP_NULL_ACTOR),
                       &game->components[id], rp_store_value(&document->store, id, 0));
    made->texts = document->strings;
    document->strings = (rp_strings){0};
    return !work.failed;
}

static void release(rp_world *world, rp_template *made) {
    const rp_allocator *memory = rp_memory_of(world);
    rp_buffer_release(memory, &made->types);
    rp_buffer_release(memory, &made->commands);
    rp_buffer_release(memory, &made->extras);
    rp_buffer_release(memory, &made->relocations);
    rp_strings_release(memory, &made->texts);
    rp_release(memory, made, sizeof *made);
}

// A rollback may bring a replaced definition back, so its template stays while its bytes do.
static void forget_unused(rp_world *world) {
    if (world->templates.string_generation == world->string_generation)
        return;
    world->templates.string_generation = world->string_generation;
    rp_map_clear(&world->templates.by_body);
    for (rp_template **link = &world->templates.first, *each; (each = *link);) {
        if (rp_strings_find(&world->strings, each->body.hash)) {
            rp_map_insert(rp_memory_of(world), &world->templates.by_body, each->body.hash)
                ->pointer = each;
            link = &each->next;
        } else {
            *link = each->next;
            release(world, each);
        }
    }
}

static rp_template *make(rp_world *world, rp_string name, rp_string body, rp_status *status) {
    const rp_allocator *memory = rp_memory_of(world);
    rp_world *document = rp_read_definition(world, name, status);
    if (!document)
        return NULL;
    forget_unused(world);
    rp_template *made = rp_allocate(memory, sizeof *made);
    bool whole =
        made && compile(document, made) && rp_map_reserve(memory, &world->templates.by_body, 1);
    rp_world_destroy(document);
    if (!whole) {
        if (made)
            release(world, made);
        *status = rp_out_of_memory(world);
        return NULL;
    }
    made->body = body;
    made->string_generation = world->string_generation - 1;
    made->next = world->templates.first;
    world->templates.first = made;
    rp_map_insert(memory, &world->templates.by_body, body.hash)->pointer = made;
    return made;
}

const rp_template *rp_template_for(rp_world *world, rp_string name, rp_status *status) {
    rp_string body = rp_named_find(world, RP_DEFINITIONS, name), text;
    const rp_map_entry *entry =
        body.hash ? rp_map_find(&world->templates.by_body, body.hash) : NULL;
    rp_template *found = entry ? (rp_template *)entry->pointer : make(world, name, body, status);
    if (!found || found->string_generation == world->string_generation)
        return found;
    for (size_t i = 0; i < found->texts.texts.capacity; i++) {
        const rp_map_entry *held = &found->texts.texts.entries[i];
        const rp_text *bytes = held->pointer;
        if (held->key && (*status = rp_intern_bytes(world, bytes->bytes, bytes->length, &text)))
            return NULL;
    }
    found->string_generation = world->string_generation;
    return found;
}

void rp_templates_destroy(rp_world *world) {
    for (rp_template *each = world->templates.first, *next; each; each = next) {
        next = each->next;
        release(world, each);
    }
    rp_map_release(rp_memory_of(world), &world->templates.by_body);
    rp_buffer_release(rp_memory_of(world), &world->templates.members);
    rp_buffer_release(rp_memory_of(world), &world->templates.undrained);
}
