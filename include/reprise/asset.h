// Assets: the files of a project, from its folder or from zip packs. These need Reprise::content.
// An asset is for presentation. It loads in the background, so the simulation may ask for one but
// can never look at it. A data asset is for the simulation, and is part of the world's state.
// Paths are relative to the library's folder, and cannot leave it.
#ifndef REPRISE_ASSET_H
#define REPRISE_ASSET_H

#include <reprise/job.h>
#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// What has been loaded from one project. Any worlds on any threads may share it: give it to each
/// as `assets` in its rp_world_options. It is no part of their state.
typedef struct rp_asset_library rp_asset_library;

/// For rp_asset_library_create.
typedef struct rp_asset_library_options {
    /// The most that one asset may hold, once it is unpacked. Zero means 256 MiB.
    size_t max_asset_bytes;
    /// What an asset reads as while it loads, and if it is missing or broken. It is not copied.
    const void *placeholder;
    size_t placeholder_bytes;
    rp_allocator allocator; ///< Several threads may call it at once.
    /// Hears of each failure once, from one caller at a time. It must not use assets itself.
    rp_logger logger;
} rp_asset_library_options;

/// A library of the project in `folder`. `options` and `error` may be null. Null on failure.
RP_API rp_asset_library *rp_asset_library_create(const char *folder,
                                                 const rp_asset_library_options *options,
                                                 rp_error *error);

/// Frees the library. Destroy its worlds first. Null is ignored.
RP_API void rp_asset_library_destroy(rp_asset_library *library);

/// Begins to load again each held asset whose file or pack has changed, appeared or gone, and
/// returns how many that is. Those that turn out different get a higher version. Null is ignored.
RP_API size_t rp_asset_library_refresh(rp_asset_library *library);

/// What a library holds.
typedef struct rp_asset_library_stats {
    uint64_t assets;     ///< Held by some world.
    uint64_t packs;      ///< Open.
    uint64_t size_bytes; ///< Of the contents that are in memory.
} rp_asset_library_stats;

/// Counts what the library holds now.
RP_API rp_asset_library_stats rp_asset_library_get_stats(rp_asset_library *library);

/// Makes the world hold the asset, which begins to load unless another world has it. Holds are not
/// counted, so a tick that is run again does no harm. Does nothing in a world with no library.
RP_API void rp_asset_request(rp_world *world, const char *path);

/// Ends the world's hold, as its own end would. An asset that no world holds is freed.
RP_API void rp_asset_release(rp_world *world, const char *path);

/// Makes the world look for assets in the zip file at `path`, before the packs that it held earlier
/// and the folder. A refusal is logged, and the simulation gets RP_OK even then.
RP_API rp_status rp_pack_hold(rp_world *world, const char *path);

/// Ends that. The assets that the world has from the pack stay until they are released.
RP_API void rp_pack_release(rp_world *world, const char *path);

/// Makes `world` hold all that `other`, a world of the same library, holds. A fork holds nothing
/// until then.
RP_API rp_status rp_assets_inherit(rp_world *world, rp_world *other);

/// How far an asset has got.
typedef enum rp_asset_state {
    RP_ASSET_LOADING,
    RP_ASSET_READY,
    RP_ASSET_FAILED ///< It is missing or broken, or its path is refused.
} rp_asset_state;

/// What rp_asset_read gives.
typedef struct rp_asset_view {
    rp_asset_state state;
    /// The placeholder unless it is ready, and then followed by a zero byte. They last until the
    /// world next reads or releases this asset.
    const void *bytes;
    size_t size_bytes;
    uint64_t version; ///< Zero at first, and higher whenever the rest has changed.
} rp_asset_view;

/// Requests the asset, and gives what there is of it without waiting. It is for the host and its
/// listeners to cues: the simulation gets RP_NOT_ALLOWED, and a view that is all zero.
RP_API rp_status rp_asset_read(rp_world *world, const char *path, rp_asset_view *view);

/// Waits until nothing that the world holds is loading. Refused as rp_asset_read is.
RP_API rp_status rp_assets_wait(rp_world *world);

// ---- Data assets

/// Reads the JSON at `path` as a `T`, which RP_STRUCT declares, and keeps that in the world in
/// place of any earlier data of the path. What the file leaves out is zero, or its default text.
/// Only an idle host, `load_data` or `setup` may load, and not while the world is being recorded.
#define rp_data_load(world, T, path) rp_data_value_load(world, RP_TYPE(T), path)

/// The value, or null if the world has no data of that path. It lasts until the tick ends, or the
/// host's next step or restore. Data that was loaded as something else, even an earlier form of
/// `T`, gives null and a fault; the host gets an error in place of the fault.
#define rp_data_read(world, T, path) ((const T *)rp_data_value_read(world, RP_TYPE(T), path))
#define rp_job_data_read(job, T, path) ((const T *)rp_job_data_value_read(job, RP_TYPE(T), path))

/// rp_data_load, rp_data_read and rp_job_data_read, with the type as a descriptor.
RP_API rp_status rp_data_value_load(rp_world *world, const rp_type *type, const char *path);
RP_API const void *rp_data_value_read(rp_world *world, const rp_type *type, const char *path);
RP_API const void *rp_job_data_value_read(rp_job *job, const rp_type *type, const char *path);

/// Like rp_data_load, but keeps the file's bytes as they are.
RP_API rp_status rp_data_load_bytes(rp_world *world, const char *path);

/// A data asset as bytes.
typedef struct rp_data {
    const void *bytes; ///< Aligned to 8, and followed by a zero byte. They last as a value does.
    size_t size_bytes;
    uint64_t id; ///< A hash of the content, which does not depend on the path or the machine.
} rp_data;

/// The data of `path`, however it was loaded. All zero if the world has none.
RP_API rp_data rp_data_find(const rp_world *world, const char *path);
RP_API rp_data rp_job_data_find(rp_job *job, const char *path);

/// Takes the data out of the world. Allowed where loading is; RP_NOT_PRESENT if there is none.
RP_API rp_status rp_data_unload(rp_world *world, const char *path);

/// Loads the data assets that fields with a `load` refer to: in the world, in its definitions and
/// in the game's defaults. Those that the world has are loaded `again` only if asked. It stops at
/// the first failure, and names the actor. The tool calls it after the first scene, and after
/// `setup`.
RP_API rp_status rp_data_load_referenced(rp_world *world, bool again);

/// Reads a file as loading would, but keeps nothing. It is for a `load` that converts a file, and
/// is allowed where loading is. `*bytes` is followed by a zero byte, and is given back with
/// `rp_release(rp_world_allocator(world), *bytes, *size_bytes + 1)`.
RP_API rp_status rp_data_read_file(rp_world *world, const char *path, void **bytes,
                                   size_t *size_bytes);
/// Makes a copy of the bytes the data of `path`. Allowed where loading is.
RP_API rp_status rp_data_store(rp_world *world, const char *path, const void *bytes,
                               size_t size_bytes);

/// For a `load` of JSON with a form of its own. Reads the file as rp_data_load would, and gives it
/// to `read`, which uses the calls of codec.h. `noun`, such as "clip", is for messages. If `read`
/// reports anything, the world's error has each report with its place. It keeps nothing.
RP_API rp_status rp_data_parse(rp_world *world, const char *path, const char *noun,
                               rp_status (*read)(void *context, rp_scene_value root),
                               void *context);

/// Runs the `load_data` of the game's rules, if it has one, and returns its status. A host calls
/// this before it loads the first scene, and again when a file or a struct may have changed.
RP_API rp_status rp_data_refresh(rp_world *world);

RP_END_DECLARATIONS

#endif
