#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNIT_COST = 20,
    ARMOUR_COST = 30,
    MAX_ARMOUR = 3,
    RELOAD_TICKS = 8,
    FULL_HEALTH = 10 * ONE,
    SPEED = ONE * 3 / 10,
    RANGE = 4 * ONE,
    ATTACK = 3 * ONE,
    ARMOUR_PER_LEVEL = ONE * 14 / 10,
    MIN_DAMAGE = ONE / 2
};

void game_init(Game *game) {
    memset(game, 0, sizeof *game);
    game->next_id = 1;
    for (int seat = 0; seat < PLAYERS; seat++) {
        Player *player = &game->players[seat];
        player->gold = UNIT_COST;
        player->rally[0] = player->rally[1] = MAP_SIZE / 2 * ONE;
    }
}

void game_order(Game *game, int seat, const uint8_t *order, size_t size) {
    Player *player = &game->players[seat];
    if (size != ORDER_SIZE) return;
    Fixed x = order[1] % MAP_SIZE * ONE, y = order[2] % MAP_SIZE * ONE;
    if (order[0] == ORDER_RALLY) {
        player->rally[0] = x;
        player->rally[1] = y;
    } else if (order[0] == ORDER_TRAIN && player->gold >= UNIT_COST && game->unit_count < MAX_UNITS) {
        Unit *unit = &game->units[game->unit_count++];
        *unit = (Unit){.id = game->next_id++,
                       .owner = (uint8_t)seat,
                       .position = {seat * MAP_SIZE * ONE, y},
                       .health = FULL_HEALTH};
        player->gold -= UNIT_COST;
    } else if (order[0] == ORDER_ARMOUR && player->gold >= ARMOUR_COST && player->armour < MAX_ARMOUR) {
        player->armour++;
        player->gold -= ARMOUR_COST;
    }
}

static Fixed distance(const Fixed a[2], const Fixed b[2]) { return abs(a[0] - b[0]) + abs(a[1] - b[1]); }

static Unit *enemy_in_range(Game *game, const Unit *unit) {
    for (int i = 0; i < game->unit_count; i++) {
        Unit *other = &game->units[i];
        if (other->owner != unit->owner && distance(unit->position, other->position) <= RANGE) return other;
    }
    return NULL;
}

/* A unit walks to its rally point, and stops to fight on the way. */
static void move(Game *game, Unit *unit) {
    const Fixed *goal = game->players[unit->owner].rally;
    Fixed left = distance(unit->position, goal);
    if (left < SPEED || enemy_in_range(game, unit)) return;
    for (int axis = 0; axis < 2; axis++) {
        unit->position[axis] += (Fixed)((int64_t)(goal[axis] - unit->position[axis]) * SPEED / left);
    }
}

static Fixed damage_to(const Player *defender) {
    Fixed damage = ATTACK - defender->armour * ARMOUR_PER_LEVEL;
#ifndef PLANTED_BUG /* Without this line a hit does too little at armour 2, and heals at armour 3. */
    if (damage < MIN_DAMAGE) damage = MIN_DAMAGE;
#endif
    return damage;
}

static void fight(Game *game, Unit *unit) {
    Unit *target = enemy_in_range(game, unit);
    if (unit->reload) unit->reload--;
    if (unit->reload || !target) return;
    unit->reload = RELOAD_TICKS;
    target->health -= damage_to(&game->players[target->owner]);
    fprintf(stderr, "tick %lu: unit %lu is hit, and has %g left\n", (unsigned long)game->tick,
            (unsigned long)target->id, (double)target->health / ONE);
}

/* The last unit takes the place of one that has died, so the array is in no useful order. */
static void remove_dead(Game *game) {
    for (int i = game->unit_count - 1; i >= 0; i--) {
        if (game->units[i].health <= 0) game->units[i] = game->units[--game->unit_count];
    }
}

void game_update(Game *game) {
    game->tick++;
    for (int seat = 0; seat < PLAYERS; seat++) game->players[seat].gold++;
    for (int i = 0; i < game->unit_count; i++) move(game, &game->units[i]);
    for (int i = 0; i < game->unit_count; i++) fight(game, &game->units[i]);
    remove_dead(game);
}

const char *game_check(const Game *game) {
    for (int i = 0; i < game->unit_count; i++) {
        if (game->units[i].health > FULL_HEALTH) return "a unit has more than full health";
    }
    return NULL;
}
