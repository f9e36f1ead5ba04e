// EnTT on the workloads that are measured per actor.
// Rows that iterate use owning groups; the others have neither groups nor signals to pay for.
#include "entt_side.hpp"

namespace {

template <typename Entity> struct actor_world : basic_world<Entity, Position, Velocity, Health> {
    using base = basic_world<Entity, Position, Velocity, Health>;
    using base::base;

    void spawn_movers() {
        for (uint32_t i = 0, count = this->plan.count; i < count; i++)
            this->spawn(i);
    }

    void spawn_units() {
        spawn_movers();
        this->registry.insert(this->entities.begin(), this->entities.end(), Health{BENCH_HEALTH});
    }

    void shuffle() {
        for (uint32_t i = 0; i < this->plan.count; i++)
            this->spare[i] = this->entities[this->plan.order[i]];
    }
};

using silent_world = actor_world<silent_entity>;
using grouped_world = actor_world<entt::entity>;

// ---- Spawning and despawning

struct spawn_case : silent_world {
    using silent_world::silent_world;

    void prepare() {
        for (uint32_t i = plan.pass ? plan.count : 0; i-- > 0;)
            registry.destroy(entities[i]);
    }

    void run() {
        spawn_movers();
    }
};

struct spawn_bulk_case : spawn_case {
    using spawn_case::spawn_case;

    void run() {
        registry.create(entities.begin(), entities.end());
        positions.insert(entities.begin(), entities.end(), position_of(0));
        velocities.insert(entities.begin(), entities.end(), velocity_of(0));
    }
};

struct despawn_case : silent_world {
    using silent_world::silent_world;

    void prepare() {
        spawn_movers();
        shuffle();
    }

    void run() {
        for (silent_entity entity : spare)
            registry.destroy(entity);
    }
};

struct despawn_range_case : despawn_case {
    using despawn_case::despawn_case;

    void run() {
        registry.destroy(spare.begin(), spare.end());
    }
};

// Not a general despawn: the caller has to know which components the entity has.
struct despawn_known_case : despawn_case {
    using despawn_case::despawn_case;

    void run() {
        auto &living = registry.storage<silent_entity>();
        for (silent_entity entity : spare) {
            positions.erase(entity);
            velocities.erase(entity);
            living.erase(entity);
        }
    }
};

// ---- Iteration and access

// An actor's type is no part of EnTT's layout, so this serves `iterate_types` as it stands.
struct iterate_case : grouped_world {
    decltype(registry.group<Position, Velocity>()) movers = registry.group<Position, Velocity>();

    explicit iterate_case(const bench_plan &given) : grouped_world{given} {
        spawn_units();
    }

    void run() {
        move(movers);
    }
};

struct holes_case : iterate_case {
    explicit holes_case(const bench_plan &given) : iterate_case{given} {
        for (uint32_t i = 0; i < bench_hole_count(&plan); i++)
            registry.destroy(entities[plan.order[i]]);
    }
};

struct scattered_case : grouped_world {
    decltype(registry.group<Position, Velocity, Health>()) movers =
        registry.group<Position, Velocity, Health>();

    explicit scattered_case(const bench_plan &given) : grouped_world{given} {
        spawn_movers();
        for (uint32_t i = 0; i < plan.count; i++)
            if (bench_has_health(&plan, i))
                registry.emplace<Health>(entities[i], BENCH_HEALTH);
    }

    void run() {
        move(movers);
    }
};

template <typename Case> struct paged : Case {
    using Case::Case;

    void run() {
        this->move_pages(this->movers);
    }
};

struct get_random_case : silent_world {
    explicit get_random_case(const bench_plan &given) : silent_world{given} {
        spawn_units();
        shuffle();
    }

    void run() {
        uint32_t total = 0;
        for (silent_entity entity : spare)
            total += static_cast<uint32_t>(static_cast<int32_t>(positions.get(entity).x));
        sum += total;
    }
};

// Like Reprise's read, this is safe with a stale handle.
struct get_checked_case : get_random_case {
    using get_random_case::get_random_case;

    void run() {
        uint32_t total = 0;
        for (silent_entity entity : spare)
            if (positions.contains(entity))
                total += static_cast<uint32_t>(static_cast<int32_t>(positions.get(entity).x));
        sum += total;
    }
};

// ---- Membership

// EnTT has no command buffer, so the deferred form keeps a vector of its own.
template <bool Deferred> struct add_remove_case : silent_world {
    struct command {
        silent_entity entity;
        bool add;
    };

    storage_of<Health> &healths = registry.storage<Health>();
    std::vector<command> commands;

    explicit add_remove_case(const bench_plan &given) : silent_world{given} {
        spawn_movers();
    }

    void apply(command change) {
        if (change.add)
            healths.emplace(change.entity, BENCH_HEALTH);
        else
            healths.erase(change.entity);
    }

    void change_all(bool add) {
        for (silent_entity entity : entities) {
            if constexpr (Deferred)
                commands.push_back({entity, add});
            else
                apply({entity, add});
        }
        for (command change : commands)
            if (registry.valid(change.entity))
                apply(change);
        commands.clear();
    }

    void run() {
        change_all(true);
        sum += healths.contains(entities[bench_witness(&plan)]);
        change_all(false);
    }

    uint64_t checksum() {
        uint64_t without = silent_world::checksum();
        change_all(true);
        return bench_fold_number(without, silent_world::checksum());
    }
};

// ---- Hierarchy

struct Parent {
    entt::entity entity;
};

struct chain_world : grouped_world {
    decltype(registry.group<bench_pose, rp_affine, Parent>()) nodes =
        registry.group<bench_pose, rp_affine, Parent>();
    storage_of<bench_pose> &poses = registry.storage<bench_pose>();
    storage_of<rp_affine> &matrices = registry.storage<rp_affine>();

    explicit chain_world(const bench_plan &given) : grouped_world{given} {
        for (uint32_t i = 0; i < plan.count; i++) {
            entt::entity entity = entities[i] = registry.create();
            poses.emplace(entity, bench_pose_of(i));
            matrices.emplace(entity);
            registry.emplace<Parent>(entity, bench_is_root(i) ? entt::null : entities[i - 1]);
        }
    }

    template <typename Each> void propagate(Each each) {
        for (uint32_t i = 0; i < plan.count; i += BENCH_CHAIN_DEPTH)
            poses.get(entities[i]).position = bench_root_position(&plan, i);
        uint32_t total = 0;
        each([&](const bench_pose &pose, rp_affine &global, Parent parent) {
            rp_affine matrix = bench_local_matrix(&pose);
            if (parent.entity != entt::null)
                matrix = rp_affine_mul(matrices.get(parent.entity), matrix);
            global = matrix;
            total += static_cast<uint32_t>(static_cast<int32_t>(matrix.origin.x));
        });
        sum += total;
    }

    uint64_t checksum() const {
        uint64_t folded = sum;
        for (entt::entity entity : entities)
            folded = bench_fold_matrix(folded, matrices.get(entity));
        return folded;
    }
};

struct hierarchy_case : chain_world {
    explicit hierarchy_case(const bench_plan &given) : chain_world{given} {
        // Parents were created first, and this order also keeps each one near its child.
        nodes.sort([](entt::entity left, entt::entity right) { return left < right; });
    }

    void run() {
        propagate([&](auto visit) { nodes.each(visit); });
    }
};

// The storages are in the order of creation, which has parents first.
struct hierarchy_pages_case : chain_world {
    using chain_world::chain_world;

    void run() {
        auto &parents = registry.storage<Parent>();
        propagate(
            [&](auto visit) { each_packed(0, nodes.size(), visit, poses, matrices, parents); });
    }
};

// ---- Snapshots

struct moving_world : silent_world {
    explicit moving_world(const bench_plan &given) : silent_world{given} {
        spawn_units();
    }

    void prepare() {
        move(registry.view<Position, Velocity>());
    }
};

struct snapshot_case : moving_world {
    using moving_world::moving_world;
    std::array<archive, BENCH_RING_DEPTH> ring;
    size_t newest = 0;

    void run() {
        newest = (newest + 1) % ring.size();
        save(ring[newest]);
    }

    uint64_t checksum() {
        prepare();
        load(ring[newest]);
        return moving_world::checksum();
    }
};

struct restore_case : moving_world {
    archive saved;

    explicit restore_case(const bench_plan &given) : moving_world{given} {
        save(saved);
    }

    void run() {
        load(saved);
    }
};

} // namespace

constinit const bench_case bench_entt_actors[] = {
    case_of<flat<spawn_case>>("spawn", "inlined"),
    case_of<spawn_case>("spawn", "plain", use::full_only),
    case_of<flat<spawn_bulk_case>>("spawn_bulk"),
    case_of<flat<despawn_case>>("despawn", "one_by_one"),
    case_of<flat<despawn_range_case>>("despawn", "range"),
    case_of<flat<despawn_known_case>>("despawn", "known_components", use::aside),
    case_of<paged<iterate_case>>("iterate", "pages"),
    case_of<iterate_case>("iterate", "each", use::aside),
    case_of<paged<holes_case>>("iterate_holes"),
    case_of<paged<iterate_case>>("iterate_types"),
    case_of<scattered_case>("iterate_scattered", "each"),
    case_of<paged<scattered_case>>("iterate_scattered", "pages", use::aside),
    case_of<flat<get_random_case>>("get_random", "unchecked"),
    case_of<flat<get_checked_case>>("get_random", "checked", use::aside),
    case_of<flat<add_remove_case<false>>>("add_remove", "inlined"),
    case_of<add_remove_case<false>>("add_remove", "plain", use::full_only),
    case_of<flat<add_remove_case<true>>>("add_remove_deferred", "inlined"),
    case_of<add_remove_case<true>>("add_remove_deferred", "plain", use::full_only),
    case_of<flat<hierarchy_case>>("hierarchy", "each"),
    case_of<flat<hierarchy_pages_case>>("hierarchy", "pages"),
    case_of<snapshot_case>("snapshot"),
    case_of<flat<restore_case>>("restore"),
    case_of<spawn_case>("memory"),
    {}};
