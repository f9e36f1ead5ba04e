// EnTT on whole frames. Groups speed up the systems and slow down every change, so each row runs
// both with them and with views alone.
#include "entt_side.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <type_traits>

namespace {

template <bool Grouped>
using frame_base = basic_world<std::conditional_t<Grouped, entt::entity, silent_entity>, Position,
                               Velocity, Health, Spin, Cooldown, Burning>;

template <bool Grouped> struct frame_world : frame_base<Grouped> {
    using base = frame_base<Grouped>;
    using base::entities;
    using base::plan;
    using base::registry;
    template <typename Type> using storage_of = typename base::template storage_of<Type>;

    storage_of<Health> &healths = registry.template storage<Health>();
    storage_of<Spin> &spins = registry.template storage<Spin>();
    storage_of<Cooldown> &cooldowns = registry.template storage<Cooldown>();
    storage_of<Burning> &burnings = registry.template storage<Burning>();
    std::vector<typename base::registry_type::entity_type> dying;
    uint32_t tick_number = 0;

    explicit frame_world(const bench_plan &given) : base{given} {
        for (uint32_t i = 0; i < plan.count; i++)
            spawn_kind(i);
    }

    void spawn_kind(uint32_t number) {
        auto entity = this->spawn(number);
        uint32_t kind = bench_kind(number, tick_number);
        if (kind & BENCH_KIND_HEALTH)
            healths.emplace(entity, BENCH_HEALTH);
        if (kind & BENCH_KIND_SPIN)
            spins.emplace(entity, 0.0f, float{BENCH_SPIN_RATE});
        if (kind & BENCH_KIND_COOLDOWN)
            cooldowns.emplace(entity, 0);
    }

    void run_three_systems() {
        float dt = plan.dt;
        auto fall = [dt](Velocity &velocity) { velocity.y -= float{BENCH_GRAVITY} * dt; };
        auto turn = [dt](Spin &spin) { spin.degrees += spin.degrees_per_second * dt; };
        each_packed(0, this->velocities.size(), fall, this->velocities);
        if constexpr (Grouped)
            this->move_pages(registry.template group<Position, Velocity>());
        else
            this->move(entt::basic_view{this->positions, this->velocities});
        each_packed(0, spins.size(), turn, spins);
    }

    void run_other_systems() {
        auto cool = [](Cooldown &cooldown) {
            cooldown.ticks = cooldown.ticks > 0 ? cooldown.ticks - 1 : BENCH_COOLDOWN_TICKS;
        };
        auto heal = [](Health &health) { health.points += health.points < BENCH_HEALTH; };
        auto burn = [](Health &health, const Burning &burning) { health.points -= burning.damage; };
        each_packed(0, cooldowns.size(), cool, cooldowns);
        if constexpr (Grouped) {
            // A group keeps its members at the front of what it owns: the rest are not burning.
            size_t burning = registry.template group<Health, Burning>().size();
            each_packed(burning, healths.size(), heal, healths);
            each_packed(0, burning, burn, healths, burnings);
        } else {
            registry.template view<Health>(entt::exclude<Burning>).each(heal);
            entt::basic_view{healths, burnings}.each(burn);
        }
    }

    void tick() {
        bench_churn churn = bench_churn_of(&plan, ++tick_number);
        dying.clear();
        for (uint32_t number : std::span{churn.replaced, churn.replaced_count})
            dying.push_back(entities[number]);
        registry.destroy(dying.begin(), dying.end());
        for (uint32_t number : std::span{churn.replaced, churn.replaced_count})
            spawn_kind(number);
        for (uint32_t number : std::span{churn.toggled, churn.toggled_count})
            if (!burnings.remove(entities[number]))
                burnings.emplace(entities[number], BENCH_BURN_DAMAGE);
        run_three_systems();
        run_other_systems();
    }
};

template <bool Grouped> struct frame_case : frame_world<Grouped> {
    using frame_world<Grouped>::frame_world;

    void run() {
        for (int i = 0; i < BENCH_FRAME_TICKS; i++)
            this->tick();
    }
};

// EnTT has no hash of its own, so this hashes the snapshot's bytes.
template <bool Grouped> struct rollback_case : frame_world<Grouped> {
    archive start;
    std::array<archive, BENCH_RING_DEPTH> ring;
    bench_hashes hashes{};

    explicit rollback_case(const bench_plan &given) : frame_world<Grouped>{given} {
        for (int i = 0; i < BENCH_SETTLING_TICKS; i++)
            this->tick();
        this->save(start);
        std::copy(this->entities.begin(), this->entities.end(), this->spare.begin());
    }

    void run() {
        this->load(start);
        std::copy(this->spare.begin(), this->spare.end(), this->entities.begin());
        for (archive &saved : ring) {
            this->tick();
            this->save(saved);
            bench_note_hash(&hashes, XXH3_64bits(saved.bytes.data(), saved.size_bytes));
        }
    }

    uint64_t checksum() {
        this->run_three_systems();
        this->load(ring.back());
        return frame_world<Grouped>::checksum() + hashes.changes;
    }
};

template <bool Grouped> struct tiny_case {
    const bench_plan &plan;
    uint64_t sum = 0;

    void run() {
        frame_world<Grouped> world{plan};
        for (int i = 0; i < BENCH_TINY_TICKS; i++)
            world.run_three_systems();
        sum += world.checksum();
    }

    uint64_t checksum() const {
        return sum;
    }
};

} // namespace

constinit const bench_case bench_entt_frames[] = {
    case_of<flat<frame_case<true>>>("frame", "groups_inlined"),
    case_of<frame_case<true>>("frame", "groups", use::full_only),
    case_of<frame_case<false>>("frame", "views", use::full_only),
    case_of<flat<rollback_case<true>>>("rollback", "groups"),
    case_of<flat<rollback_case<false>>>("rollback", "views"),
    case_of<tiny_case<true>>("tiny_world", "groups"),
    case_of<tiny_case<false>>("tiny_world", "views"),
    {}};
