// Limits are checked on counts that each file works out once, so a refusal takes time in proportion
// to the text and not to what it would expand to.
#include "content/scene/prefab_files.h"

#include "content/asset/library.h"
#include "content/scene/ids.h"
#include "content/scene/prefab_path.h"
#include "world/world.h"

#include <reprise/world.h>

#include <string.h>

typedef struct rp_prefab_file {
    rp_scene_plan plan;
    struct rp_prefab_file *next, *next_in_bucket;
    bool checking;
    size_t size_bytes;
    char name[];
} rp_prefab_file;

const char *rp_prefab_root(const rp_world *world, const rp_scene_options *options) {
    if (options && options->root)
        return options->root;
    return world->options.assets ? world->options.assets->root : NULL;
}

static void refuse(rp_scene_plan *plan, const rp_json *path, const char *what, unsigned limit,
                   const char *unit) {
    if (!plan->refused)
        rp_value_complain(&plan->reader, path->offset, "with the prefab %s, %s %u %s",
                          rp_json_describe(path).text, what, limit, unit);
    plan->refused = true;
}

static void complain_of_cycle(rp_scene_plan *plan, const rp_json *path,
                              const rp_scene_plan *repeated) {
    const rp_prefab_files *files = plan->files;
    const rp_allocator *allocator = plan->document.allocator;
    rp_buffer chain = {0};
    bool printed = rp_buffer_print(allocator, &chain, "%s", files->scene->document.name);
    for (uint32_t i = 0; i < files->depth && printed; i++)
        printed = rp_buffer_print(allocator, &chain, " -> %s", files->chain[i]->document.name);
    if (printed)
        rp_json_complain(&plan->document, path->offset, "the prefab %s contains itself: %s -> %s",
                         rp_json_describe(path).text, chain.bytes, repeated->document.name);
    else
        plan->document.status = RP_OUT_OF_MEMORY;
    rp_buffer_release(allocator, &chain);
}

static void find_root(rp_scene_plan *plan) {
    const rp_scene_view *root = NULL;
    bool usable = !plan->refused;
    for (size_t i = 0; i < plan->entry_count; i++) {
        const rp_scene_view *entry = &plan->entries[i];
        const rp_json *parent = rp_json_get(entry->json, "parent");
        if (parent && parent->kind != RP_JSON_NULL)
            continue;
        if (!root) {
            root = entry;
            continue;
        }
        usable = false;
        rp_value_complain(rp_scene_reader_for(plan, entry), entry->json->offset,
                          "a prefab has one root, and the actor on line %u is a root too; give "
                          "one of them a \"parent\"",
                          (unsigned)rp_json_locate(&plan->document, root->json->offset).line);
    }
    if (!root && plan->document.status == RP_OK)
        rp_json_complain(&plan->document, plan->document.root->offset,
                         "a prefab has one root, and this file has no \"actors\"");
    if (plan->resources && plan->resources->size)
        rp_json_complain(&plan->document, plan->resources->key_offset,
                         "a prefab cannot give resources; move them to the scene");
    plan->root = usable ? root : NULL;
}

static rp_prefab_file **bucket_of(rp_prefab_files *files, const char *name) {
    size_t count = sizeof files->buckets / sizeof(rp_prefab_file *);
    return &files->buckets[rp_scene_hash_id(name, strlen(name)) % count];
}

static rp_prefab_file *read_file(rp_scene_plan *user, const rp_prefab_path *found) {
    rp_prefab_files *files = user->files;
    size_t name_bytes = strlen(found->name) + 1, size_bytes = sizeof(rp_prefab_file) + name_bytes;
    rp_prefab_file *file = rp_allocate(user->document.allocator, size_bytes);
    if (!file) {
        user->document.status = RP_OUT_OF_MEMORY;
        return NULL;
    }
    file->size_bytes = size_bytes;
    memcpy(file->name, found->name, name_bytes);
    rp_prefab_file **bucket = bucket_of(files, file->name);
    file->next_in_bucket = *bucket;
    *bucket = file;
    *(files->last ? &files->last->next : &files->first) = file;
    files->last = file;
    file->plan.world = user->world;
    file->plan.files = files;
    rp_json_load(&file->plan.document, user->document.allocator, found->real, file->name);
    return file;
}

// Null after a complaint. Not inlined, which keeps the paths off the stack while prefabs nest.
__attribute__((noinline)) static rp_prefab_file *open_file(rp_scene_plan *user,
                                                           const rp_json *path) {
    rp_prefab_files *files = user->files;
    rp_prefab_path found;
    const char *flaw = rp_prefab_path_tidy(&found, path->text);
    for (rp_prefab_file *file = flaw ? NULL : *bucket_of(files, found.name); file;
         file = file->next_in_bucket)
        if (strcmp(file->name, found.name) == 0)
            return file;
    if (!flaw)
        flaw = rp_prefab_path_find(&found, files->root);
    if (flaw)
        rp_value_complain(&user->reader, path->offset, "the prefab %s %s",
                          rp_json_describe(path).text, flaw);
    else if (files->scene_path && rp_prefab_path_is(&found, files->scene_path))
        complain_of_cycle(user, path, files->scene);
    else if (files->depth == RP_PREFAB_MAX_DEPTH)
        refuse(user, path, "prefabs nest more than", RP_PREFAB_MAX_DEPTH, "deep");
    else
        return read_file(user, &found);
    return NULL;
}

static void check_file(rp_prefab_files *files, rp_prefab_file *file) {
    file->checking = true;
    files->chain[files->depth++] = &file->plan;
    rp_scene_plan_make(&file->plan);
    find_root(&file->plan);
    files->depth--;
    file->checking = false;
}

void rp_prefab_attach(rp_scene_view *entry, const rp_json *path) {
    rp_scene_plan *plan = entry->plan;
    rp_prefab_file *file = open_file(plan, path);
    if (!file)
        return;
    rp_scene_plan *prefab = &file->plan;
    if (file->checking)
        complain_of_cycle(plan, path, prefab);
    else if (prefab->document.root && !prefab->game)
        check_file(plan->files, file);
    if (!prefab->root)
        return;
    uint64_t own_id_bytes = (uint64_t)prefab->actor_count * (entry->id ? entry->id->size : 0);
    if (plan->files->depth + 1 + prefab->height > RP_PREFAB_MAX_DEPTH) {
        refuse(plan, path, "prefabs nest more than", RP_PREFAB_MAX_DEPTH, "deep");
    } else if (plan->copied_count + prefab->actor_count > RP_PREFAB_MAX_ACTORS) {
        refuse(plan, path, "this file would expand to more than", RP_PREFAB_MAX_ACTORS, "actors");
    } else if (plan->id_bytes + prefab->id_bytes + own_id_bytes > RP_PREFAB_MAX_ID_BYTES) {
        refuse(plan, path, "this file's ids would take more than", RP_PREFAB_MAX_ID_BYTES >> 20,
               "MB");
    } else {
        entry->prefab = prefab;
        entry->index += prefab->root->index;
        entry->under = rp_scene_view_at(prefab, prefab->root->index);
        plan->copied_count += prefab->actor_count;
        plan->id_bytes += prefab->id_bytes;
        if (plan->height <= prefab->height)
            plan->height = prefab->height + 1;
    }
}

static rp_status status_of(const rp_scene_plan *plan) {
    return plan->refused && plan->document.status == RP_BAD_INPUT ? RP_OVER_LIMIT
                                                                  : plan->document.status;
}

rp_status rp_prefab_files_status(const rp_prefab_files *files) {
    rp_status status = status_of(files->scene);
    for (const rp_prefab_file *file = files->first; file; file = file->next)
        if (status == RP_OK || file->plan.document.status == RP_OUT_OF_MEMORY)
            status = status_of(&file->plan);
    return status;
}

bool rp_prefab_files_include(const rp_prefab_files *files, const char *path) {
    rp_prefab_path found;
    for (const rp_prefab_file *file = files->first; file; file = file->next)
        if (!rp_prefab_path_tidy(&found, file->name) && !rp_prefab_path_find(&found, files->root) &&
            rp_prefab_path_is(&found, path))
            return true;
    return false;
}

static bool add_report(rp_buffer *text, rp_json_document *document) {
    return document->status == RP_OK ||
           rp_buffer_print(document->allocator, text, "%s%s", text->size ? "\n" : "",
                           rp_json_report(document));
}

rp_status rp_prefab_files_report(rp_prefab_files *files) {
    rp_scene_plan *scene = files->scene;
    rp_buffer text = {0};
    bool printed = add_report(&text, &scene->document);
    for (rp_prefab_file *file = files->first; file && printed; file = file->next)
        printed = add_report(&text, &file->plan.document);
    rp_status status =
        printed ? rp_world_fail(scene->world, rp_prefab_files_status(files), "%s", text.bytes)
                : rp_world_fail(scene->world, RP_OUT_OF_MEMORY, "%s: out of memory",
                                scene->document.name);
    rp_buffer_release(scene->document.allocator, &text);
    return status;
}

void rp_prefab_files_release(rp_prefab_files *files) {
    for (rp_prefab_file *file = files->first, *next; file; file = next) {
        next = file->next;
        rp_scene_plan_release(&file->plan);
        rp_release(files->scene->document.allocator, file, file->size_bytes);
    }
}
