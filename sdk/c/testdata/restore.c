/* A program that lsd takes back in time. With the parameter `hide`, its claim is false.
 *
 *     restore fields|savestate|refuse
 */
#define LSD_IMPLEMENTATION
#include "lsd.h"

#include <stdio.h>
#include <string.h>

enum { SLOTS = 6 };

typedef struct Row {
    uint32_t id;
    double age;
} Row;

typedef struct State {
    uint32_t random;
    Row pair[2];
    Row rows[SLOTS];
    int count;
} State;

static const void *save(void *user, size_t *size) {
    *size = sizeof(State);
    return user;
}

static int load(void *user, const void *bytes, size_t size) {
    if (size != sizeof(State)) return 0;
    *(State *)user = *(const State *)bytes;
    return 1;
}

static int refuse(void *user, const void *bytes, size_t size) {
    (void)user;
    (void)bytes;
    (void)size;
    return 0;
}

static const void *get_rows(void *user, size_t *count) {
    const State *s = user;
    *count = (size_t)s->count;
    return s->rows;
}

static void get_double(void *user, void *values) { *(double *)values = 2 * ((const State *)user)->pair[0].age; }

static void declare_columns(lsd_sim *sim, lsd_id table) {
    lsd_column(sim, table, "id", LSD_U32, 1, offsetof(Row, id));
    lsd_column(sim, table, "age", LSD_F64, 1, offsetof(Row, age));
}

int main(int argc, char **argv) {
    static State s;
    const char *way = argc > 1 ? argv[1] : "fields";
    lsd_sim *sim = lsd_open(&(lsd_options){.restorable = !strcmp(way, "fields")});
    uint32_t hidden = 0, hide = (uint32_t)lsd_param_bool(sim, "hide", 0);
    if (!strcmp(way, "fields")) lsd_field(sim, LSD_WORLD, "random", LSD_U32, 1, &s.random);
    else lsd_savestate(sim, save, strcmp(way, "refuse") ? load : refuse, &s);
    lsd_field_fn(sim, LSD_WORLD, "twice", LSD_F64, 1, get_double, &s);
    lsd_stride(sim, lsd_field(sim, LSD_WORLD, "ages", LSD_F64, 2, &s.pair[0].age), sizeof(Row));
    declare_columns(sim, lsd_table_fn(sim, "derived", "id", sizeof(Row), get_rows, &s));
    declare_columns(sim, lsd_table(sim, "rows", "id", sizeof(Row), s.rows, &s.count, SLOTS));

    for (int going = lsd_start(sim); going; going = lsd_step(sim)) {
        hidden += hide;
        s.random = s.random * 1664525u + 1013904223u;
        s.pair[0].age += (s.random >> 24) + hidden;
        s.pair[1].age += lsd_time(sim);
        for (int i = 0; i < s.count; i++) s.rows[i].age += 1;
        if (s.count == SLOTS) s.count = (int)(s.random >> 30);
        s.rows[s.count++] = (Row){(uint32_t)lsd_tick(sim), 0};
    }
    return lsd_close(sim);
}
