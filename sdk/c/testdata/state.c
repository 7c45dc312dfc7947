/* Declares state in every way that lsd.h has. Each value is a simple function of the tick.
 *
 *     state [TRACE [NAME=VALUE...]]
 *
 * It includes the C library first, and takes its locale from the environment, as many programs do.
 */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define LSD_IMPLEMENTATION
#include "lsd.h"

enum { TICKS = 5, SLOTS = 8, LARGE = 20000 };

typedef struct Ball {
    char padding;
    float position[3];
    int16_t spin;
} Ball;

typedef struct Row {
    uint8_t padding;
    int64_t id;
    int32_t place[2];
    int alive;
} Row;

typedef struct State {
    uint8_t flag, u8;
    int8_t i8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64, matrix[2][3], large[LARGE];
    Ball balls[2];
    Row rows[SLOTS], pool[SLOTS], *moving;
    int tick, count;
} State;

static void advance(State *s, int tick, double gain) {
    s->tick = tick;
    s->flag = (uint8_t)(tick % 2);
    s->i8 = (int8_t)(INT8_MIN + tick);
    s->i16 = (int16_t)(INT16_MIN + tick);
    s->i32 = INT32_MIN + tick;
    s->i64 = INT64_MIN + tick;
    s->u8 = (uint8_t)(UINT8_MAX - tick);
    s->u16 = (uint16_t)(UINT16_MAX - tick);
    s->u32 = UINT32_MAX - (uint32_t)tick;
    s->u64 = UINT64_MAX - (uint64_t)tick;
    s->f32 = (float)tick / 4;
    s->f64 = gain * tick;
    for (int i = 0; i < 6; i++) s->matrix[i / 3][i % 3] = 10 * tick + i;
    for (int i = 0; i < LARGE; i++) s->large[i] = tick + i;
    for (int i = 0; i < 2; i++) s->balls[i] = (Ball){'x', {(float)tick, (float)i, 0.5f}, (int16_t)(100 * i + tick)};
    s->count = tick;
    for (int i = 0; i < SLOTS; i++) {
        s->rows[i] = (Row){0xff, 100 - i, {tick * 65536, i * 32768}, 1};
        s->pool[i] = (Row){0xff, i, {0, 0}, i == tick || i == 0 ? 256 : 0};
    }
    free(s->moving);
    s->moving = tick ? malloc(sizeof(Row)) : NULL;
    if (s->moving) s->moving[0] = s->rows[tick];
}

static void get_squares(void *user, void *values) {
    const State *s = user;
    double *squares = values;
    squares[0] = s->tick * s->tick;
    squares[1] = -squares[0];
}

static const void *get_moving(void *user, size_t *count) {
    const State *s = user;
    *count = s->moving ? 1 : 0;
    return s->moving;
}

static void declare_fields(lsd_sim *sim, State *s) {
    lsd_field(sim, LSD_WORLD, "flag", LSD_BOOL, 1, &s->flag);
    lsd_field(sim, LSD_WORLD, "i8", LSD_I8, 1, &s->i8);
    lsd_field(sim, LSD_WORLD, "i16", LSD_I16, 1, &s->i16);
    lsd_field(sim, LSD_WORLD, "i32", LSD_I32, 1, &s->i32);
    lsd_field(sim, LSD_WORLD, "i64", LSD_I64, 1, &s->i64);
    lsd_field(sim, LSD_WORLD, "large", LSD_F64, LARGE, s->large);
    lsd_field(sim, LSD_WORLD, "u8", LSD_U8, 1, &s->u8);
    lsd_field(sim, LSD_WORLD, "u16", LSD_U16, 1, &s->u16);
    lsd_field(sim, LSD_WORLD, "u32", LSD_U32, 1, &s->u32);
    lsd_field(sim, LSD_WORLD, "u64", LSD_U64, 1, &s->u64);
    lsd_solver_memory(sim, lsd_field(sim, LSD_WORLD, "f32", LSD_F32, 1, &s->f32));
    lsd_unit(sim, lsd_field(sim, LSD_WORLD, "f64", LSD_F64, 1, &s->f64), "m/s\xc2\xb2");
    lsd_field(sim, LSD_WORLD, "empty", LSD_F64, 0, NULL);
    lsd_dimensions(sim, lsd_field(sim, LSD_WORLD, "matrix", LSD_F64, 6, s->matrix), (size_t[]){2, 3}, 2);
    lsd_id places = lsd_field(sim, LSD_WORLD, "places", LSD_I32, 4, s->rows[0].place);
    lsd_stride(sim, places, sizeof(Row));
    lsd_dimensions(sim, places, (size_t[]){2, 2}, 2);
}

static lsd_id declare_objects(lsd_sim *sim, State *s) {
    lsd_field(sim, lsd_objects(sim, NULL, 0), "nobody", LSD_F64, 1, NULL);
    lsd_id post = lsd_objects(sim, (const char *[]){"post"}, 1);
    lsd_add_shape(sim, post, "cylinder", (double[]){0.1, 0.1, 2}, NULL, (double[]){0, 0, 1}, (double[]){0, 0, 0, 1});
    lsd_add_shape(sim, post, "sphere", NULL, (double[]){1, 1, 0, 1}, (double[]){0, 0, 2}, NULL);

    lsd_id balls = lsd_objects(sim, (const char *[]){"red", "a \"blue\" \\ b\xc3\xa4ll"}, 2);
    lsd_draw(sim, balls, "sphere", (double[]){0.25, 0.25, 0.25}, (double[]){1, 0, 0, 1});
    lsd_draw(sim, lsd_object(sim, balls, 1), NULL, NULL, (double[]){0, 0, 1, 1});
    lsd_stride(sim, lsd_field(sim, balls, "position", LSD_F32, 3, s->balls[0].position), sizeof(Ball));
    lsd_stride(sim, lsd_field(sim, balls, "spin", LSD_I16, 1, &s->balls[0].spin), sizeof(Ball));
    lsd_field_fn(sim, balls, "square", LSD_F64, 1, get_squares, s);
    return balls;
}

static void declare_tables(lsd_sim *sim, State *s) {
    lsd_id rows = lsd_table(sim, "rows", "id", sizeof(Row), s->rows, &s->count, SLOTS);
    lsd_fixed(sim, lsd_column(sim, rows, "position", LSD_I32, 2, offsetof(Row, place)), 1.0 / 65536);
    lsd_column(sim, rows, "id", LSD_I64, 1, offsetof(Row, id));
    lsd_draw(sim, rows, "sphere", NULL, NULL);

    lsd_id pool = lsd_table(sim, "pool", "id", sizeof(Row), s->pool, NULL, SLOTS);
    lsd_column(sim, pool, "id", LSD_I64, 1, offsetof(Row, id));
    lsd_alive(sim, pool, LSD_I32, offsetof(Row, alive));

    lsd_id moving = lsd_table_fn(sim, "moving", "id", sizeof(Row), get_moving, s);
    lsd_column(sim, moving, "id", LSD_I64, 1, offsetof(Row, id));
}

int main(int argc, char **argv) {
    static State s;
    setlocale(LC_ALL, "");
    lsd_options options = {.trace = argc > 1 && argv[1][0] ? argv[1] : NULL, .rate = 50};
    if (argc > 2) options.params = (const char *const *)argv + 2;
    lsd_sim *sim = lsd_open(&options);

    double gain = lsd_param(sim, "gain", 0.5), wind[] = {1, 2.5};
    long long seed = lsd_param_int(sim, "seed", 7);
    int quick = lsd_param_bool(sim, "quick", 0);
    const char *map = lsd_param_text(sim, "map", "plain");
    lsd_param_list(sim, "wind", wind, 2);

    declare_fields(sim, &s);
    lsd_id balls = declare_objects(sim, &s);
    declare_tables(sim, &s);
    lsd_event(sim, "never");
    lsd_id hit = lsd_event(sim, "hit");

    advance(&s, 0, gain);
    for (int going = lsd_start(sim); going && lsd_tick(sim) < TICKS; going = lsd_step(sim)) {
        advance(&s, (int)lsd_tick(sim) + 1, gain);
        if (s.tick == 2) lsd_emit(sim, hit, lsd_object(sim, balls, 0), LSD_NONE);
        if (s.tick == 3) lsd_emit(sim, hit, lsd_object(sim, balls, 1), lsd_object(sim, balls, 0));
    }
    free(s.moving);
    fprintf(stderr, "gain %g, seed %lld, quick %d, map %s, wind %g %g, time %g\n", lsd_param(sim, "gain", 0.5), seed,
            quick, map, wind[0], wind[1], lsd_time(sim));
    return lsd_close(sim);
}
