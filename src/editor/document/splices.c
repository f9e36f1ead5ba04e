// A splice's offset is one into the text as it was before the splice's batch.
#include "editor/document/splices.h"

#include <string.h>

typedef struct splice {
    size_t offset;
    size_t bytes; // Where its own begin in the record.
    size_t removed, inserted;
    bool opens_batch;
} splice;

static size_t count_of(const rp_splices *record) {
    return record->list.size / sizeof(splice);
}

static const splice *list_of(const rp_splices *record) {
    return (const void *)record->list.bytes;
}

static splice directed(splice each, size_t growth_so_far, bool backwards) {
    if (backwards)
        return (splice){each.offset + growth_so_far, each.bytes, each.inserted, each.removed,
                        false};
    each.bytes += each.removed;
    return each;
}

// Growth is counted modulo SIZE_MAX + 1, so it may stand for a loss.
static void move_marks(rp_draft *draft, const splice *batch, size_t count, bool backwards) {
    size_t *marks = (void *)draft->marks.bytes, growth = 0, passed = 0;
    for (size_t i = 0; i < draft->marks.size / sizeof *marks; i++) {
        for (; passed < count; passed++) {
            splice each = directed(batch[passed], growth, backwards);
            if (each.offset + each.removed > marks[i])
                break;
            growth += batch[passed].inserted - batch[passed].removed;
        }
        marks[i] += backwards ? 0 - growth : growth;
    }
}

// The tail is first moved out of the way of all that will be put in, and then drawn back.
static void play_batch(rp_draft *draft, const rp_splices *record, size_t first, size_t end,
                       bool backwards) {
    const splice *batch = list_of(record) + first;
    char *text = draft->text.bytes;
    size_t shift = 0, ahead = 0, size = draft->text.size + 1;
    for (size_t i = 0, behind = 0; i < end - first; i++) {
        splice each = directed(batch[i], 0, backwards);
        ahead += each.inserted;
        behind += each.removed;
        if (ahead > behind + shift)
            shift = ahead - behind;
    }
    size_t from = batch->offset, to = from, growth = 0;
    if (shift)
        memmove(text + from + shift, text + from, size - from);
    for (size_t i = 0; i < end - first; i++) {
        splice each = directed(batch[i], growth, backwards);
        growth += batch[i].inserted - batch[i].removed;
        memmove(text + to, text + from + shift, each.offset - from);
        to += each.offset - from;
        memcpy(text + to, record->bytes.bytes + each.bytes, each.inserted);
        to += each.inserted;
        from = each.offset + each.removed;
    }
    if (to != from + shift)
        memmove(text + to, text + from + shift, size - from);
    draft->text.size = to + size - from - 1;
    move_marks(draft, batch, end - first, backwards);
}

void rp_draft_splice(rp_draft *draft, size_t start, size_t end, const char *bytes,
                     size_t size_bytes) {
    rp_splices *made = &draft->made;
    if (draft->failed || (start == end && !size_bytes))
        return;
    splice each = {start, made->bytes.size, end - start, size_bytes,
                   count_of(made) == draft->applied};
    char *room = rp_buffer_push(draft->allocator, &made->bytes, each.removed + size_bytes);
    draft->failed = !room || !rp_buffer_append(draft->allocator, &made->list, &each, sizeof each);
    if (!room)
        return;
    memcpy(room, draft->text.bytes + start, each.removed);
    if (size_bytes)
        memcpy(room + each.removed, bytes, size_bytes);
}

void rp_draft_apply(rp_draft *draft) {
    size_t count = count_of(&draft->made), inserted = 0;
    for (size_t i = draft->applied; i < count; i++)
        inserted += list_of(&draft->made)[i].inserted;
    if (draft->failed || count == draft->applied)
        return;
    draft->failed = !rp_buffer_reserve(draft->allocator, &draft->text, inserted + 1);
    if (draft->failed)
        return;
    draft->text.bytes[draft->text.size] = '\0'; // A buffer that grows leaves that behind.
    play_batch(draft, &draft->made, draft->applied, count, false);
    draft->applied = count;
}

void rp_draft_play(rp_draft *draft, const rp_splices *record, bool backwards) {
    const splice *list = list_of(record);
    size_t count = count_of(record);
    for (size_t end = count, first = count; backwards && first--;) {
        if (list[first].opens_batch) {
            play_batch(draft, record, first, end, true);
            end = first;
        }
    }
    for (size_t first = 0, end = 1; !backwards && end <= count; end++) {
        if (end == count || list[end].opens_batch) {
            play_batch(draft, record, first, end, false);
            first = end;
        }
    }
}

rp_splices rp_draft_take(rp_draft *draft) {
    rp_splices made = draft->made;
    made.list.size = draft->applied * sizeof(splice);
    draft->made = (rp_splices){0};
    draft->applied = 0;
    draft->failed = false;
    return made;
}

void rp_draft_abandon(rp_draft *draft) {
    rp_splices made = rp_draft_take(draft);
    rp_draft_play(draft, &made, true);
    rp_splices_release(draft->allocator, &made);
}

bool rp_splices_make_room(const rp_allocator *allocator, rp_splices *record,
                          const rp_splices *later) {
    return rp_buffer_reserve(allocator, &record->list, later->list.size) &&
           rp_buffer_reserve(allocator, &record->bytes, later->bytes.size);
}

void rp_splices_join(const rp_allocator *allocator, rp_splices *record, const rp_splices *later) {
    for (size_t i = 0; i < count_of(later); i++) {
        splice each = list_of(later)[i];
        each.bytes += record->bytes.size;
        rp_buffer_append(allocator, &record->list, &each, sizeof each);
    }
    rp_buffer_append(allocator, &record->bytes, later->bytes.bytes, later->bytes.size);
}

void rp_splices_release(const rp_allocator *allocator, rp_splices *record) {
    rp_buffer_release(allocator, &record->list);
    rp_buffer_release(allocator, &record->bytes);
}
