// The link alone, and the bytes of its packets.
#include "wire/checks.h"

typedef struct end {
    meter heap;
    rp_allocator memory;
    rp_link link;
    uint32_t posted, taken;
    uint64_t sent_bytes;
} end;

typedef struct traffic {
    uint32_t count, most_bytes;
    uint32_t each_step; // How many messages each end posts.
} traffic;

static size_t size_of(const traffic *load, uint32_t serial) {
    return load->most_bytes - serial * UINT64_C(2654435761) % (load->most_bytes + 1);
}

static char byte_of(uint32_t serial, size_t at) {
    return (char)(serial * 31 + at + at / 251);
}

static void work(end *self, uint32_t index, const traffic *load) {
    network *net = &stage->network;
    rp_transport way = network_transport(net, index);
    char bytes[RP_MAX_PACKET_BYTES];
    size_t size_bytes;
    rp_packet packet;
    while ((size_bytes = way.receive(way.context, &(uint64_t){0}, bytes, sizeof bytes)))
        assert_true(rp_packet_read(&packet, bytes, size_bytes) &&
                    rp_link_hear(&self->link, &packet, net->now));
    for (const char *message; (message = rp_link_peek(&self->link, &size_bytes)); self->taken++) {
        assert_int_equal(size_bytes, size_of(load, self->taken));
        for (size_t at = 0; at < size_bytes; at++)
            if (message[at] != byte_of(self->taken, at))
                fail_msg("message %u differs at byte %zu", self->taken, at);
        rp_link_take(&self->link);
    }
    for (uint32_t i = 0; i < load->each_step && self->posted < load->count; i++, self->posted++) {
        size_bytes = size_of(load, self->posted);
        stage->draft.size = 0;
        char *message = rp_buffer_push(NULL, &stage->draft, size_bytes + 1);
        for (size_t at = 0; at < size_bytes; at++)
            message[at] = byte_of(self->posted, at);
        rp_link_post(&self->link, message, size_bytes);
    }
    for (; (size_bytes = rp_link_speak(&self->link, net->now, bytes));
         self->sent_bytes += size_bytes)
        way.send(way.context, !index, bytes, size_bytes);
}

typedef struct cost {
    uint64_t milliseconds, sent_bytes, peak_bytes;
} cost;

// Both ends send the same. The clock passes 65,536 on the way.
static cost exchange(uint64_t seed, weather sky, traffic load) {
    enum { START = 65000 };
    end ends[2] = {0};
    stage->network = (network){.random = seed, .weather = sky, .now = START};
    for (end *each = ends; each < ends + 2; each++) {
        each->memory = meter_allocator(&each->heap);
        each->link = (rp_link){.memory = &each->memory, .max_message_bytes = load.most_bytes};
    }
    while (ends[0].taken < load.count || ends[1].taken < load.count) {
        assert_in_range(stage->network.now += STEP_MILLISECONDS, 0, START + 600000);
        work(&ends[0], 0, &load);
        work(&ends[1], 1, &load);
    }
    cost spent = {stage->network.now - START, ends[0].sent_bytes, ends[0].heap.peak_bytes};
    for (int step = 0; step < 400; step++) {
        stage->network.now += STEP_MILLISECONDS;
        work(&ends[step % 2], (uint32_t)step % 2, &load);
    }
    for (end *each = ends; each < ends + 2; each++) {
        assert_int_equal(each->taken, load.count);
        assert_int_equal(rp_link_backlog(&each->link), 0);
        rp_link_release(&each->link);
        assert_int_equal(each->heap.live_bytes, 0);
    }
    network_release(&stage->network);
    if (seed == 1)
        print_message("%u of up to %u bytes, %u%% lost: %u ms, %u bytes sent, %u held\n",
                      load.count, load.most_bytes, sky.loss_percent, (unsigned)spent.milliseconds,
                      (unsigned)spent.sent_bytes, (unsigned)spent.peak_bytes);
    return spent;
}

static const weather fair = {25, 0, 0, 0}, foul = {125, 60, 20, 10};

static void tiny_messages_come_once_in_order_and_soon(void **state) {
    (void)state;
    enum { COUNT = 600 };
    for (uint64_t seed = 1; seed <= 40; seed++) {
        cost spent = exchange(seed, seed % 8 ? foul : fair, (traffic){COUNT, 8, 1});
        assert_in_range(spent.milliseconds, 0, COUNT * STEP_MILLISECONDS + 700);
        assert_in_range(spent.sent_bytes, 0, COUNT * 50);
        assert_in_range(spent.peak_bytes, 0, 4096);
    }
}

static void mixed_messages_get_through_any_weather(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 30; seed++)
        exchange(seed, (weather){seed * 8, seed * 37 % 300, seed * 13 % 50, seed * 7 % 50},
                 (traffic){100, 3000, 1 + seed % 20});
}

static void megabytes_take_little_more_than_their_size(void **state) {
    (void)state;
    traffic load = {1, 4 * MEGABYTE, 1};
    cost spent = exchange(1, fair, load);
    assert_in_range(spent.milliseconds, 0, 2500);
    assert_in_range(spent.sent_bytes, 0, load.most_bytes / 100 * 105);
    spent = exchange(1, foul, load);
    assert_in_range(spent.milliseconds, 0, 50000);
    assert_in_range(spent.sent_bytes, 0, load.most_bytes / 100 * 160);
    assert_in_range(spent.peak_bytes, 0, 5 * load.most_bytes);
}

static const rp_packet sample = {.token = 0x0201,
                                 .echoes = true,
                                 .time = 0x0403,
                                 .echo = 0x0605,
                                 .received = 300,
                                 .range_count = 2,
                                 .ranges = {{310, 320}, {321, 500}},
                                 .offset = 128,
                                 .data = "ab",
                                 .data_bytes = 2};

static void a_packet_of_version_1_keeps_its_bytes(void **state) {
    (void)state;
    static const char kept[] = "\x6E\xD0\xE2\x7E\x42\1\2\3\4\5\6\xAC\2\n\n\1\xB3\1\x80\1"
                               "ab";
    char bytes[RP_MAX_PACKET_BYTES];
    rp_packet read;
    assert_int_equal(rp_packet_write(&sample, bytes), sizeof kept - 1);
    assert_memory_equal(bytes, kept, sizeof kept - 1);
    assert_true(rp_packet_read(&read, kept, sizeof kept - 1));
    assert_int_equal(rp_packet_write(&read, bytes), sizeof kept - 1);
    assert_memory_equal(bytes, kept, sizeof kept - 1);
}

static void a_damaged_packet_is_refused(void **state) {
    (void)state;
    char bytes[2 * RP_MAX_PACKET_BYTES] = {0};
    rp_packet read;
    size_t size_bytes = rp_packet_write(&sample, bytes);
    for (size_t cut = 0; cut < size_bytes; cut++)
        assert_false(rp_packet_read(&read, bytes, cut));
    for (size_t bit = 0; bit < 8 * size_bytes; bit++) {
        ((uint8_t *)bytes)[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(rp_packet_read(&read, bytes, size_bytes));
        ((uint8_t *)bytes)[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    // Its ranges end at 18, and its data begin at 20.
    for (size_t size = 0; size < sizeof bytes; size++) {
        rp_packet_seal(bytes, size);
        assert_int_equal(rp_packet_read(&read, bytes, size),
                         size == 18 || (size >= 20 && size <= 20 + RP_PACKET_DATA_BYTES));
    }
}

static void the_fullest_packet_fits(void **state) {
    (void)state;
    static const char data[RP_PACKET_DATA_BYTES];
    char bytes[2 * RP_MAX_PACKET_BYTES];
    uint64_t far = UINT64_C(1) << 56;
    rp_packet full = {.received = far, .offset = far, .data = data, .data_bytes = sizeof data};
    for (; full.range_count < RP_PACKET_RANGES; far += UINT64_C(2) * RP_LINK_WINDOW_BYTES)
        full.ranges[full.range_count++] =
            (rp_range){far + RP_LINK_WINDOW_BYTES, far + UINT64_C(2) * RP_LINK_WINDOW_BYTES};
    assert_true(rp_packet_read(&(rp_packet){0}, bytes, rp_packet_write(&full, bytes)));
}

static void a_packet_of_another_link_or_far_ahead_takes_no_memory(void **state) {
    (void)state;
    rp_link link = {.token = 7, .max_message_bytes = MEGABYTE};
    rp_packet packet = {.token = 8, .data = "ab", .data_bytes = 2};
    assert_false(rp_link_hear(&link, &packet, 1));
    assert_false(rp_link_hear(&link, &(rp_packet){.token = 7, .received = 1}, 1));
    packet.token = 7;
    packet.offset = RP_LINK_WINDOW_BYTES;
    assert_true(rp_link_hear(&link, &packet, 1));
    assert_int_equal(link.in.capacity, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(tiny_messages_come_once_in_order_and_soon),
        RIG_TEST(mixed_messages_get_through_any_weather),
        RIG_TEST(megabytes_take_little_more_than_their_size),
        RIG_TEST(a_packet_of_version_1_keeps_its_bytes),
        RIG_TEST(a_damaged_packet_is_refused),
        RIG_TEST(the_fullest_packet_fits),
        RIG_TEST(a_packet_of_another_link_or_far_ahead_takes_no_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
