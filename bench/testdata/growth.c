/* The program of BenchmarkGrowth. Every number in it changes at every tick.
 *
 *     growth FIELDS OBJECT_FIELDS ROWS
 *
 * It has so many fields of the world, so many of one object, and a table of so many rows.
 */
#define LSD_IMPLEMENTATION
#include "lsd.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int64_t id;
    double health;
} unit;

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: growth FIELDS OBJECT_FIELDS ROWS\n");
        return 2;
    }
    size_t of_world = strtoul(argv[1], NULL, 10);
    size_t fields = of_world + strtoul(argv[2], NULL, 10);
    size_t rows = strtoul(argv[3], NULL, 10);
    double *values = calloc(fields, sizeof *values);
    unit *units = calloc(rows, sizeof *units);
    if (!values || !units) abort();

    lsd_sim *sim = lsd_open(NULL);
    const char *oids[] = {"ball"};
    lsd_id ball = lsd_objects(sim, oids, 1);
    for (size_t i = 0; i < fields; i++) {
        char name[32];
        snprintf(name, sizeof name, "f%lu", (unsigned long)i);
        lsd_field(sim, i < of_world ? LSD_WORLD : ball, name, LSD_F64, 1, values + i);
    }
    lsd_id table = lsd_table(sim, "units", "id", sizeof *units, units, NULL, rows);
    lsd_column(sim, table, "id", LSD_I64, 1, offsetof(unit, id));
    lsd_column(sim, table, "health", LSD_F64, 1, offsetof(unit, health));
    for (size_t i = 0; i < rows; i++) units[i].id = (int64_t)(rows - i); /* so that lsd has to sort them */

    for (int going = lsd_start(sim); going; going = lsd_step(sim)) {
        for (size_t i = 0; i < fields; i++) values[i] += 0.001 * (double)(i + 1);
        for (size_t i = 0; i < rows; i++) units[i].health += 0.001 * (double)(i + 1);
    }
    int status = lsd_close(sim);
    free(values);
    free(units);
    return status;
}
