/* A small strategy game for two players. It uses only integers, so that every peer that applies
 * the same orders computes the same game. */
#ifndef GAME_H
#define GAME_H

#include <stddef.h>
#include <stdint.h>

/* A number with 16 bits after the point. */
typedef int32_t Fixed;

enum { ONE = 65536, PLAYERS = 2, MAX_UNITS = 64, MAP_SIZE = 32, TICK_RATE = 20 };

/* An order travels as three bytes: its kind, and a place on the map. */
enum { ORDER_NONE, ORDER_TRAIN, ORDER_RALLY, ORDER_ARMOUR };
enum { ORDER_SIZE = 3 };

typedef struct Unit {
    uint32_t id;
    uint8_t owner;
    uint8_t reload; /* ticks until it can shoot */
    Fixed position[2];
    Fixed health;
} Unit;

typedef struct Player {
    int32_t gold;
    uint8_t armour;
    Fixed rally[2]; /* where its units go */
} Player;

typedef struct Game {
    uint32_t tick;
    uint32_t next_id;
    Player players[PLAYERS];
    int unit_count;
    Unit units[MAX_UNITS];
} Game;

void game_init(Game *game);
/* Applies an order. One that is malformed, or that the player cannot afford, does nothing. */
void game_order(Game *game, int seat, const uint8_t *order, size_t size);
void game_update(Game *game);
/* Returns what is wrong with the game, or NULL. */
const char *game_check(const Game *game);

#endif
