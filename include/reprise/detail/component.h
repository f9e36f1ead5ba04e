// The inline paths of component access. Not API.
// Each handles the plain case, and leaves everything else to the function of the same meaning.
#ifndef REPRISE_DETAIL_COMPONENT_H
#define REPRISE_DETAIL_COMPONENT_H

#include <reprise/component.h>

#include <string.h>

static inline bool rp__present(const rp__page *page, uint32_t slot) {
    return (page->masks[slot >> 6 & 63] & UINT64_C(1) << (slot & 63)) != 0;
}

static inline char *rp__value(const rp__page *page, uint32_t slot, size_t stride) {
    char *value = page->blocks[slot >> 6 & 63] + (slot & 63) * stride;
    if (!value)
        __builtin_unreachable(); // Lets the caller's test for null fold into the test of the mask.
    return value;
}

static inline void rp__touch(rp__page *page, uint32_t slot) {
    page->touched[slot >> 6 & 63] = true;
}

// rp_component_read for all but the transform. It is pure, so a loop can keep what it has loaded.
RP_BEGIN_DECLARATIONS
RP_API const void *rp__read_slowly(const rp_world *world, rp_actor actor,
                                   const rp_component *component) __attribute__((pure));
RP_END_DECLARATIONS

static inline const void *rp__read(const rp_world *world, rp_actor actor,
                                   const rp_component *component, size_t stride) {
    const rp__head *head = rp__head_of(world);
    const rp__cell *cell = rp__cell_at(head, component->cell_);
    // These are loaded before any branch, so that a loop of reads can load them once.
    uint32_t open_slots = head->open_slots & (0u - (cell->descriptor == component));
    uint32_t key = head->stamp_key;
    const uint32_t *stamps = head->stamps;
    rp__page *const *pages = cell->pages;
    if (RP__UNLIKELY(actor.index >= open_slots))
        return rp__read_slowly(world, rp__passed(actor), component);
    if (RP__UNLIKELY(stamps[actor.index] != (actor.stamp ^ key)))
        return NULL;
    const rp__page *page = pages[actor.index >> 12];
    return rp__present(page, actor.index) ? rp__value(page, actor.index, stride) : NULL;
}

static inline void *rp__get(rp_world *world, rp_actor actor, const rp_component *component,
                            size_t stride) {
    const rp__head *head = rp__head_of(world);
    const rp__cell *cell = rp__cell_at(head, component->cell_);
    if (RP__UNLIKELY(cell->descriptor != component || actor.index >= head->open_slots))
        return rp_component_get(world, rp__passed(actor), component);
    if (RP__UNLIKELY(!rp__resolves_below(head, actor, head->open_slots)))
        return NULL;
    rp__page *page = cell->pages[actor.index >> 12];
    if (RP__UNLIKELY(!rp__present(page, actor.index)))
        return NULL;
    rp__touch(page, actor.index);
    return rp__value(page, actor.index, stride);
}

static inline void *rp__require(rp_world *world, rp_actor actor, const rp_component *component,
                                size_t stride) {
    void *value = rp__get(world, actor, component, stride);
    return RP__LIKELY(value) ? value : rp_component_require(world, rp__passed(actor), component);
}

// The component's page, if the change is a plain one and would commit at once.
static inline rp__page *rp__direct_page(const rp_world *world, rp_actor actor,
                                        const rp_component *component, bool of_membership) {
    const rp__head *head = rp__head_of(world);
    const rp__cell *cell = rp__cell_at(head, component->cell_);
    if (RP__UNLIKELY(!rp__resolves_below(head, actor, head->direct_slots) ||
                     (of_membership ? cell->plain_membership : cell->plain_write) != component))
        return NULL;
    rp__page *page = cell->pages[actor.index >> 12];
    if (!page)
        __builtin_unreachable();
    return page;
}

static inline void rp__toggle(rp_world *world, rp__page *page, uint32_t slot) {
    page->masks[slot >> 6 & 63] ^= UINT64_C(1) << (slot & 63);
    rp__touch(page, slot);
    ((rp__head *)(void *)world)->version = 0;
}

static inline rp_status rp__add(rp_world *world, rp_actor actor, const rp_component *component,
                                size_t size_bytes) {
    rp__page *page = rp__direct_page(world, actor, component, true);
    if (RP__UNLIKELY(!page || rp__present(page, actor.index) ||
                     !page->usable[actor.index >> 6 & 63]))
        return rp_component_add(world, rp__passed(actor), component);
    char *value = rp__value(page, actor.index, size_bytes);
    rp__toggle(world, page, actor.index);
    memcpy(value, component->defaults, size_bytes);
    return RP_OK;
}

static inline rp_status rp__remove(rp_world *world, rp_actor actor, const rp_component *component) {
    rp__page *page = rp__direct_page(world, actor, component, true);
    if (RP__UNLIKELY(!page || !rp__present(page, actor.index)))
        return rp_component_remove(world, rp__passed(actor), component);
    rp__toggle(world, page, actor.index);
    return RP_OK;
}

static inline rp_status rp__put(rp_world *world, rp_actor actor, const rp_component *component,
                                const void *value, size_t size_bytes) {
    rp__page *page = rp__direct_page(world, actor, component, false);
    if (!page || !rp__present(page, actor.index))
        return rp_component_put(world, rp__passed(actor), component, value, size_bytes);
    rp__touch(page, actor.index);
    memcpy(rp__value(page, actor.index, size_bytes), value, size_bytes);
    return RP_OK;
}

#endif
