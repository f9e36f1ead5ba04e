// What the EnTT cases share: two kinds of registry, snapshots, and the bridge to a case.
// A registry has signals only where its groups need them, and cases keep their storages at hand.
#ifndef BENCH_ENTT_SIDE_HPP
#define BENCH_ENTT_SIDE_HPP

#include "components.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

// The entity of a registry whose storages have no signals.
enum class silent_entity : uint32_t {};

template <typename Type, typename Allocator>
struct entt::storage_type<Type, silent_entity, Allocator> {
    using type = basic_storage<Type, silent_entity, Allocator>;
};

// The plainest archive there is. It keeps its memory from one snapshot to the next.
struct archive {
    std::vector<char> bytes;
    size_t size_bytes = 0;
};

// Room is made beforehand, so that a write checks nothing.
struct archive_writer {
    char *next;

    template <typename Type> void operator()(const Type &value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    }
};

struct archive_reader {
    const char *next;

    template <typename Type> void operator()(Type &value) {
        std::memcpy(&value, next, sizeof value);
        next += sizeof value;
    }
};

// Calls `visit` with a count and each storage's array, for each page of [first, last). Such loops
// are vectorised, and those of `each`, which go backwards through the pages, are not.
template <typename Visit, typename... Storages>
void each_page(size_t first, size_t last, Visit visit, Storages &...storages) {
    constexpr size_t page = ENTT_PACKED_PAGE;
    while (first < last) {
        size_t count = std::min(last - first, page - first % page);
        visit(count, (storages.raw()[first / page] + first % page)...);
        first += count;
    }
}

// Calls `visit` with the elements of each place in [first, last).
template <typename Visit, typename... Storages>
void each_packed(size_t first, size_t last, Visit visit, Storages &...storages) {
    auto visit_page = [visit](size_t count, auto *...arrays) {
        for (size_t i = 0; i < count; i++)
            visit(arrays[i]...);
    };
    each_page(first, last, visit_page, storages...);
}

template <typename Entity, typename... Components> struct basic_world {
    using registry_type = entt::basic_registry<Entity>;
    template <typename Type>
    using storage_of = typename registry_type::template storage_for_type<Type>;

    const bench_plan &plan;
    registry_type registry;
    std::span<Entity> entities{static_cast<Entity *>(plan.handles), plan.count}; // By number.
    std::span<Entity> spare{entities.data() + plan.count, plan.count};
    storage_of<Position> &positions = registry.template storage<Position>();
    storage_of<Velocity> &velocities = registry.template storage<Velocity>();
    uint64_t sum = 0;

    explicit basic_world(const bench_plan &given) : plan{given} {}

    Entity spawn(uint32_t number) {
        Entity entity = entities[number] = registry.create();
        positions.emplace(entity, position_of(number));
        velocities.emplace(entity, velocity_of(number));
        return entity;
    }

    template <typename Query> void move(const Query &query) {
        query.each([dt = plan.dt](Position &position, const Velocity &velocity, auto &...) {
            advance(&position, &velocity, dt);
        });
    }

    // An owning group keeps its members at the front of its storages, in the same order.
    template <typename Group> void move_pages(const Group &group) {
        auto visit = [dt = plan.dt](size_t count, Position *position, const Velocity *velocity) {
            advance_all(position, velocity, count, dt);
        };
        each_page(0, group.size(), visit, positions, velocities);
    }

    // A snapshot holds each storage's length and entries, and the length of the free list.
    __attribute__((flatten)) void save(archive &out) {
        size_t room_bytes = (registry.template storage<Entity>().size() + 2) * sizeof(Entity);
        ((room_bytes += sizeof(Entity) + registry.template storage<Components>().size() *
                                             (sizeof(Entity) + sizeof(Components))),
         ...);
        if (out.bytes.size() < room_bytes)
            out.bytes.resize(room_bytes + room_bytes / 8);
        archive_writer writer{out.bytes.data()};
        entt::basic_snapshot snapshot{registry};
        snapshot.template get<Entity>(writer);
        (snapshot.template get<Components>(writer), ...);
        out.size_bytes = static_cast<size_t>(writer.next - out.bytes.data());
    }

    void load(const archive &in) {
        (registry.template storage<Components>().clear(), ...);
        registry.template storage<Entity>().clear();
        archive_reader reader{in.bytes.data()};
        entt::basic_snapshot_loader loader{registry};
        loader.template get<Entity>(reader);
        (loader.template get<Components>(reader), ...);
    }

    uint64_t checksum() const {
        uint64_t folded = 0;
        for (Entity entity : entities)
            if (registry.valid(entity))
                ((folded = bench_fold(folded, registry.template try_get<Components>(entity),
                                      sizeof(Components))),
                 ...);
        return bench_fold_number(folded, positions.size()) + sum;
    }
};

// The case with all of EnTT's calls inlined, which the compiler does not do by itself.
template <typename Case> struct flat : Case {
    using Case::Case;

    __attribute__((flatten)) void run() {
        Case::run();
    }
};

// See `full_only` and `aside` in bench_case.
enum class use { always, full_only, aside };

// A case from a class with `run`, `checksum` and perhaps `prepare`.
template <typename Case>
constexpr bench_case case_of(const char *workload, const char *setup = nullptr,
                             use how = use::always) {
    bench_case result{};
    result.workload = workload;
    result.setup = setup;
    result.full_only = how != use::always;
    result.aside = how == use::aside;
    result.create = [](const bench_plan *plan) {
        return reinterpret_cast<bench_state *>(new Case{*plan});
    };
    if constexpr (requires(Case & self) { self.prepare(); })
        result.prepare = [](bench_state *state) { reinterpret_cast<Case *>(state)->prepare(); };
    result.run = [](bench_state *state) { reinterpret_cast<Case *>(state)->run(); };
    result.checksum = [](bench_state *state) {
        return reinterpret_cast<Case *>(state)->checksum();
    };
    result.destroy = [](bench_state *state) { delete reinterpret_cast<Case *>(state); };
    return result;
}

#endif
