/* Offers a script of inputs, and logs what it gets in each step. A replay offers other values.
 *
 *     inputs LOG [TRACE]
 */
#define LSD_IMPLEMENTATION
#include "lsd.h"

#include <math.h>
#include <stdio.h>

enum { TICKS = 5 };

static void log_packets(FILE *log, lsd_sim *sim, lsd_id command) {
    for (size_t i = 0;; i++) {
        size_t size;
        const char *packet = lsd_packet(sim, command, i, &size);
        if (!packet) return;
        fprintf(log, " <%.*s>%s", (int)size, packet, (uintptr_t)packet % sizeof(double) ? " misaligned" : "");
    }
}

int main(int argc, char **argv) {
    static const double pushes[TICKS] = {0.25, 7, 0, -0.0, -9};
    static const double jumps[TICKS] = {1, 5, 0, 0, 1};
    FILE *log = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (!log) return 2;
    lsd_sim *sim = lsd_open(&(lsd_options){.trace = argv[2], .scene = "scene.yaml"});
    const double sign = lsd_replaying(sim) ? -1 : 1;
    lsd_id push = lsd_axis(sim, "push", 0, -1, 1);
    lsd_id aim = lsd_axes(sim, "aim", 1, 2, (double[]){-HUGE_VAL, 2}, (double[]){3, HUGE_VAL});
    lsd_id late = lsd_axis(sim, "late", 0, -HUGE_VAL, HUGE_VAL);
    lsd_id jump = lsd_button(sim, "jump", 1);
    lsd_id chat = lsd_command(sim, "chat", 0);
    lsd_id order = lsd_command(sim, "order", 1);
    double sum = 0;
    lsd_field(sim, LSD_WORLD, "sum", LSD_F64, 1, &sum);
    lsd_offer_packet(sim, chat, "early", 5);

    for (int going = lsd_start(sim); going && lsd_tick(sim) < TICKS; going = lsd_step(sim)) {
        int tick = (int)lsd_tick(sim);
        double aims[2] = {sign * 10, 20};
        sum += lsd_offer(sim, push, sign * pushes[tick]);
        fprintf(log, "push %g", lsd_offer(sim, push, 0.75)); /* the first offer wins */
        if (tick == 2) lsd_offer_values(sim, aim, aims);
        else lsd_values(sim, aim, aims);
        fprintf(log, ", aim %g %g, late %g", aims[0], aims[1], lsd_value(sim, late));
        fprintf(log, " %g", lsd_offer(sim, late, tick + 1));
        fprintf(log, ", jump %g", lsd_offer(sim, jump, jumps[tick]));
        fprintf(log, "%s%s,", lsd_pressed(sim, jump) ? " pressed" : "", lsd_released(sim, jump) ? " released" : "");
        if (tick == 1) {
            lsd_offer_packet(sim, order, "b", 1);
            lsd_offer_packet(sim, chat, "hello", 5);
            lsd_offer_packet(sim, order, NULL, 0);
            lsd_offer_packet(sim, order, "a", 1);
            lsd_offer_packet(sim, order, "a", 1);
        }
        log_packets(log, sim, chat);
        log_packets(log, sim, order);
        if (tick == 2) lsd_offer_packet(sim, order, "late", 4);
        fprintf(log, "\n");
    }
    fclose(log);
    return lsd_close(sim);
}
