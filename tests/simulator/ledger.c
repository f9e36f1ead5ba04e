// The checking allocator. Each allocation lies just after a receipt that names its size and ledger,
// has no more alignment than was asked for, and holds rubbish when it is given out and taken back.
#include "ledger.h"

#include "report.h"

#include <stdlib.h>
#include <string.h>

typedef struct receipt {
    const ledger *book;
    size_t size_bytes;
    void *start;
} receipt;

enum { RECEIPT_ROOM = 64, RUBBISH = 0xA5 };

static void *allocate(void *context, size_t size_bytes, size_t alignment) {
    ledger *book = context;
    REQUIRE(alignment && alignment <= 64 && !(alignment & (alignment - 1)),
            "the allocator was asked for an alignment of %zu", alignment);
    if ((book->countdown && --book->countdown == 0) || (book->failed && book->persistent)) {
        book->failed = true;
        return NULL;
    }
    char *start = malloc(RECEIPT_ROOM + 2 * alignment + size_bytes);
    REQUIRE(start, "the test itself ran out of memory");
    char *memory = start + RECEIPT_ROOM;
    while ((uintptr_t)memory % (2 * alignment) != alignment)
        memory++;
    receipt paper = {book, size_bytes, start};
    memcpy(memory - sizeof paper, &paper, sizeof paper);
    memset(memory, RUBBISH, size_bytes);
    memset(memory + size_bytes, RUBBISH, 1);
    book->outstanding++;
    return memory;
}

static void release(void *context, void *memory, size_t size_bytes) {
    ledger *book = context;
    receipt paper;
    char *place = (char *)memory - sizeof paper;
    memcpy(&paper, place, sizeof paper);
    REQUIRE(paper.book == book,
            "memory was released twice, or to an allocator that is not its own");
    REQUIRE(paper.size_bytes == size_bytes, "%zu bytes were allocated, but %zu released",
            paper.size_bytes, size_bytes);
    REQUIRE(((unsigned char *)memory)[size_bytes] == RUBBISH,
            "something wrote past an allocation of %zu bytes", size_bytes);
    // Through a volatile pointer, since a compiler may drop a store to memory that is then freed.
    void *(*volatile fill)(void *, int, size_t) = memset;
    fill(place, RUBBISH, sizeof paper + size_bytes);
    book->outstanding--;
    free(paper.start);
}

rp_allocator ledger_allocator(ledger *book) {
    return (rp_allocator){allocate, release, book};
}

void ledger_arm(ledger *book, uint64_t nth, bool persistent) {
    book->countdown = nth;
    book->persistent = persistent;
    book->failed = false;
}

bool ledger_disarm(ledger *book) {
    bool failed = book->failed;
    ledger_arm(book, 0, false);
    return failed;
}
