// Reads the input map. All but the fields' paths is checked here, since those need the game.
#include "project/input_map.h"

#include "base/message.h"
#include "project/files.h"
#include "view/controls.h"

#include <string.h>

static void complain_of_control(rp_json_document *document, const rp_json *value,
                                const char *name) {
    rp_nearest nearest = {.wanted = name};
    for (int control = 0; control < RP_CONTROL_COUNT; control++)
        if (rp_control_name(control))
            rp_nearest_offer(&nearest, rp_control_name(control));
    rp_json_complain(document, value->offset, "unknown control %s%s", rp_json_quote(name).text,
                     rp_nearest_hint(&nearest));
}

static void read_term(rp_input_binding *binding, rp_json_document *document, const rp_json *value) {
    if (value->kind != RP_JSON_STRING || strlen(value->text) != value->size) {
        rp_json_complain(document, value->offset,
                         "%s must have a control's name in quotes, or a list of those, not %s",
                         rp_json_quote(binding->path).text, rp_json_describe(value).text);
        return;
    }
    bool negative = value->text[0] == '-';
    int control = rp_control_find(value->text + negative);
    if (control < 0)
        complain_of_control(document, value, value->text + negative);
    else
        binding->terms[binding->term_count++] = (rp_input_term){control, negative};
}

static void read_binding(rp_input_map *map, rp_arena *arena, rp_json_document *document,
                         const rp_json *member) {
    bool list = member->kind == RP_JSON_ARRAY;
    rp_json_place place = rp_json_locate(document, member->key_offset);
    map->bindings = rp_make_room(arena, map->bindings, map->count, sizeof *map->bindings);
    rp_input_binding *binding = &map->bindings[map->count++];
    *binding = (rp_input_binding){
        .player = map->players,
        .path = rp_format(arena, "%s", member->key),
        .place = rp_format(arena, "%s:%u:%u", document->name, (unsigned)place.line,
                           (unsigned)place.column),
        .terms = rp_take(arena, (1 + (list ? member->size : 0)) * sizeof *binding->terms)};
    if (!list)
        read_term(binding, document, member);
    for (const rp_json *term = list ? rp_json_first(member) : NULL; term; term = rp_json_next(term))
        read_term(binding, document, term);
}

void rp_input_map_read(rp_input_map *map, rp_arena *arena, rp_json_document *document,
                       const rp_json *value) {
    if (value->kind != RP_JSON_ARRAY || value->size > RP_MAX_PADS) {
        rp_json_complain(document, value->offset,
                         "\"input\" must be a list with an object for each of up to %d local "
                         "players, as in [{\"fire\": \"space\"}]",
                         RP_MAX_PADS);
        return;
    }
    for (const rp_json *player = rp_json_first(value); player; player = rp_json_next(player)) {
        if (player->kind != RP_JSON_OBJECT) {
            rp_json_complain(document, player->offset,
                             "a player's input must be an object from fields to controls, not %s",
                             rp_json_describe(player).text);
            continue;
        }
        for (const rp_json *member = rp_json_first(player); member; member = rp_json_next(member))
            if (member->kind != RP_JSON_NULL)
                read_binding(map, arena, document, member);
        map->players++;
    }
}

bool rp_input_can_bind(const rp_type *type) {
    rp_kind kind = type->kind;
    return kind == RP_KIND_BOOL || kind == RP_KIND_SIGNED || kind == RP_KIND_UNSIGNED ||
           kind == RP_KIND_FLOAT || kind == RP_KIND_DOUBLE || kind == RP_KIND_FIXED;
}
