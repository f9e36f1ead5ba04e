// Counts the armies after each tick, and tells the story at the end.
#include "chronicle.h"

#include "army.h"

#include <stdio.h>

RP_DEFINE_RESOURCE(Chronicle, .name = "chronicle",
                   .defaults = {.nightfall_tick = UINT64_C(120) * TICKS_PER_SECOND});

void chronicle_note(Chronicle *chronicle, const rp_tick *tick, Team team, rp_string subject,
                    rp_string deed) {
    if (chronicle->state.events.count == MAX_EVENTS)
        return;
    const Tally *tallies = chronicle->state.tallies;
    chronicle->state.events.items[chronicle->state.events.count++] =
        (Event){.tick = tick->number,
                .fighting = {tallies[TEAM_RED].fighting, tallies[TEAM_BLUE].fighting},
                .team = team,
                .subject = subject,
                .deed = deed};
}

static int32_t losses(const Tally *tally) {
    return tally->slain + tally->fled;
}

static int32_t remaining(const Tally *tally) {
    return tally->fighting + tally->in_reserve;
}

static void note_losses(rp_job *job, Chronicle *chronicle, Team team) {
    static const char *const deeds[] = {"has lost a quarter of its soldiers",
                                        "has lost half of its soldiers",
                                        "has lost three quarters of its soldiers", "is no more"};
    Tally *tally = &chronicle->state.tallies[team];
    if (losses(tally) == 0)
        return;
    int32_t quarters = 4 * losses(tally) / (losses(tally) + remaining(tally));
    if (quarters <= tally->quarters_lost)
        return;
    tally->quarters_lost = quarters;
    chronicle_note(chronicle, job->tick, team, rp_job_string_intern(job, "the army"),
                   rp_job_string_intern(job, deeds[quarters - 1]));
}

RP_TICK_SYSTEM(take_census, RP_READ(Side), RP_READ(Company), RP_WRITE(Chronicle)) {
    Chronicle *chronicle = rp_job_get_resource(job, Chronicle);
    Tally *tallies = chronicle->state.tallies;
    for (Team team = 0; team < (Team)TEAM_COUNT; team++)
        tallies[team].fighting = tallies[team].in_reserve = 0;

    RP_FOR_EACH (job, soldier, RP_READ(Side, side), RP_WITH(Health), RP_WITHOUT(Fleeing))
        tallies[side->team].fighting++;
    RP_FOR_EACH (job, camp, RP_READ(Company, company))
        tallies[company->state.team].in_reserve += company->soldiers - company->state.deployed;

    note_losses(job, chronicle, TEAM_RED);
    note_losses(job, chronicle, TEAM_BLUE);
}

bool battle_is_over(rp_world *world) {
    const Chronicle *chronicle = rp_read_resource(world, Chronicle);
    const Tally *tallies = chronicle->state.tallies;
    uint64_t tick = rp_world_tick(world)->number;
    bool army_gone = remaining(&tallies[TEAM_RED]) == 0 || remaining(&tallies[TEAM_BLUE]) == 0;
    return tick > 0 && (army_gone || tick >= chronicle->nightfall_tick);
}

static void print_events(rp_world *world, const Chronicle *chronicle) {
    printf("%8s %6s %6s\n", "time", "red", "blue");
    for (uint32_t i = 0; i < chronicle->state.events.count; i++) {
        const Event *event = &chronicle->state.events.items[i];
        printf("%6.1f s %6d %6d   %s: %s %s\n", (double)event->tick / TICKS_PER_SECOND,
               event->fighting[TEAM_RED], event->fighting[TEAM_BLUE], team_name(event->team),
               rp_string_text(world, event->subject), rp_string_text(world, event->deed));
    }
}

static void print_row(const char *label, int32_t red, int32_t blue) {
    printf("%-8s %6d %6d\n", label, red, blue);
}

void print_account(rp_world *world) {
    const Chronicle *chronicle = rp_read_resource(world, Chronicle);
    const Tally *red = &chronicle->state.tallies[TEAM_RED];
    const Tally *blue = &chronicle->state.tallies[TEAM_BLUE];

    printf("%s\n\n", rp_string_text(world, chronicle->title));
    print_events(world, chronicle);
    printf("\n%-8s %6s %6s\n", "", "red", "blue");
    print_row("mustered", remaining(red) + losses(red), remaining(blue) + losses(blue));
    print_row("slain", red->slain, blue->slain);
    print_row("fled", red->fled, blue->fled);
    print_row("standing", remaining(red), remaining(blue));
    print_row("wounds", red->wounds, blue->wounds);
    print_row("ignited", red->times_ignited, blue->times_ignited);
    print_row("stunned", red->times_stunned, blue->times_stunned);

    double seconds = (double)rp_world_tick(world)->number / TICKS_PER_SECOND;
    if ((remaining(red) == 0) == (remaining(blue) == 0))
        printf("\nThe battle is undecided after %.1f s.\n", seconds);
    else
        printf("\n%s holds the field after %.1f s.\n",
               team_name(remaining(red) > 0 ? TEAM_RED : TEAM_BLUE), seconds);
}
