// What the menu and the HUD show of playing over a network. The simulation knows nothing of it.
#ifndef ONLINE_H
#define ONLINE_H

#include <reprise/reprise.h>

typedef struct AddressForm {
    bool open, hosts;
    char address[48];
} AddressForm;

void open_address_form(AddressForm *form, bool hosts);

// Takes the keys, and hosts or joins at Enter.
void run_address_form(rp_frame *frame, AddressForm *form);

void draw_session(rp_frame *frame);

#endif
