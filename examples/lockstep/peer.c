/* One peer of a match. It plays SEAT, and hears the other peer on stdin and answers on stdout.
 *
 *     peer SEAT [TRACE]
 *
 * This is the only file that knows of lsd. When lsd starts it, the orders come from lsd.
 */
#define LSD_IMPLEMENTATION
#include "lsd.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "game.h"

enum { MATCH_TICKS = 60 * TICK_RATE };

static uint32_t random_below(uint32_t *seed, uint32_t limit) {
    *seed = *seed * 1664525u + 1013904223u;
    return (*seed >> 16) % limit;
}

/* Stands for the player at this peer, who gives an order in about one tick of four. */
static void ask_player(uint32_t *seed, uint8_t order[ORDER_SIZE]) {
    uint32_t roll = random_below(seed, 200);
    order[0] = roll < 3 ? ORDER_ARMOUR : roll < 9 ? ORDER_TRAIN : roll < 50 ? ORDER_RALLY : ORDER_NONE;
    order[1] = (uint8_t)(MAP_SIZE / 4 + random_below(seed, MAP_SIZE / 2));
    order[2] = (uint8_t)(MAP_SIZE / 4 + random_below(seed, MAP_SIZE / 2));
}

/* Sends our order for this tick, and waits for theirs. It returns 0 if the other peer has left. */
static int exchange(const uint8_t ours[ORDER_SIZE], uint8_t theirs[ORDER_SIZE]) {
    printf("%hhu %hhu %hhu\n", ours[0], ours[1], ours[2]);
    fflush(stdout);
    return scanf("%hhu %hhu %hhu", &theirs[0], &theirs[1], &theirs[2]) == ORDER_SIZE;
}

/* Tells lsd what the state is. Two tables share the units, because two subsystems write them. */
static void declare(lsd_sim *sim, Game *game) {
    lsd_id bodies = lsd_table(sim, "bodies", "id", sizeof(Unit), game->units, &game->unit_count, MAX_UNITS);
    lsd_system(sim, bodies, "movement");
    lsd_column(sim, bodies, "id", LSD_U32, 1, offsetof(Unit, id));
    lsd_fixed(sim, lsd_column(sim, bodies, "position", LSD_I32, 2, offsetof(Unit, position)), 1.0 / ONE);

    lsd_id units = lsd_table(sim, "units", "id", sizeof(Unit), game->units, &game->unit_count, MAX_UNITS);
    lsd_system(sim, units, "combat");
    lsd_column(sim, units, "id", LSD_U32, 1, offsetof(Unit, id));
    lsd_column(sim, units, "owner", LSD_U8, 1, offsetof(Unit, owner));
    lsd_column(sim, units, "reload", LSD_U8, 1, offsetof(Unit, reload));
    lsd_fixed(sim, lsd_column(sim, units, "health", LSD_I32, 1, offsetof(Unit, health)), 1.0 / ONE);

    lsd_id gold = lsd_field(sim, LSD_WORLD, "gold", LSD_I32, PLAYERS, &game->players[0].gold);
    lsd_id armour = lsd_field(sim, LSD_WORLD, "armour", LSD_U8, PLAYERS, &game->players[0].armour);
    lsd_stride(sim, gold, sizeof(Player));
    lsd_stride(sim, armour, sizeof(Player));
    lsd_system(sim, gold, "economy");
    lsd_system(sim, armour, "economy");
}

/* Applies every order that counts for this tick, whether it is live or recorded. */
static void apply_orders(lsd_sim *sim, lsd_id command, Game *game, int seat) {
    for (size_t i = 0;; i++) {
        size_t size;
        const uint8_t *order = lsd_packet(sim, command, i, &size);
        if (!order) return;
        game_order(game, seat, order, size);
    }
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || (strcmp(argv[1], "0") != 0 && strcmp(argv[1], "1") != 0)) {
        fprintf(stderr, "usage: peer SEAT [TRACE], where SEAT is 0 or 1\n");
        return 2;
    }
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN); /* the other peer may leave at any time */
#endif
    int our_seat = argv[1][0] - '0';
    uint32_t seed = (uint32_t)our_seat + 1;
    Game game;
    game_init(&game);

    lsd_sim *sim = lsd_open(&(lsd_options){.trace = argv[2], .scene = "scene.yaml"});
    const lsd_id commands[PLAYERS] = {lsd_command(sim, "order", 0), lsd_command(sim, "order", 1)};
    declare(sim, &game);

    for (int going = lsd_start(sim); going && game.tick < MATCH_TICKS; going = lsd_step(sim)) {
        uint8_t orders[PLAYERS][ORDER_SIZE] = {{ORDER_NONE}, {ORDER_NONE}};
        if (!lsd_replaying(sim)) {
            ask_player(&seed, orders[our_seat]);
            if (!exchange(orders[our_seat], orders[1 - our_seat])) break;
        }
        for (int seat = 0; seat < PLAYERS; seat++) {
            if (orders[seat][0] != ORDER_NONE) lsd_offer_packet(sim, commands[seat], orders[seat], ORDER_SIZE);
            apply_orders(sim, commands[seat], &game, seat);
        }
        game_update(&game);
        const char *problem = game_check(&game);
        if (problem) lsd_fail(sim, "health", problem);
    }
    return lsd_close(sim);
}
