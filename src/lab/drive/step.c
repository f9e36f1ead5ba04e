// The requests that play the game: input, command, step and status.
#include "lab/drive/drive.h"

#include <reprise/bot.h>
#include <reprise/command.h>
#include <reprise/cue.h>
#include <reprise/snapshot.h>
#include <reprise/spec.h>

#include "world/calls.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_TICKS = 1000000 };

typedef rp_status admission(rp_world *world, uint32_t player, const rp_component *type,
                            const void *value, size_t size_bytes);

static void admit(rp_request *request, const rp_component *type, const rp_json *json,
                  admission *give) {
    if (json && !rp_request_read(request, json, type, NULL, NULL))
        return;
    size_t size = type->type->size;
    void *value = rp_allocate(request->drive->allocator, size + 1);
    if (!value) {
        rp_request_check(request, RP_OUT_OF_MEMORY);
        return;
    }
    if (size)
        memcpy(value, rp_game_defaults(rp_world_game(request->world), NULL, type), size);
    uint32_t player = (uint32_t)rp_request_number(request, "player", 0);
    if (!json || rp_request_read(request, json, type, NULL, value))
        rp_request_check(request, give(request->world, player, type, value, size));
    rp_release(request->drive->allocator, value, size + 1);
}

static void run_input(rp_request *request) {
    const rp_component *type = rp_game_input(rp_world_game(request->world));
    if (type)
        admit(request, type, rp_json_get(request->document.root, "value"), rp_input_give);
    else
        rp_request_refuse(request, RP_CODE_NOT_FOUND, NULL, "the game declares no input");
}

static void run_command(rp_request *request) {
    const rp_component *type =
        rp_request_declared(request, rp_request_member(request, "command"), RP_STORAGE_COMMAND);
    if (type)
        admit(request, type, rp_request_member(request, "arguments"), rp_command_issue);
}

static void hear_cue(void *context, rp_world *world, const rp_cue *cue) {
    rp_json_writer *json = ((rp_drive *)context)->cues;
    if (!json || cue->cancelled)
        return;
    rp_json_open(json, '{', true);
    rp_answer_number(json, "tick", cue->tick);
    rp_json_add_string(json, "cue", cue->type->name);
    rp_answer_number(json, "key", cue->key);
    rp_json_put_key(json, "value");
    rp_answer_value(json, world, cue->type->type, cue->value);
    rp_json_close(json, '}');
}

rp_status rp_drive_listen(rp_drive *drive, rp_world *world) {
    return rp_world_listen(world, &(rp_cue_listener){hear_cue, drive, 1});
}

void rp_drive_stop_listening(rp_drive *drive, rp_world *world) {
    rp_world_stop_listening(world, &(rp_cue_listener){hear_cue, drive, 1});
}

static bool has_fault(const rp_request *request) {
    return request->world->state.stopped ||
           rp_world_get_stats(request->world).faults != request->earlier_faults;
}

bool rp_drive_has_finished(rp_world *world) {
    bool (*finished)(rp_world *) = rp_game_rules(rp_world_game(world))->finished;
    return finished && !world->state.stopped && finished(world);
}

const char *rp_drive_fault(rp_world *world) {
    rp_report_stop(world);
    return *world->fault_report ? world->fault_report : rp_world_error(world);
}

static void write_status(rp_request *request, bool finished) {
    rp_world *world = request->world;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, rp_world_hash(world));
    rp_answer_number(request->answer, "tick", rp_world_tick(world)->number);
    rp_json_add_string(request->answer, "hash", hash);
    rp_answer_flag(request->answer, "finished", finished);
    rp_json_add_string(request->answer, "fault", has_fault(request) ? rp_drive_fault(world) : NULL);
}

void rp_answer_status(rp_request *request) {
    write_status(request, rp_drive_has_finished(request->world));
}

static void write_results(rp_json_writer *json, const rp_world *world) {
    const rp_command_result *result;
    for (size_t i = 0; (result = rp_world_result(world, i)); i++) {
        rp_json_open(json, '{', true);
        rp_answer_number(json, "tick", rp_world_tick(world)->number);
        rp_json_add_string(json, "command", result->command->name);
        rp_answer_number(json, "player", result->player);
        rp_answer_flag(json, "ok", result->status == RP_OK);
        rp_json_add_string(json, "reason", result->status ? result->reason : NULL);
        rp_json_close(json, '}');
    }
}

// An invariant that raises a fault has not been shown to hold, and so counts as broken.
static void write_broken(rp_request *request, const rp_witness *witness, rp_status verdict) {
    rp_json_writer *json = request->answer;
    if (!verdict) {
        rp_json_add_string(json, "broken", NULL);
        return;
    }
    rp_json_add_open(json, "broken", '{');
    rp_json_add_string(json, "invariant", witness->spec->name);
    rp_json_add_open(json, "actors", '[');
    for (uint32_t i = 0; i < witness->actor_count && i < RP_MAX_WITNESS_ACTORS; i++)
        rp_answer_value(json, request->world, RP_TYPE(rp_actor), &witness->actors[i]);
    rp_json_close(json, ']');
    rp_json_add_string(json, "text",
                       verdict == RP_FAULT ? request->world->spec_fault : witness->text);
    rp_json_close(json, '}');
}

// Results and cues come tick by tick, and so are written apart from the answer.
typedef struct passage {
    rp_json_writer results, cues;
    rp_witness witness;
    rp_status verdict;
    bool finished;
} passage;

typedef rp_status bot_turn(rp_world *world);

// Null for none, and with a refusal. The names are those of the tool's --bot.
static bot_turn *choose_bot(rp_request *request) {
    const rp_json *name = rp_request_member(request, "bot");
    if (!name || strcmp(name->text, "none") == 0)
        return NULL;
    if (strcmp(name->text, "random") == 0)
        return rp_world_run_random_bots;
    if (strcmp(name->text, "game") != 0)
        rp_request_refuse(request, RP_CODE_BAD_REQUEST, name,
                          "\"bot\" must be \"game\", \"random\" or \"none\", not %s",
                          rp_json_describe(name).text);
    else if (!request->world->game->rules.bot)
        rp_request_refuse(request, RP_CODE_NOT_FOUND, name, "the game has no bot; try \"random\"");
    return rp_request_refused(request) ? NULL : rp_world_run_bots;
}

// Returns whether another tick may follow.
static bool run_tick(rp_request *request, passage *so_far, bot_turn *bot) {
    rp_world *world = request->world;
    uint64_t steps = world->step_count;
    rp_status status = bot ? bot(world) : RP_OK;
    if (!status)
        status = rp_world_step(world);
    if (steps != world->step_count)
        write_results(&so_far->results, world);
    if (status == RP_FAULT || !rp_request_check(request, status))
        return false;
    so_far->verdict = rp_world_check_invariants(world, &so_far->witness);
    so_far->finished = rp_drive_has_finished(world);
    return !so_far->verdict && !so_far->finished && !has_fault(request) &&
           !so_far->results.status && !so_far->cues.status;
}

static void move_list(rp_request *request, const char *key, rp_json_writer *list) {
    rp_json_close(list, ']');
    if (rp_request_check(request, rp_json_finish(list))) {
        list->text.bytes[list->text.size - 1] = '\0';
        rp_json_add_literal(request->answer, key, list->text.bytes);
    }
    rp_buffer_release(list->allocator, &list->text);
}

static void run_step(rp_request *request) {
    rp_drive *drive = request->drive;
    if (request->world->state.stopped) {
        rp_request_refuse(request, RP_CODE_FAULTED, NULL,
                          "the world has stopped; restore a snapshot to go on: %s",
                          rp_drive_fault(request->world));
        return;
    }
    bot_turn *bot = choose_bot(request);
    // A tick that runs again after a restore then reports its cues again.
    if (rp_request_refused(request) ||
        !rp_request_check(request, rp_drive_listen(drive, request->world)))
        return;
    passage so_far = {.results.allocator = drive->allocator, .cues.allocator = drive->allocator};
    rp_json_open(&so_far.results, '[', true);
    rp_json_open(&so_far.cues, '[', true);
    drive->cues = &so_far.cues;
    for (int64_t left = rp_request_number(request, "ticks", 1); left; left--)
        if (!run_tick(request, &so_far, bot))
            break;
    drive->cues = NULL;
    write_status(request, so_far.finished);
    write_broken(request, &so_far.witness, so_far.verdict);
    move_list(request, "results", &so_far.results);
    move_list(request, "cues", &so_far.cues);
}

#define PLAYER                                                                                     \
    { "player", RP_MEMBER_NUMBER, .most = RP_MAX_PLAYERS - 1 }

const rp_request_type rp_input_request = {
    "input", run_input, (const rp_member[]){{"value", .required = true}, PLAYER, {0}}};

const rp_request_type rp_command_request = {
    "command", run_command,
    (const rp_member[]){
        {"command", RP_MEMBER_TEXT, .required = true}, {.name = "arguments"}, PLAYER, {0}}};

const rp_request_type rp_step_request = {
    "step", run_step,
    (const rp_member[]){{"ticks", RP_MEMBER_NUMBER, .least = 1, .most = MAX_TICKS},
                        {"bot", .kind = RP_MEMBER_TEXT},
                        {0}}};

const rp_request_type rp_status_request = {"status", rp_answer_status, NULL};
