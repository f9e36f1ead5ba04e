// Asks where to host or join, and shows how the session is.
#include "online.h"

#include "screen.h"

#include <string.h>

void open_address_form(AddressForm *form, bool hosts) {
    form->open = true;
    form->hosts = hosts;
    if (!form->address[0])
        memcpy(form->address, "127.0.0.1", sizeof "127.0.0.1");
}

static char typed_letter(rp_frame *frame) {
    for (const char *letter = "0123456789abcdefghijklmnopqrstuvwxyz"; *letter; letter++)
        if (rp_frame_pressed(frame, (char[]){*letter, '\0'}))
            return *letter;
    if (rp_frame_pressed(frame, "period"))
        return '.';
    if (rp_frame_pressed(frame, "semicolon"))
        return ':';
    return rp_frame_pressed(frame, "minus") ? '-' : '\0';
}

static void draw_address_form(rp_frame *frame, const AddressForm *form) {
    rp_vec2 size = rp_frame_get_info(frame)->size;
    float middle = size.x / 2;
    draw_box(frame, (rp_vec2){0}, size, faded(SHADE, 0.85f));
    rp_frame_text(frame, STYLE(middle, 180, CENTRE, 84, GOLD), form->hosts ? "HOST" : "JOIN");
    rp_frame_text(frame, STYLE(middle, 280, CENTRE, 24, GREY),
                  form->hosts ? "127.0.0.1 lets in this machine alone, and 0.0.0.0 every other"
                              : "The address of the host's machine");
    draw_box(frame, (rp_vec2){middle - 380, 322}, (rp_vec2){760, 56}, faded(WHITE, 0.12f));
    rp_frame_text(frame, STYLE(middle, 350, CENTRE, 32, WHITE), "%s_", form->address);
    rp_frame_text(frame, STYLE(middle, 630, CENTRE, 20, GREY), "ENTER begin     ESC back");
}

void run_address_form(rp_frame *frame, AddressForm *form) {
    size_t length = strlen(form->address);
    if (length && rp_frame_pressed(frame, "backspace"))
        form->address[--length] = '\0';
    if (length + 1 < sizeof form->address)
        form->address[length] = typed_letter(frame);
    draw_address_form(frame, form);
    bool begins = pressed(frame, "enter", "pad.x");
    rp_frame_session_options options = {.address = form->address};
    if (begins)
        (form->hosts ? rp_frame_host : rp_frame_join)(frame, &options);
    form->open = !begins && !pressed(frame, "escape", "pad.start");
}

static const char *plight_of(const rp_session_info *session) {
    if (session->stage == RP_SESSION_IS_JOINING)
        return "JOINING";
    if (session->stage == RP_SESSION_IS_WAITING)
        return "WAITING FOR PLAYERS";
    return session->is_stalled ? "WAITING FOR THE OTHER MACHINE" : NULL;
}

void draw_session(rp_frame *frame) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    const rp_session_info *session = info->session;
    if (!session)
        return;
    const char *role = session->is_host ? "HOSTING" : info->players ? "PLAYING AT" : "WATCHING";
    const char *plight = plight_of(session);
    if (plight) {
        draw_box(frame, (rp_vec2){0, 96}, (rp_vec2){info->size.x, 36}, GOLD);
        rp_frame_text(frame, STYLE(info->size.x / 2, 114, CENTRE, 24, SHADE), "%s", plight);
    }
    if (session->stage == RP_SESSION_IS_JOINING)
        return;
    rp_frame_text(frame, STYLE(28, 660, LEFT, 18, GREY), "%s %s     %s     %u ms", role,
                  info->session_address, session->present == 3 ? "BOTH HERE" : "A SEAT IS FREE",
                  (unsigned)session->round_trip_milliseconds);
}
