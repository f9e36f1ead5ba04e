// The request query: the actors that match, in slot order, a page at a time if need be.
#include "lab/drive/drive.h"

#include <reprise/query.h>

#include "world/world.h"

// With a term for inactive actors, `with` and `without` together fit in one query.
enum { MAX_TERMS = RP_MAX_SYSTEM_TERMS - 1 };

typedef struct selection {
    const rp_component *items[RP_MAX_COMPONENTS];
    size_t count;
} selection;

// A name that is repeated counts once.
static void select_components(rp_request *request, const char *member, selection *chosen) {
    chosen->count = 0;
    for (const rp_json *name = rp_json_first(rp_request_member(request, member));
         name && rp_json_listening(&request->document); name = rp_json_next(name)) {
        const rp_component *component = rp_request_declared(request, name, RP_STORAGE_ATTACHABLE);
        size_t place = 0;
        while (place < chosen->count && chosen->items[place] != component)
            place++;
        if (component && place == chosen->count)
            chosen->items[chosen->count++] = component;
    }
}

static void make_terms(rp_request *request, selection *scratch, rp_term *terms) {
    size_t count = 0;
    for (int with = 1; with >= 0; with--) {
        select_components(request, with ? "with" : "without", scratch);
        if (count + scratch->count > MAX_TERMS) {
            rp_request_refuse(request, RP_CODE_BAD_REQUEST, NULL,
                              "\"with\" and \"without\" can name at most %d components", MAX_TERMS);
            return;
        }
        for (size_t i = 0; i < scratch->count; i++)
            terms[count++] =
                (rp_term){scratch->items[i], with ? RP_ACCESS_WITH : RP_ACCESS_WITHOUT};
    }
    if (rp_request_flag(request, "include_inactive"))
        terms[count] = (rp_term){NULL, RP_ACCESS_INCLUDE_INACTIVE};
}

static const rp_actor_type *find_actor_type(rp_request *request, const rp_json *name) {
    const rp_game *game = rp_world_game(request->world);
    const rp_actor_type *type = name ? rp_game_find_actor_type(game, name->text) : NULL;
    if (type || !name)
        return type;
    rp_nearest nearest = {.wanted = name->text};
    for (uint32_t id = 0; (type = rp_game_actor_type(game, id)); id++)
        rp_nearest_offer(&nearest, type->name);
    rp_request_refuse(request, RP_CODE_NOT_FOUND, name, "there is no actor type %s%s",
                      rp_json_describe(name).text, rp_nearest_hint(&nearest));
    return NULL;
}

static void run_query(rp_request *request) {
    rp_world *world = request->world;
    rp_term terms[RP_MAX_SYSTEM_TERMS + 1] = {{0}};
    selection read;
    make_terms(request, &read, terms);
    select_components(request, "read", &read);
    const rp_actor_type *type = find_actor_type(request, rp_request_member(request, "type"));
    const char *tag = rp_request_text(request, "tag");
    rp_query query;
    if (rp_request_refused(request) ||
        !rp_request_check(request, rp_query_begin(world, terms, &query)))
        return;
    int64_t offset = rp_request_number(request, "offset", 0), count = 0;
    int64_t limit = rp_request_number(request, "limit", INT64_MAX);
    if (request->drive->inspects && limit > RP_MAX_ROWS)
        limit = RP_MAX_ROWS;
    rp_json_add_open(request->answer, "actors", '[');
    while (rp_query_next(&query)) {
        if ((type && rp_type_of(world, query.actor) != type) ||
            (tag && !rp_has_tag(world, query.actor, tag)))
            continue;
        if (count >= offset && count - offset < limit)
            rp_answer_actor(request, query.actor, read.items, read.count);
        count++;
    }
    rp_json_close(request->answer, ']');
    rp_answer_number(request->answer, "count", (uint64_t)count);
}

static const rp_member members[] = {{"with", .kind = RP_MEMBER_NAMES},
                                    {"without", .kind = RP_MEMBER_NAMES},
                                    {"type", .kind = RP_MEMBER_TEXT},
                                    {"tag", .kind = RP_MEMBER_TEXT},
                                    {"include_inactive", .kind = RP_MEMBER_FLAG},
                                    {"read", .kind = RP_MEMBER_NAMES},
                                    {"offset", .kind = RP_MEMBER_NUMBER},
                                    {"limit", .kind = RP_MEMBER_NUMBER},
                                    {0}};

const rp_request_type rp_query_request = {"query", run_query, members};
