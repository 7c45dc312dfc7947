/* The program of the benchmarks for C. Every number in it changes at every tick.
 *
 *     fields LENGTH TICKS [TRACE DETAIL]
 *
 * It has ten fields of LENGTH doubles each. With TRACE it records on its own.
 */
#define LSD_IMPLEMENTATION
#include "lsd.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIELDS = 10 };

int main(int argc, char **argv) {
    if (argc != 3 && argc != 5) {
        fprintf(stderr, "usage: fields LENGTH TICKS [TRACE DETAIL]\n");
        return 2;
    }
    size_t length = strtoul(argv[1], NULL, 10);
    unsigned long ticks = strtoul(argv[2], NULL, 10);
    double *state = calloc(FIELDS * length, sizeof *state);
    if (!state) return 2;

    const char *flags[] = {"--quiet", "--detail", argc == 5 ? argv[4] : NULL, NULL};
    lsd_options options = {.trace = argc == 5 ? argv[3] : NULL, .flags = flags};
    lsd_sim *sim = lsd_open(&options);
    for (size_t i = 0; i < FIELDS; i++) {
        char name[] = {'f', (char)('0' + i), 0};
        lsd_field(sim, LSD_WORLD, name, LSD_F64, length, state + i * length);
    }
    for (int going = lsd_start(sim); going && lsd_tick(sim) < ticks; going = lsd_step(sim)) {
        for (int i = 0; i < (int)(FIELDS * length); i++) state[i] += 0.001 * (i + 1);
    }
    free(state);
    return lsd_close(sim);
}
