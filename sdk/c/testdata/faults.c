/* Misuses lsd.h, or ends its run, in the way that its argument names.
 *
 *     faults WAY [TRACE [SCENE]]
 */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is the standard's */
#define LSD_IMPLEMENTATION
#include "lsd.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICKS = 6, SLOTS = 4 };

typedef struct Row {
    int32_t id, value;
} Row;

typedef struct Program {
    const char *way;
    lsd_sim *sim;
    lsd_id field, table, axis, command, event;
    double x, spare[4];
    Row rows[SLOTS];
    int count;
} Program;

static int is(const Program *p, const char *way) { return !strcmp(p->way, way); }

static void step_inside(void *user, void *values) {
    (void)values;
    lsd_step(user);
}

static void misdeclare(Program *p) {
    lsd_sim *sim = p->sim;
    if (is(p, "null_name")) lsd_event(sim, NULL);
    if (is(p, "null_data")) lsd_field(sim, LSD_WORLD, "y", LSD_F64, 1, NULL);
    if (is(p, "swapped")) lsd_field(sim, LSD_WORLD, "y", (lsd_type)12, LSD_F64, p->spare);
    if (is(p, "negative_length")) lsd_field(sim, LSD_WORLD, "y", LSD_F64, (size_t)-1, p->spare);
    if (is(p, "wrong_owner")) lsd_field(sim, p->table, "y", LSD_F64, 1, p->spare);
    if (is(p, "no_such_id")) lsd_unit(sim, 99, "m");
    if (is(p, "no_such_object")) lsd_object(sim, lsd_objects(sim, (const char *[]){"a"}, 1), 1);
    if (is(p, "short_stride")) lsd_stride(sim, lsd_field(sim, LSD_WORLD, "y", LSD_F64, 2, p->spare), 2);
    if (is(p, "dimensions")) lsd_dimensions(sim, p->field, (size_t[]){2, 2}, 2);
    if (is(p, "fixed_float")) lsd_fixed(sim, p->field, 0.5);
    if (is(p, "fixed_zero")) lsd_fixed(sim, lsd_field(sim, LSD_WORLD, "y", LSD_I32, 1, &p->count), 0);
    if (is(p, "unit_twice")) lsd_unit(sim, p->field, "s");
    if (is(p, "past_row")) lsd_column(sim, p->table, "value", LSD_I64, 1, offsetof(Row, value));
    if (is(p, "no_key")) lsd_table(sim, "other", "id", sizeof(Row), p->rows, NULL, SLOTS);
    if (is(p, "restorable_pool")) lsd_alive(sim, p->table, LSD_I32, offsetof(Row, value));
    if (is(p, "limits")) lsd_axis(sim, "turn", 0, 1, -1);
    if (is(p, "nan_scale")) lsd_draw(sim, p->table, NULL, (double[]){1, NAN, 1}, NULL);
    if (is(p, "step_first")) lsd_step(sim);
    if (is(p, "step_inside")) lsd_field_fn(sim, LSD_WORLD, "y", LSD_F64, 1, step_inside, sim);
    if (is(p, "bad_name")) lsd_event(sim, "Bad Name");
}

/* A child that goes on calling lsd.h must not disturb its parent's run. */
static void fork_and_step(Program *p) {
    pid_t child = fork();
    if (child == 0) {
        p->x = -1;
        lsd_step(p->sim);
        _exit(lsd_close(p->sim));
    }
    waitpid(child, NULL, 0);
}

static void play_on(int number) { (void)number; }

/* Signals the whole process group, as a terminal does. The test has given the program its own. */
static void press_ctrl_c(void) {
    signal(SIGINT, play_on);
    kill(0, SIGINT);
}

/* Fails with a name and a message of 2 MiB: 3,998 times "a", and then a character over and over. */
static void fail_at_length(lsd_sim *sim, const char *character) {
    const size_t plain = 3998;
    static char text[1 << 21];
    memset(text, 'a', plain);
    for (size_t i = plain; i < sizeof text - 1; i++) text[i] = character[(i - plain) % strlen(character)];
    lsd_fail(sim, text, text);
}

/* Kills the lsd that the program started, and waits until its pipes are closed. */
static void kill_lsd(const lsd_sim *sim) {
    kill(sim->link.child, SIGKILL);
    waitpid(sim->link.child, NULL, 0);
}

/* Dies of an input that only the live run offers. */
static void crash_on_input(const Program *p) {
    int live = !lsd_replaying(p->sim);
    if (is(p, "crash_on_axis") && lsd_offer(p->sim, p->axis, live) > 0) raise(SIGKILL);
    if (is(p, "abort_on_axis") && lsd_offer(p->sim, p->axis, live) > 0) lsd_abort(p->sim, "it was pushed");
    if (!is(p, "crash_on_packet")) return;
    if (live) lsd_offer_packet(p->sim, p->command, "x", 1);
    if (lsd_packet(p->sim, p->command, 0, NULL)) raise(SIGKILL);
}

static void misplay(Program *p) {
    static const char packet[1 << 20] = {0};
    lsd_sim *sim = p->sim;
    if (is(p, "late_field")) lsd_field(sim, LSD_WORLD, "y", LSD_F64, 1, p->spare);
    if (is(p, "late_param")) lsd_param(sim, "gain", 1);
    if (is(p, "start_twice")) lsd_start(sim);
    if (is(p, "wrong_kind")) lsd_pressed(sim, p->axis);
    if (is(p, "nan_offer")) lsd_offer(sim, p->axis, NAN);
    if (is(p, "largest_packet")) lsd_offer_packet(sim, p->command, packet, sizeof packet - 4);
    if (is(p, "long_packet")) lsd_offer_packet(sim, p->command, packet, sizeof packet - 3);
    if (is(p, "emit_field")) lsd_emit(sim, p->event, p->field, LSD_NONE);
    if (is(p, "count")) p->count = -1;
    if (is(p, "abort")) lsd_abort(sim, "the solver is at 100%s");
    if (is(p, "fail")) lsd_fail(sim, "energy", "it grew");
    if (is(p, "fail_unnamed")) lsd_fail(sim, "", NULL);
    if (is(p, "fail_and_nan")) {
        lsd_fail(sim, "energy", NULL);
        p->x = NAN;
    }
    if (is(p, "fail_long")) fail_at_length(sim, "\xe2\x82\xac");
    if (is(p, "fail_long_binary")) fail_at_length(sim, "\x82");
    if (is(p, "ctrl_c")) press_ctrl_c();
    if (is(p, "kill_lsd") || is(p, "kill_lsd_and_flood")) kill_lsd(sim);
    if (is(p, "kill_lsd_and_flood")) {
        lsd_offer_packet(sim, p->command, packet, sizeof packet - 4);
        lsd_offer_packet(sim, p->command, packet, sizeof packet - 4);
    }
    crash_on_input(p);
    if (is(p, "fork")) fork_and_step(p);
    if (is(p, "exit")) _exit(0);
    if (is(p, "environment") && getenv("LSD_PIPES")) lsd_abort(sim, "LSD_PIPES is still set");
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    Program p = {.way = argv[1]};
    lsd_options options = {.trace = argv[2], .restorable = is(&p, "restorable_pool")};
    if (is(&p, "step") || is(&p, "rate_and_step")) options.step = 0.015;
    if (is(&p, "rate_and_step")) options.rate = 30;
    if (argc > 3) options.scene = argv[3];
    p.sim = lsd_open(&options);
    p.field = lsd_field(p.sim, LSD_WORLD, "x", LSD_F64, 1, &p.x);
    lsd_unit(p.sim, p.field, "m");
    p.table = lsd_table(p.sim, "rows", "id", sizeof(Row), p.rows, &p.count, SLOTS);
    lsd_column(p.sim, p.table, "id", LSD_I32, 1, offsetof(Row, id));
    p.axis = lsd_axis(p.sim, "push", 0, -1, 1);
    p.command = lsd_command(p.sim, "order", 0);
    p.event = lsd_event(p.sim, "hit");
    misdeclare(&p);
    if (is(&p, "never_started")) return lsd_close(p.sim);
    if (is(&p, "fail_first")) lsd_fail(p.sim, "energy", "it grew");
    for (int going = lsd_start(p.sim); going && lsd_tick(p.sim) < TICKS; going = lsd_step(p.sim)) {
        p.x += lsd_dt(p.sim);
        if (lsd_tick(p.sim) == 2) misplay(&p);
    }
    if (is(&p, "fail_last")) lsd_fail(p.sim, "energy", "it grew");
    printf("tick %d, x %g, failed %d, error %d\n", (int)lsd_tick(p.sim), p.x, lsd_failed(p.sim),
           lsd_error(p.sim) != NULL);
    return lsd_close(p.sim);
}
