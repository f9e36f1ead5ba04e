// Edits of a running game. They reach the world only as commands, so that a recording holds them,
// and are remembered as text, so that they outlast a reload and can be put into the scene.
#include "editor/state.h"

#include "editor/editable.h"
#include "lab/drive/fields.h"

typedef struct tweak {
    rp_buffer text; // As `tweaked` gives it. It begins with the address.
    size_t address_bytes;
    uint64_t tick; // The one that sets the field.
    bool waits;    // Those that do are the last.
} tweak;

static size_t count_tweaks(const rp_inspector *self) {
    return self->tweaks.size / sizeof(tweak);
}

static tweak *tweak_at(const rp_inspector *self, size_t index) {
    return (tweak *)(void *)self->tweaks.bytes + index;
}

static void drop(rp_inspector *self, size_t index) {
    rp_buffer_release(&rp_inspector_heap, &tweak_at(self, index)->text);
    self->tweaks.size -= sizeof(tweak);
    memmove(tweak_at(self, index), tweak_at(self, index + 1),
            self->tweaks.size - index * sizeof(tweak));
}

// It was made in a tick that the world has gone back from, and may come to again.
static bool lies_ahead(const rp_inspector *self, const tweak *made) {
    const rp_world *world = self->drive.world;
    return self->has_gone_back && !made->waits && world &&
           made->tick > rp_world_tick(world)->number;
}

void rp_tweaks_drop_all(rp_inspector *self) {
    while (count_tweaks(self))
        drop(self, count_tweaks(self) - 1);
}

void rp_tweaks_note_restore(rp_inspector *self) {
    while (count_tweaks(self) && tweak_at(self, count_tweaks(self) - 1)->waits)
        drop(self, count_tweaks(self) - 1);
    self->has_gone_back = true;
}

void rp_tweaks_note_tick(rp_inspector *self) {
    for (size_t i = count_tweaks(self); i--;) {
        tweak *each = tweak_at(self, i);
        if (each->waits)
            each->waits = false;
        else if (lies_ahead(self, each))
            drop(self, i);
        else
            break;
    }
    self->has_gone_back = false;
}

void rp_tweaks_write_pending(const rp_world *world, rp_json_writer *json, rp_actor actor,
                             const rp_component *component) {
    rp_waiting_tweak waiting;
    rp_json_add_open(json, "pending", '[');
    for (size_t cursor = 0; rp_next_tweak(world, &cursor, &waiting);)
        if (waiting.component == component && rp_actor_equal(waiting.actor, actor))
            rp_json_put_string(json, waiting.path);
    rp_json_close(json, ']');
}

static bool have_one_address(const tweak *first, const tweak *second) {
    return first->address_bytes == second->address_bytes &&
           !memcmp(first->text.bytes, second->text.bytes, first->address_bytes);
}

static bool describe(rp_request *request, const rp_address *address, const char *value,
                     tweak *described) {
    const rp_accessor *part = &address->part;
    bool on_actor = !rp_actor_is_null(address->actor);
    rp_json_writer json = {.allocator = &rp_inspector_heap};
    described->waits = true;
    described->tick = rp_world_tick(request->world)->number + 1;
    rp_json_open(&json, '{', true);
    if (on_actor)
        rp_json_add_string(&json, "actor", rp_id(request->world, address->actor));
    rp_json_add_string(&json, on_actor ? "component" : "resource", part->component->name);
    rp_json_add_string(&json, "field", part->path);
    described->address_bytes = json.text.size;
    rp_json_put_key(&json, "value");
    rp_write_editable(&json, request->world, part->type, value);
    rp_answer_number(&json, "tick", described->tick);
    rp_json_close(&json, '}');
    bool whole = !json.status && rp_buffer_append(&rp_inspector_heap, &json.text, "", 1);
    described->text = json.text;
    return whole;
}

static bool leaves_no_rotation(const rp_address *address, const char *value) {
    if (address->part.component->storage != RP_STORAGE_MANDATORY)
        return false;
    rp_transform pose;
    memcpy(&pose, address->whole, sizeof pose);
    memcpy((char *)&pose + address->part.offset, value, address->part.type->size);
    rp_quat q = pose.rotation;
    return q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0 &&
           !strncmp(address->part.path, "rotation", strlen("rotation"));
}

static bool confine(rp_request *request, const rp_address *address, char *value) {
    const rp_accessor *part = &address->part;
    rp_spot spot;
    rp_shape_locate(address->shape, address->whole, part->offset, part->type->size, &spot);
    rp_revision revision = {part->type, spot.is_empty ? NULL : address->whole + part->offset, value,
                            rp_json_get(request->document.root, "value")};
    rp_error reason;
    if (leaves_no_rotation(address, value))
        return rp_request_refuse(request, RP_CODE_BAD_VALUE, revision.given,
                                 "a rotation cannot be all zero");
    return rp_revision_confine(request->world, revision, &reason) ||
           rp_request_refuse(request, RP_CODE_NOT_ALLOWED, revision.given, "\"%s.%s\" %s",
                             part->component->name, part->path, reason.message);
}

static void issue(rp_request *request, const rp_address *address, char *value) {
    rp_inspector *self = request->context;
    const rp_accessor *part = &address->part;
    if (!confine(request, address, value))
        return;
    tweak fresh;
    rp_status status = RP_OUT_OF_MEMORY;
    if (describe(request, address, value, &fresh) &&
        rp_buffer_reserve(&rp_inspector_heap, &self->tweaks, sizeof fresh))
        status = rp_issue_judged_tweak(request->world, address->actor, part->component->name,
                                       part->path, part->type, value, part->type->size);
    if (!rp_request_check(request, status)) {
        rp_buffer_release(&rp_inspector_heap, &fresh.text);
        return;
    }
    size_t last = count_tweaks(self) - 1;
    if (count_tweaks(self) && tweak_at(self, last)->waits &&
        have_one_address(tweak_at(self, last), &fresh))
        drop(self, last);
    rp_buffer_append(&rp_inspector_heap, &self->tweaks, &fresh, sizeof fresh);
    self->has_waiting_tweaks = true;
    RP_EACH_CLIENT (client, self)
        client->selection.stale = true;
}

// A paused page shows the tweaks that wait as if they had been made, and builds on them.
static void foresee(const rp_world *world, const rp_address *address, char *whole) {
    rp_waiting_tweak waiting;
    rp_accessor part;
    rp_spot spot;
    for (size_t cursor = 0; rp_next_tweak(world, &cursor, &waiting);) {
        if (waiting.component != address->part.component ||
            !rp_actor_equal(waiting.actor, address->actor) ||
            rp_shape_bind(address->shape, "", waiting.path, &part, NULL) ||
            rp_shape_locate(address->shape, whole, part.offset, part.type->size, &spot))
            continue;
        rp_shape_fill(address->shape, whole, part.offset, part.type->size);
        memcpy(whole + part.offset, waiting.value, part.type->size);
    }
}

static void run_tweak(rp_request *request) {
    const rp_inspector *self = request->context;
    if (rp_request_is_playing(request) && !self->allows_tweaks)
        rp_request_refuse(request, RP_CODE_NOT_ALLOWED, NULL,
                          "a running game is read-only until tweaks are switched on");
    const char *field = rp_request_text(request, "field");
    if (!field || !*field)
        rp_request_refuse(request, RP_CODE_BAD_REQUEST, NULL, "\"tweak\" needs a \"field\"");
    rp_address address;
    if (rp_request_refused(request) || !rp_request_address(request, &address))
        return;
    char *whole = rp_allocate(&rp_inspector_heap, address.shape->size);
    if (!whole) {
        rp_request_check(request, RP_OUT_OF_MEMORY);
        return;
    }
    address.whole = memcpy(whole, address.whole, address.shape->size);
    foresee(request->world, &address, whole);
    rp_request_patch(request, &address, issue);
    rp_release(&rp_inspector_heap, whole, address.shape->size);
}

static void run_tweaks(rp_request *request) {
    ((rp_inspector *)request->context)->allows_tweaks = rp_request_flag(request, "on");
}

// Earlier tweaks of an address are kept, since they are the latest again after a seek.
static void run_tweaked(rp_request *request) {
    const rp_inspector *self = request->context;
    size_t count = count_tweaks(self);
    rp_json_add_open(request->answer, "tweaks", '[');
    for (size_t i = 0; i < count; i++) {
        size_t later = i + 1;
        while (later < count && (lies_ahead(self, tweak_at(self, later)) ||
                                 !have_one_address(tweak_at(self, i), tweak_at(self, later))))
            later++;
        if (later == count && !lies_ahead(self, tweak_at(self, i)))
            rp_json_put_literal(request->answer, tweak_at(self, i)->text.bytes);
    }
    rp_json_close(request->answer, ']');
}

const rp_request_type rp_tweaks_request = {
    "tweaks", run_tweaks, (const rp_member[]){{"on", RP_MEMBER_FLAG, .required = true}, {0}}};

const rp_request_type rp_tweak_request = {
    "tweak", run_tweak, (const rp_member[]){RP_ADDRESS_MEMBERS, {"value", .required = true}, {0}}};

const rp_request_type rp_tweaked_request = {"tweaked", run_tweaked, NULL};
