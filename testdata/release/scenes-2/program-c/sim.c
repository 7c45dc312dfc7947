/* A program written against release 2's header. Its arithmetic is exact, so its bits are the same everywhere.
 * Given the path of a trace, it records itself. */
#define LSD_IMPLEMENTATION
#include "lsd.h"

#include <stddef.h>
#include <string.h>

typedef struct {
    int32_t id, health;
} unit;

static struct {
    double position[2][3];
    int32_t gold, count;
    unit units[8];
} world;

static const void *save(void *user, size_t *size) {
    *size = sizeof world;
    return user;
}

static int load(void *user, const void *bytes, size_t size) {
    if (size != sizeof world) return 0;
    memcpy(user, bytes, size);
    return 1;
}

int main(int argc, char **argv) {
    const char *const names[] = {"red", "blue"};
    lsd_sim *sim = lsd_open(&(lsd_options){.trace = argc > 1 ? argv[1] : NULL, .scene = "scene.yaml"});
    double gain = lsd_param(sim, "gain", 1);
    lsd_id balls = lsd_objects(sim, names, 2);
    lsd_id gold = lsd_field(sim, LSD_WORLD, "gold", LSD_I32, 1, &world.gold);
    lsd_id units = lsd_table(sim, "units", "id", sizeof(unit), world.units, &world.count, 8);
    lsd_id push = lsd_axis(sim, "push", 0, -1, 1), fire = lsd_button(sim, "fire", 0), fired = lsd_event(sim, "fired");
    lsd_id aim = lsd_axes(sim, "aim", 1, 2, NULL, NULL), orders = lsd_command(sim, "orders", 0);
    lsd_draw(sim, balls, "sphere", NULL, NULL);
    lsd_add_shape(sim, lsd_object(sim, balls, 0), "box", NULL, NULL, (const double[]){0, 0, 1}, NULL);
    lsd_field(sim, balls, "position", LSD_F64, 3, world.position);
    lsd_fixed(sim, gold, 1.0 / 256);
    lsd_system(sim, gold, "economy");
    lsd_column(sim, units, "id", LSD_I32, 1, offsetof(unit, id));
    lsd_column(sim, units, "health", LSD_I32, 1, offsetof(unit, health));
    lsd_savestate(sim, save, load, &world);
    for (int going = lsd_start(sim); going && lsd_tick(sim) < 24; going = lsd_step(sim)) {
        double target[2] = {0.25, -0.5};
        const unsigned char *order;
        if (lsd_tick(sim) == 5) lsd_offer_packet(sim, orders, "\x07", 1);
        lsd_offer_values(sim, aim, target);
        order = (const unsigned char *)lsd_packet(sim, orders, 0, NULL);
        if (order) world.gold += order[0];
        world.position[0][1] += target[1];
        world.position[1][0] += gain * lsd_offer(sim, push, 0.25) * lsd_dt(sim);
        world.gold += 64;
        if (lsd_pressed(sim, fire)) lsd_emit(sim, fired, lsd_object(sim, balls, 1), LSD_NONE);
        world.count = (int32_t)(lsd_tick(sim) % 8);
        world.units[world.count].id = 100 - world.count;
        world.units[world.count].health = world.gold;
    }
    return lsd_close(sim);
}
