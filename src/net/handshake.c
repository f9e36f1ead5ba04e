// What two peers must have in common, and the words for what they do not.
#include "net/session.h"

#include "archive/values.h"
#include "base/message.h"
#include "content/compression.h"

#include <stdio.h>

#if defined(__x86_64__)
#define PLATFORM "x86-64"
#elif defined(__aarch64__)
#define PLATFORM "arm64"
#elif defined(__wasm__)
#define PLATFORM "wasm"
#else
#define PLATFORM "other"
#endif

// The catalogue has the types' shapes. What else decides a tick, code aside, is added here.
static bool hash_schema(rp_session *session) {
    const rp_game *game = session->world->game;
    rp_packer packer;
    session->scratch.size = 0;
    rp_packer_begin(&packer, session->world, &session->scratch);
    rp_write_bytes(&packer.out, session->schema.bytes, session->schema.size);
    for (uint32_t id = 0; id < game->component_count; id++)
        rp_pack(&packer, &game->components[id].shape, game->components[id].defaults);
    for (uint32_t id = 0; id < game->actor_type_count; id++) {
        const rp_actor_info *type = &game->actor_types[id];
        for (const rp_actor_part *part = type->parts; part < type->parts + type->part_count; part++)
            rp_pack(&packer, &game->components[part->id].shape, part->defaults);
    }
    for (int phase = 0; phase < RP_PHASE_COUNT; phase++) {
        rp_write_number(&packer.out, game->schedule[phase].count);
        for (uint32_t i = 0; i < game->schedule[phase].count; i++) {
            uint32_t id = game->schedule[phase].ids[i];
            rp_write_word(&packer.out, id == RP_NO_ID ? 0 : game->systems[id].name_hash);
        }
    }
    if (!rp_packer_end(&packer))
        return false;
    session->identity.schema = rp_checksum(session->scratch.bytes, session->scratch.size);
    return true;
}

rp_status rp_learn_identity(rp_session *session, const rp_session_options *options) {
    rp_identity *identity = &session->identity;
    identity->content = options->content;
    snprintf(identity->game_version, sizeof identity->game_version, "%s",
             options->game_version ? options->game_version : "");
    snprintf(identity->platform, sizeof identity->platform, "%s",
             options->platform ? options->platform : PLATFORM);
    rp_writer out = {rp_session_memory(session), &session->schema, false};
    rp_catalogue_write(&out, session->world->game);
    if (out.failed || !hash_schema(session))
        return RP_OUT_OF_MEMORY;
    rp_error flaw = {RP_OK, ""};
    rp_reader in = {session->schema.bytes, session->schema.bytes + session->schema.size, &flaw};
    rp_catalogue_read(&in, session->world->game, out.allocator, &session->catalogue);
    return flaw.status;
}

void rp_write_identity(rp_writer *out, const rp_identity *identity) {
    rp_write_word(out, identity->schema);
    rp_write_word(out, identity->content);
    rp_write_text(out, identity->game_version);
    rp_write_text(out, identity->platform);
}

// The tool offers physics to every game, so having the component says nothing. The subsystem comes
// with the first body, and stays.
static bool uses_physics(rp_world *world) {
    const rp_game *game = world->game;
    const rp_component *system = rp_game_find_component(game, "physics_system");
    const rp_component *body = rp_game_find_component(game, "physics");
    if (!system || !system->built_in || !body)
        return false;
    for (uint32_t id = 0; id < game->actor_type_count; id++)
        if (rp_bits_have(game->actor_types[id].listed, rp_game_component_info(game, body)->id))
            return true;
    return rp_subsystem_find(world, system) != NULL;
}

static bool is_same_label(const char *ours, const char *theirs) {
    return !strncmp(ours, theirs, RP_LABEL_BYTES + 1);
}

bool rp_judge_identity(rp_session *session, rp_reader *in, rp_error *verdict) {
    const rp_identity *ours = &session->identity;
    uint64_t schema = rp_read_word(in), content = rp_read_word(in);
    rp_reader labels = *in;
    bool same_version = is_same_label(ours->game_version, rp_read_text(&labels));
    bool same_platform = is_same_label(ours->platform, rp_read_text(&labels));
    rp_identity theirs;
    rp_read_label(in, theirs.game_version, sizeof theirs.game_version);
    rp_read_label(in, theirs.platform, sizeof theirs.platform);
    if (!same_version)
        return !rp_error_set(verdict, RP_INCOMPATIBLE,
                             "the game's version is \"%s\" on the host and \"%s\" on the guest",
                             ours->game_version, theirs.game_version);
    if (schema != ours->schema)
        return !rp_error_set(verdict, RP_INCOMPATIBLE,
                             "the schemas differ: the two games do not have the same types, "
                             "defaults and systems");
    if (content != ours->content)
        return !rp_error_set(verdict, RP_INCOMPATIBLE,
                             "the content differs: the two games do not have the same scripts, "
                             "scenes, prefabs and data");
    if (!same_platform && uses_physics(session->world))
        return !rp_error_set(verdict, RP_INCOMPATIBLE,
                             "the game uses physics, which gives other results on %s than on the "
                             "host's %s",
                             theirs.platform, ours->platform);
    return true;
}
