/* lsd.h lets lsd record, replay and gate a simulation written in C or C++. MIT licence.
 *
 * Include it wherever you call it. In exactly one file, define LSD_IMPLEMENTATION first:
 *
 *     #define LSD_IMPLEMENTATION
 *     #include "lsd.h"
 *
 *     lsd_sim *sim = lsd_open(NULL);
 *     lsd_field(sim, LSD_WORLD, "height", LSD_F64, 1, &height);
 *     lsd_start(sim);
 *     do {
 *         height -= 0.1;
 *     } while (lsd_step(sim) && height > 0);
 *     return lsd_close(sim);
 *
 * Strings and option values are copied. The state that you declare must stay where it is until
 * the last lsd_step. A sim is for one thread at a time.
 *
 * A call that is misused prints why on stderr and ends the run as an error. Later calls then do
 * nothing, lsd_step returns 0, and lsd_close returns 2. So you need not check each call. The
 * process exits, with status 2, only if lsd has gone or speaks another version of the protocol,
 * or if memory has run out.
 *
 * docs/programs-c.md is the manual, and docs/program-protocol.md specifies what is sent.
 */
#ifndef LSD_H
#define LSD_H

#include <stddef.h>
#include <stdint.h>

/* Define LSD_SHARED when you build a shared library, to export the functions. */
#ifndef LSD_API
#if defined(LSD_SHARED) && defined(LSD_IMPLEMENTATION) && defined(_WIN32)
#define LSD_API __declspec(dllexport)
#elif defined(LSD_SHARED) && defined(LSD_IMPLEMENTATION)
#define LSD_API __attribute__((visibility("default")))
#else
#define LSD_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* One run of a simulation. */
typedef struct lsd_sim lsd_sim;

/* Something that was declared. A call that fails returns -1. */
typedef int32_t lsd_id;

enum {
    LSD_WORLD = 0, /* the owner of a field that belongs to no object */
    LSD_NONE = 0   /* no object, in lsd_emit */
};

typedef enum lsd_type {
    LSD_BOOL, /* one byte, which holds 0 or 1 */
    LSD_I8,
    LSD_I16,
    LSD_I32,
    LSD_I64,
    LSD_U8,
    LSD_U16,
    LSD_U32,
    LSD_U64,
    LSD_F32,
    LSD_F64
} lsd_type;

/* Zero is the default of every option. When lsd starts the program, only restorable counts. */
typedef struct lsd_options {
    const char *trace;         /* record to this file */
    const char *scene;         /* the manifest that replays it, which a golden needs */
    const char *const *params; /* "NAME=VALUE" strings, then NULL; the trace stores them */
    const char *const *flags;  /* more arguments for `lsd record`, then NULL */
    double step;               /* the seconds in a tick, in place of rate */
    int32_t rate;              /* ticks a second; by default the scene's, or 60 */
    int32_t restorable;        /* the state declared in place is all there is, and lsd may write it */
} lsd_options;

/* ---- The run ---- */

/* Connects to the lsd that started this program. Failing that, it starts one if there is a trace
 * to record. With neither, the program simply runs. options may be NULL; the result never is. */
LSD_API lsd_sim *lsd_open(const lsd_options *options);
/* Sends tick 0. Declare everything before it. It returns 0 if the run is already over. */
LSD_API int lsd_start(lsd_sim *sim);
/* Sends a tick, and waits for the next inputs. It returns 0 once the run is over. */
LSD_API int lsd_step(lsd_sim *sim);
/* Ends the run as complete, waits until the trace is whole, and frees sim. It returns a status
 * for main: 0, 1 after a failed check, or 2 after an error. If lsd started the program, a failed
 * check is lsd's to report, and the status is 0. */
LSD_API int lsd_close(lsd_sim *sim);
/* Reports a failed check, which ends the run with this step. It may also come after the loop.
 * The name and the message are each cut after 4,000 characters. */
LSD_API void lsd_fail(lsd_sim *sim, const char *name, const char *message);
/* Ends the run as an error, because the program cannot go on. Call lsd_close as usual. */
LSD_API void lsd_abort(lsd_sim *sim, const char *message);

LSD_API const char *lsd_error(const lsd_sim *sim); /* the first error, or NULL */
LSD_API int lsd_failed(const lsd_sim *sim);        /* whether lsd_fail was called */
LSD_API int lsd_replaying(const lsd_sim *sim);     /* whether lsd started the program */
LSD_API double lsd_dt(const lsd_sim *sim);         /* the seconds in a tick */
LSD_API uint64_t lsd_tick(const lsd_sim *sim);     /* the tick that this step starts from */
LSD_API double lsd_time(const lsd_sim *sim);       /* that tick, in seconds */

/* ---- Parameters: each returns the value that was given, or else the fallback ---- */

LSD_API double lsd_param(lsd_sim *sim, const char *name, double fallback);
LSD_API int64_t lsd_param_int(lsd_sim *sim, const char *name, int64_t fallback);
LSD_API int lsd_param_bool(lsd_sim *sim, const char *name, int fallback);
/* It returns the pointer fallback itself, or text that lasts until lsd_close. */
LSD_API const char *lsd_param_text(lsd_sim *sim, const char *name, const char *fallback);
/* values holds the fallback, and gets the list that was given. */
LSD_API void lsd_param_list(lsd_sim *sim, const char *name, double *values, size_t length);

/* ---- Objects ---- */

/* Declares a group of named objects. */
LSD_API lsd_id lsd_objects(lsd_sim *sim, const char *const *oids, size_t count);
/* Returns one object of a group. */
LSD_API lsd_id lsd_object(lsd_sim *sim, lsd_id group, size_t index);
/* Says how a group, an object or a table's rows are drawn. scale has 3 numbers, and color 4.
 * NULL leaves a part as it is. */
LSD_API void lsd_draw(lsd_sim *sim, lsd_id id, const char *mesh, const double *scale, const double *color);
/* Adds a shape to a group's objects or to one, which are then drawn as their shapes. position has
 * 3 numbers, and rotation is x, y, z, w. NULL gives a part its default. */
LSD_API void lsd_add_shape(lsd_sim *sim, lsd_id id, const char *mesh, const double *scale, const double *color,
                           const double *position, const double *rotation);

/* ---- State ---- */

/* Declares a field that is read in place after each step. owner is LSD_WORLD, a group or an
 * object. One value is length scalars, and data has one value for each object. */
LSD_API lsd_id lsd_field(lsd_sim *sim, lsd_id owner, const char *name, lsd_type type, size_t length, void *data);
/* Declares a field that get provides after each step. It must fill values, packed. */
LSD_API lsd_id lsd_field_fn(lsd_sim *sim, lsd_id owner, const char *name, lsd_type type, size_t length,
                            void (*get)(void *user, void *values), void *user);
/* Says that a field is a member of an array of structs. bytes is the distance from one object's
 * value to the next. For a field of the world, it is that between items of the first dimension. */
LSD_API void lsd_stride(lsd_sim *sim, lsd_id field, size_t bytes);

/* Declares entities that come and go: the first *count structs of an array with room for
 * capacity. If count is NULL, they are all of them. key names the column that identifies one. */
LSD_API lsd_id lsd_table(lsd_sim *sim, const char *name, const char *key, size_t row_size, void *rows, int *count,
                         size_t capacity);
/* Declares a table whose array may move. get returns it after each step, and sets count. */
LSD_API lsd_id lsd_table_fn(lsd_sim *sim, const char *name, const char *key, size_t row_size,
                            const void *(*get)(void *user, size_t *count), void *user);
/* Declares the member of a table's struct that is at offset, as offsetof gives it. */
LSD_API lsd_id lsd_column(lsd_sim *sim, lsd_id table, const char *name, lsd_type type, size_t length, size_t offset);
/* Makes a table a pool: a struct is left out while its integer member at offset is 0. */
LSD_API void lsd_alive(lsd_sim *sim, lsd_id table, lsd_type type, size_t offset);

/* Gives the value of a field or a column several dimensions, whose product is its length. */
LSD_API void lsd_dimensions(lsd_sim *sim, lsd_id id, const size_t *dimensions, size_t count);
/* Sets the unit of a field or a column, for reports. */
LSD_API void lsd_unit(lsd_sim *sim, lsd_id id, const char *unit);
/* Marks a field or a column as fixed-point: the integer 1 stands for step. */
LSD_API void lsd_fixed(lsd_sim *sim, lsd_id id, double step);
/* Names the subsystem that writes a field or a table, for reports. */
LSD_API void lsd_system(lsd_sim *sim, lsd_id id, const char *system);
/* Marks a field as a warm start or a cache: it is restored, and not compared under a tolerance. */
LSD_API void lsd_solver_memory(lsd_sim *sim, lsd_id field);

/* Lets lsd go back in time by opaque bytes. save returns the whole state and sets size. Its bytes
 * must last until the lsd_start or lsd_step that called it returns. load takes such bytes back.
 * They may come from a trace, so it must check them, and return 0 to refuse them. */
LSD_API void lsd_savestate(lsd_sim *sim, const void *(*save)(void *user, size_t *size),
                           int (*load)(void *user, const void *bytes, size_t size), void *user);

/* ---- Events ---- */

LSD_API lsd_id lsd_event(lsd_sim *sim, const char *name);
/* Reports an event in this step. a and b are objects, or LSD_NONE. */
LSD_API void lsd_emit(lsd_sim *sim, lsd_id event, lsd_id a, lsd_id b);

/* ---- Inputs ---- */

/* Declares an axis, which is clamped. -HUGE_VAL and HUGE_VAL stand for no limit. */
LSD_API lsd_id lsd_axis(lsd_sim *sim, const char *name, int seat, double low, double high);
/* Declares an axis of several values. low and high have a limit for each, or are NULL. */
LSD_API lsd_id lsd_axes(lsd_sim *sim, const char *name, int seat, size_t length, const double *low, const double *high);
LSD_API lsd_id lsd_button(lsd_sim *sim, const char *name, int seat);
/* Declares a stream of packets, each of which counts for one step. */
LSD_API lsd_id lsd_command(lsd_sim *sim, const char *name, int seat);

/* Returns this step's value of an axis, or 0 or 1 for a button. */
LSD_API double lsd_value(lsd_sim *sim, lsd_id action);
/* Copies this step's values of an axis of several. */
LSD_API void lsd_values(lsd_sim *sim, lsd_id axis, double *values);
LSD_API int lsd_pressed(lsd_sim *sim, lsd_id button);
LSD_API int lsd_released(lsd_sim *sim, lsd_id button);
/* Returns one of this step's packets, or NULL past the last. size may be NULL. The bytes are
 * aligned as malloc's are, and last until lsd_step. */
LSD_API const void *lsd_packet(lsd_sim *sim, lsd_id command, size_t index, size_t *size);

/* An offer gives an input its live value. If lsd started the program, the recorded value counts
 * instead. Offer only what comes from outside, such as a player or the network. An offer that
 * comes after its input was read in this step counts for the next. */

/* Offers the value of an axis or a button, and returns the one that counts. The first offer of a
 * step wins. */
LSD_API double lsd_offer(lsd_sim *sim, lsd_id action, double value);
/* Does the same for an axis of several values, and replaces them with those that count. */
LSD_API void lsd_offer_values(lsd_sim *sim, lsd_id axis, double *values);
/* Offers one more packet. Offer all that have arrived, and then read them with lsd_packet. */
LSD_API void lsd_offer_packet(lsd_sim *sim, lsd_id command, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif
#endif /* LSD_H */

#if defined(LSD_IMPLEMENTATION) && !defined(LSD_IMPLEMENTED)
#define LSD_IMPLEMENTED

/* The rest is private, and its names start with lsdi_. Each part uses only those before it. */

#include <errno.h>
#include <float.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <crt_externs.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "lsd.h sends memory as it is, so it needs a little-endian processor"
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define LSDI_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define LSDI_PRINTF(text, first)
#endif

enum {
    LSDI_VERSION = 1,
    LSDI_HEADER = 5,            /* a message's length and kind */
    LSDI_MAX_STATE = 1 << 30,   /* the protocol's limit for a tick or a savestate */
    LSDI_MAX_MESSAGE = 1 << 20, /* and for other messages */
    LSDI_MAX_SCALARS = 1 << 26, /* and for the scalars of a value, or the rows of a table */
    LSDI_MAX_CHARACTERS = 4000, /* of a failed check's name or message */
    LSDI_CHUNK = 1 << 16,       /* an array this large is written from where it is, with no copy */
    LSDI_ALIGNMENT = 16,
    LSDI_STATUS_ERROR = 2
};

/* ======== Buffers ======== */

typedef struct lsdi_buffer {
    char *bytes;
    size_t size, capacity;
} lsdi_buffer;

static void lsdi_exit(const char *why) {
    fprintf(stderr, "lsd.h: %s\n", why);
    exit(LSDI_STATUS_ERROR);
}

static void *lsdi_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) lsdi_exit("out of memory");
    return memory;
}

/* Makes room for more bytes and a final zero, and returns where they go. */
static char *lsdi_reserve(lsdi_buffer *b, size_t more) {
    if (!b->bytes || more >= b->capacity - b->size) {
        size_t capacity = b->size + b->size / 2 + more + 64;
        char *bytes = capacity > more ? (char *)realloc(b->bytes, capacity) : NULL;
        if (!bytes) lsdi_exit("out of memory");
        b->bytes = bytes;
        b->capacity = capacity;
    }
    return b->bytes + b->size;
}

static char *lsdi_extend(lsdi_buffer *b, size_t more) {
    char *at = lsdi_reserve(b, more);
    b->size += more;
    return at;
}

/* Appends bytes. A zero follows them, so a buffer of text is also a C string. */
static void lsdi_put(lsdi_buffer *b, const void *bytes, size_t size) {
    char *at = lsdi_extend(b, size);
    if (size) memcpy(at, bytes, size);
    at[size] = 0;
}

static void lsdi_put_text(lsdi_buffer *b, const char *text) { lsdi_put(b, text, strlen(text)); }

static void lsdi_put_u32(lsdi_buffer *b, size_t value) {
    uint32_t narrow = (uint32_t)value;
    lsdi_put(b, &narrow, sizeof narrow);
}

static void lsdi_set_text(lsdi_buffer *b, const char *text) {
    b->size = 0;
    lsdi_put_text(b, text);
}

/* A reader takes a message's body apart. Past the end it gives zeros, and notes the overrun. */
typedef struct lsdi_reader {
    const char *at;
    size_t left;
    int overrun;
} lsdi_reader;

static const char *lsdi_take(lsdi_reader *r, size_t size) {
    const char *at = r->at;
    if (r->overrun || size > r->left) {
        r->overrun = 1;
        return NULL;
    }
    r->at += size;
    r->left -= size;
    return at;
}

static void lsdi_take_into(lsdi_reader *r, void *into, size_t size) {
    const char *at = lsdi_take(r, size);
    if (at && size) memcpy(into, at, size);
}

static size_t lsdi_take_u32(lsdi_reader *r) {
    uint32_t value = 0;
    lsdi_take_into(r, &value, sizeof value);
    return value;
}

/* ======== The sim's types ======== */

/* Kinds are bits, so that a call can name all those that it accepts. */
enum {
    LSDI_GROUP = 1,
    LSDI_OBJECT = 2,
    LSDI_FIELD = 4,
    LSDI_TABLE = 8,
    LSDI_COLUMN = 16,
    LSDI_EVENT = 32,
    LSDI_AXIS = 64,
    LSDI_AXES = 128,
    LSDI_BUTTON = 256,
    LSDI_COMMAND = 512,
    LSDI_PARAM = 1024
};

/* Every declared thing starts with an item. */
typedef struct lsdi_item {
    int kind;
    size_t index; /* what the protocol calls it; for an action or a group, the first of its own */
    lsdi_buffer name;
    lsdi_buffer json; /* the keys that later calls have added, each after a comma */
    int keys;         /* which of those it has */
} lsdi_item;

typedef struct lsdi_list {
    lsdi_item **at;
    size_t count;
    lsdi_buffer memory;
} lsdi_list;

typedef struct lsdi_appearance {
    lsdi_buffer mesh, scale, color, shapes; /* as JSON */
} lsdi_appearance;

typedef struct lsdi_object {
    lsdi_item item;
    lsdi_appearance appearance;
} lsdi_object;

typedef struct lsdi_group {
    lsdi_item item;
    size_t count;
} lsdi_group;

/* A field or a column. */
typedef struct lsdi_field {
    lsdi_item item;
    lsd_type type;
    size_t length; /* the scalars in one value */
    size_t outer;  /* its first dimension */
    size_t offset; /* of a column in its struct */
    size_t first, count;
    int of_objects;
    char *data;
    size_t stride;               /* 0 if data is packed */
    void (*get)(void *, void *); /* if it is set, data is ours */
    void *user;
} lsdi_field;

typedef struct lsdi_table {
    lsdi_item item;
    lsdi_appearance appearance;
    lsdi_list columns;
    lsdi_buffer key;
    char *rows;
    int *count;
    size_t row_size, capacity;
    size_t packed_size; /* of a row in a message */
    size_t alive_offset, alive_size;
    const void *(*get)(void *, size_t *);
    void *user;
    lsdi_buffer packed; /* this tick's count and rows */
} lsdi_table;

enum { LSDI_PRESSED = 1, LSDI_RELEASED = 2 };

/* One scalar of an action. */
typedef struct lsdi_channel {
    double value, offer, low, high;
    unsigned char edges; /* LSDI_PRESSED and LSDI_RELEASED, in this step */
} lsdi_channel;

/* An input is settled once it is read or the step ends. Its value for the step is then final. */
typedef struct lsdi_action {
    lsdi_item item;
    lsdi_channel *channels;
    size_t length;
    int settled;
    int offered;   /* in this step */
    int has_offer; /* that has not counted yet */
} lsdi_action;

typedef struct lsdi_span {
    size_t start, size;
} lsdi_span;

typedef struct lsdi_packets {
    lsdi_buffer bytes, spans;
} lsdi_packets;

typedef struct lsdi_command {
    lsdi_item item;
    lsdi_packets current, offers;
    int settled;
} lsdi_command;

#ifdef _WIN32
typedef struct lsdi_link {
    HANDLE from, to, child;
} lsdi_link;
#else
typedef struct lsdi_link {
    int from, to;
    int spare; /* if there is a child: lsd's end of the pipe to it, kept open so that no write raises SIGPIPE */
    pid_t child, owner;
    uint64_t backoff_start, backoff; /* in microseconds: when spinning was last suspended, and for how long */
} lsdi_link;
#endif

typedef enum lsdi_phase { LSDI_DECLARING, LSDI_PLAYING, LSDI_OVER } lsdi_phase;

struct lsd_sim {
    lsdi_link link;
    int connected; /* the link is open */
    int replaying; /* lsd started the program */
    int restorable, failed;
    int exchanging; /* lsd_start or lsd_step is under way */
    lsdi_phase phase;
    double dt;
    uint64_t tick;
    char error[512];

    lsdi_list items; /* owns them all; an id is an index into it, plus 1 */
    lsdi_list objects, fields, tables, events, actions, commands, params;
    size_t channels;
    lsdi_buffer given; /* the name and the value of each given parameter, as C strings */
    const void *(*save)(void *, size_t *);
    int (*load)(void *, const void *, size_t);
    void *user;

    lsdi_buffer in, out;
    size_t consumed; /* of in */
};

/* ======== The operating system ======== */

/* Each system provides:
 *   lsdi_os_inherit     takes over the pipes that LSD_PIPES names, and removes the variable
 *   lsdi_os_spawn       starts lsd with pipes on its stdin and stdout; it returns 0, or an errno.
 *                       lsd gets a process group of its own, so that Ctrl-C reaches only the program
 *   lsdi_os_read        returns how many bytes it read, or 0 if lsd has gone
 *   lsdi_os_write       returns whether it wrote them all
 *   lsdi_os_write_tick  does the same at less cost, once the declarations have been sent
 *   lsdi_os_forked      tells whether this process is a fork of the one that connected
 *   lsdi_os_close       closes the pipes, and returns the status of the lsd that it started, or 0
 */
#ifdef _WIN32

static int lsdi_os_inherit(lsdi_link *link, unsigned long long from, unsigned long long to) {
    link->from = (HANDLE)(uintptr_t)from;
    link->to = (HANDLE)(uintptr_t)to;
    _putenv("LSD_PIPES=");
    return SetHandleInformation(link->from, HANDLE_FLAG_INHERIT, 0) &&
           SetHandleInformation(link->to, HANDLE_FLAG_INHERIT, 0);
}

/* Quotes one word of a command line. Backslashes are doubled only where a quote follows them. */
static void lsdi_put_quoted(lsdi_buffer *line, const char *word) {
    lsdi_put_text(line, line->size ? " \"" : "\"");
    for (; *word; word++) {
        char after = word[strspn(word, "\\")];
        if (*word == '"' || (*word == '\\' && (after == '"' || !after))) lsdi_put_text(line, "\\");
        lsdi_put(line, word, 1);
    }
    lsdi_put_text(line, "\"");
}

static int lsdi_os_spawn(lsdi_link *link, char **words) {
    STARTUPINFOA startup;
    PROCESS_INFORMATION process;
    lsdi_buffer line = {NULL, 0, 0};
    /* A game with no console of its own must not get one for lsd. */
    DWORD flags = CREATE_NEW_PROCESS_GROUP | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
    BOOL started;
    memset(&startup, 0, sizeof startup);
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    if (!CreatePipe(&startup.hStdInput, &link->to, NULL, LSDI_MAX_MESSAGE)) return EMFILE;
    if (!CreatePipe(&link->from, &startup.hStdOutput, NULL, 0)) {
        CloseHandle(startup.hStdInput);
        CloseHandle(link->to);
        return EMFILE;
    }
    SetHandleInformation(startup.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(startup.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    for (; *words; words++) lsdi_put_quoted(&line, *words);
    started = CreateProcessA(NULL, line.bytes, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &process);
    free(line.bytes);
    CloseHandle(startup.hStdInput);
    CloseHandle(startup.hStdOutput);
    if (!started) {
        CloseHandle(link->from);
        CloseHandle(link->to);
        return ENOENT;
    }
    CloseHandle(process.hThread);
    link->child = process.hProcess;
    return 0;
}

static size_t lsdi_os_read(lsdi_link *link, char *into, size_t size) {
    DWORD got = 0;
    return ReadFile(link->from, into, (DWORD)size, &got, NULL) ? got : 0;
}

static int lsdi_os_write(const lsdi_link *link, const char *bytes, size_t size) {
    while (size) {
        DWORD written = 0;
        if (!WriteFile(link->to, bytes, (DWORD)size, &written, NULL)) return 0;
        bytes += written;
        size -= written;
    }
    return 1;
}

static int lsdi_os_write_tick(const lsdi_link *link, const char *bytes, size_t size) {
    return lsdi_os_write(link, bytes, size);
}

static int lsdi_os_forked(const lsdi_link *link) {
    (void)link;
    return 0;
}

static int lsdi_os_close(const lsdi_link *link) {
    DWORD status = 0;
    CloseHandle(link->to);
    CloseHandle(link->from);
    if (link->child) {
        WaitForSingleObject(link->child, INFINITE);
        GetExitCodeProcess(link->child, &status);
        CloseHandle(link->child);
    }
    return status > 1 ? (int)LSDI_STATUS_ERROR : (int)status;
}

#else /* POSIX */

/* Under -std=c99, Linux's headers hide these. A feature macro here would come too late if the
 * including file has already included any of them, so we declare what we use. */
#if defined(__linux__) && !defined(__cplusplus) && !defined(__USE_XOPEN2K)
int unsetenv(const char *name);
int sigwait(const sigset_t *set, int *number);
#endif
#if defined(SIG_BLOCK)
enum { LSDI_SIG_BLOCK = SIG_BLOCK, LSDI_SIG_SETMASK = SIG_SETMASK };
#elif defined(__linux__) && !defined(__mips__) && !defined(__alpha__)
enum { LSDI_SIG_BLOCK = 0, LSDI_SIG_SETMASK = 2 };
int sigemptyset(sigset_t *set);
int sigaddset(sigset_t *set, int number);
int sigismember(const sigset_t *set, int number);
int sigpending(sigset_t *set);
int sigprocmask(int how, const sigset_t *set, sigset_t *old);
#else
#error "lsd.h needs POSIX: compile this file with -D_POSIX_C_SOURCE=200809L"
#endif

#ifdef __APPLE__
#define LSDI_ENVIRON (*_NSGetEnviron()) /* a shared library cannot link to environ there */
#else
#define LSDI_ENVIRON environ
#ifndef __USE_GNU
extern char **environ;
#endif
#endif

static int lsdi_os_adopt(lsdi_link *link, int from, int to) {
    link->from = from;
    link->to = to;
    link->owner = getpid();
#ifdef F_SETNOSIGPIPE
    fcntl(to, F_SETNOSIGPIPE, 1);
#endif
    return fcntl(from, F_SETFD, FD_CLOEXEC) == 0 && fcntl(to, F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(from, F_SETFL, O_NONBLOCK) == 0;
}

static int lsdi_os_inherit(lsdi_link *link, unsigned long long from, unsigned long long to) {
    unsetenv("LSD_PIPES");
    return from <= INT32_MAX && to <= INT32_MAX && lsdi_os_adopt(link, (int)from, (int)to);
}

/* Makes a pipe that no child inherits. Its ends are never 0, 1 or 2, even if those are closed. */
static int lsdi_os_pipe(int ends[2]) {
    int lowest[2];
    if (pipe(lowest) != 0) return 0;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(lowest[i], F_DUPFD, 3);
        close(lowest[i]);
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

static int lsdi_os_start(pid_t *child, char **words, int its_stdin, int its_stdout) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t blocked;
    int problem;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, its_stdin, 0);
    posix_spawn_file_actions_adddup2(&actions, its_stdout, 1);
    /* After `stty tostop`, a terminal stops a background group that prints, unless it blocks SIGTTOU. */
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTTOU);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    problem = posix_spawnp(child, words[0], &actions, &attributes, words, LSDI_ENVIRON);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static int lsdi_os_spawn(lsdi_link *link, char **words) {
    int to[2] = {-1, -1}, from[2] = {-1, -1};
    int problem = lsdi_os_pipe(to) && lsdi_os_pipe(from) ? 0 : EMFILE;
    if (!problem) problem = lsdi_os_start(&link->child, words, to[0], from[1]);
    close(from[1]);
    if (problem) {
        close(to[0]);
        close(to[1]);
        close(from[0]);
        return problem;
    }
    lsdi_os_adopt(link, from[0], to[1]);
    link->spare = to[0];
    fcntl(link->to, F_SETFL, O_NONBLOCK); /* with a spare reader, a write could otherwise block for ever */
    return 0;
}

static uint64_t lsdi_microseconds(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
}

/* Reads from the pipe, which does not block. It keeps trying for a moment before it sleeps, because
 * being woken takes several times as long as a small tick. After every few tries it yields, in case
 * lsd needs this processor. On a busy machine a yield loses a whole time slice, so after a slow one
 * it does not spin for 16 times as long as that took. */
static size_t lsdi_os_read(lsdi_link *link, char *into, size_t size) {
    const uint64_t spin = 100, backoff_factor = 16, longest_loss = 50000, tries_per_yield = 12;
    uint64_t began = 0, tries = 0;
    for (;;) {
        struct pollfd from = {link->from, POLLIN, 0};
        ssize_t got = read(link->from, into, size);
        uint64_t now, lost;
        if (got >= 0) return (size_t)got;
        if (errno != EAGAIN && errno != EINTR) return 0;
        now = lsdi_microseconds();
        if (tries == 0) began = now;
        tries++;
        if (now - began >= spin || now - link->backoff_start < link->backoff) {
            poll(&from, 1, -1);
        } else if (tries % tries_per_yield == 0) {
            sched_yield();
            lost = lsdi_microseconds() - now;
            if (lost > spin) {
                link->backoff_start = now + lost;
                link->backoff = backoff_factor * (lost < longest_loss ? lost : longest_loss);
            }
        }
    }
}

/* Waits until a write may go on. It returns 0 if lsd has gone, which the pipe from it shows. */
static int lsdi_await_room(const lsdi_link *link) {
    struct pollfd ends[2] = {{link->to, POLLOUT, 0}, {link->from, POLLHUP, 0}};
    if (poll(ends, 2, -1) < 0) return errno == EINTR;
    return !ends[1].revents;
}

/* This needs no guard against SIGPIPE. If the program started lsd, the pipe has a spare reader. If lsd
 * started the program, it closes the pipe only when it kills the program. */
static int lsdi_os_write_tick(const lsdi_link *link, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(link->to, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0 && errno == EAGAIN && lsdi_await_room(link)) continue;
        if (written < 0) return 0;
        bytes += written;
        size -= (size_t)written;
    }
    return 1;
}

/* A write to a closed pipe raises SIGPIPE, which would kill the program with no message. How the
 * program handles that signal is its own affair, so we only block it in this thread, meanwhile. */
static int lsdi_os_write(const lsdi_link *link, const char *bytes, size_t size) {
#ifdef F_SETNOSIGPIPE
    return lsdi_os_write_tick(link, bytes, size);
#else
    sigset_t broken_pipe, before, pending;
    int written, number;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    sigprocmask(LSDI_SIG_BLOCK, &broken_pipe, &before);
    written = lsdi_os_write_tick(link, bytes, size);
    if (!written) {
        sigpending(&pending);
        if (sigismember(&pending, SIGPIPE)) sigwait(&broken_pipe, &number);
    }
    sigprocmask(LSDI_SIG_SETMASK, &before, NULL);
    return written;
#endif
}

static int lsdi_os_forked(const lsdi_link *link) { return getpid() != link->owner; }

static int lsdi_os_close(const lsdi_link *link) {
    int status = 0;
    close(link->to);
    close(link->from);
    if (link->child) close(link->spare);
    if (!link->child || lsdi_os_forked(link)) return 0;
    /* A program that reaps its own children leaves us no status, but we still wait for the exit. */
    while (waitpid(link->child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) && WEXITSTATUS(status) <= 1 ? WEXITSTATUS(status) : (int)LSDI_STATUS_ERROR;
}

#endif

/* ======== Messages and errors ======== */

static int lsdi_disconnect(lsd_sim *sim) {
    int was_connected = sim->connected;
    sim->connected = 0;
    return was_connected ? lsdi_os_close(&sim->link) : 0;
}

/* Tells whether there is an lsd to speak to. A forked child has none, and simply runs. */
static int lsdi_speaking(lsd_sim *sim) {
    if (sim->connected && lsdi_os_forked(&sim->link)) {
        lsdi_disconnect(sim);
        sim->replaying = 0;
    }
    return sim->connected;
}

static void lsdi_gone(lsd_sim *sim) {
    lsdi_disconnect(sim);
    lsdi_exit("lsd has gone, so the program exits");
}

static void lsdi_put_header(lsdi_buffer *b, char kind, size_t size) {
    lsdi_put_u32(b, size);
    lsdi_put(b, &kind, 1);
}

/* Sends a message ahead of those that wait in out, and returns whether lsd is still there. */
static int lsdi_send(const lsd_sim *sim, char kind, const void *body, size_t size) {
    char header[LSDI_HEADER];
    uint32_t length = (uint32_t)size;
    memcpy(header, &length, sizeof length);
    header[sizeof length] = kind;
    return lsdi_os_write(&sim->link, header, sizeof header) && lsdi_os_write(&sim->link, (const char *)body, size);
}

static void lsdi_flush(lsd_sim *sim) {
    if (!lsdi_os_write_tick(&sim->link, sim->out.bytes, sim->out.size)) lsdi_gone(sim);
    sim->out.size = 0;
}

/* Reads until in holds size unconsumed bytes. One read may bring several messages. */
static int lsdi_fill(lsd_sim *sim, size_t size) {
    lsdi_buffer *in = &sim->in;
    while (in->size - sim->consumed < size) {
        size_t got;
        in->size -= sim->consumed;
        if (sim->consumed) memmove(in->bytes, in->bytes + sim->consumed, in->size);
        sim->consumed = 0;
        got = lsdi_os_read(&sim->link, lsdi_reserve(in, LSDI_CHUNK), LSDI_CHUNK);
        if (!got) return 0;
        in->size += got;
    }
    return 1;
}

/* Returns the kind of the next message, or -1 if lsd has gone. body lasts until the next call. */
static int lsdi_receive(lsd_sim *sim, lsdi_reader *body) {
    uint32_t length;
    int kind;
    if (!lsdi_fill(sim, LSDI_HEADER)) return -1;
    memcpy(&length, sim->in.bytes + sim->consumed, sizeof length);
    kind = (unsigned char)sim->in.bytes[sim->consumed + sizeof length];
    sim->consumed += LSDI_HEADER;
    if (!lsdi_fill(sim, length)) return -1;
    body->at = sim->in.bytes + sim->consumed;
    body->left = length;
    body->overrun = 0;
    sim->consumed += length;
    return kind;
}

/* Ends the run with an error, unless it already has one. */
static void lsdi_error(lsd_sim *sim, const char *format, ...) LSDI_PRINTF(2, 3);
static void lsdi_error(lsd_sim *sim, const char *format, ...) {
    va_list arguments;
    if (sim->error[0]) return;
    va_start(arguments, format);
    vsnprintf(sim->error, sizeof sim->error, format, arguments);
    va_end(arguments);
    sim->phase = LSDI_OVER;
    fprintf(stderr, "lsd.h: %s\n", sim->error);
    if (lsdi_speaking(sim)) lsdi_send(sim, 'X', sim->error, strlen(sim->error));
}

/* Tells whether a call may go on. */
static int lsdi_usable(const lsd_sim *sim) { return sim && !sim->error[0]; }

static int lsdi_declaring(lsd_sim *sim, const char *call) {
    if (lsdi_usable(sim) && sim->phase != LSDI_DECLARING)
        lsdi_error(sim, "%s: the run has started; declare everything before lsd_start", call);
    return lsdi_usable(sim);
}

/* Tells whether a call may go on, given an argument that must not be NULL. */
static int lsdi_needs(lsd_sim *sim, const char *call, const char *argument, int given) {
    if (lsdi_usable(sim) && !given) lsdi_error(sim, "%s: %s is NULL", call, argument);
    return given && lsdi_usable(sim);
}

/* ======== Items ======== */

static void lsdi_append(lsdi_list *list, lsdi_item *item) {
    lsdi_put(&list->memory, &item, sizeof(lsdi_item *));
    list->at = (lsdi_item **)(void *)list->memory.bytes;
    list->count++;
}

/* Declares something whose type has that size. It returns NULL after an error. */
static void *lsdi_declare(lsd_sim *sim, const char *call, int kind, size_t size, const char *name) {
    lsdi_item *item;
    if (!lsdi_declaring(sim, call) || !lsdi_needs(sim, call, "the name", name != NULL)) return NULL;
    item = (lsdi_item *)lsdi_allocate(1, size);
    item->kind = kind;
    lsdi_put_text(&item->name, name);
    lsdi_append(&sim->items, item);
    return item;
}

/* Puts the newest item in the list of its kind, and returns its id. */
static lsd_id lsdi_enlist(lsd_sim *sim, lsdi_list *list, lsdi_item *item) {
    item->index = list->count;
    lsdi_append(list, item);
    return (lsd_id)sim->items.count;
}

static const char *lsdi_kind_name(int kind) {
    switch (kind) {
    case LSDI_GROUP: return "the group of";
    case LSDI_OBJECT: return "the object";
    case LSDI_FIELD: return "the field";
    case LSDI_TABLE: return "the table";
    case LSDI_COLUMN: return "the column";
    case LSDI_EVENT: return "the event";
    case LSDI_AXIS: return "the plain axis";
    case LSDI_AXES: return "the axis of several values";
    case LSDI_BUTTON: return "the button";
    case LSDI_COMMAND: return "the command";
    default: return "the parameter";
    }
}

/* Returns the item of an id if it is of one of the kinds. Otherwise that is an error. */
static void *lsdi_find(lsd_sim *sim, const char *call, lsd_id id, int kinds, const char *expected) {
    lsdi_item *item;
    if (!lsdi_usable(sim)) return NULL;
    if (id < 1 || (size_t)id > sim->items.count) {
        lsdi_error(sim, "%s: expected %s, found the id %ld, which nothing has", call, expected, (long)id);
        return NULL;
    }
    item = sim->items.at[id - 1];
    if (item->kind & kinds) return item;
    lsdi_error(sim, "%s: expected %s, found %s \"%s\"", call, expected, lsdi_kind_name(item->kind), item->name.bytes);
    return NULL;
}

/* Does the same, for a call that adds to a declaration. */
static void *lsdi_amend(lsd_sim *sim, const char *call, lsd_id id, int kinds, const char *expected) {
    return lsdi_declaring(sim, call) ? lsdi_find(sim, call, id, kinds, expected) : NULL;
}

static void lsdi_free_appearance(const lsdi_appearance *appearance) {
    free(appearance->mesh.bytes);
    free(appearance->scale.bytes);
    free(appearance->color.bytes);
    free(appearance->shapes.bytes);
}

static void lsdi_free_item(lsdi_item *item) {
    if (item->kind == LSDI_OBJECT) {
        lsdi_free_appearance(&((lsdi_object *)item)->appearance);
    } else if (item->kind == LSDI_FIELD && ((lsdi_field *)item)->get) {
        free(((lsdi_field *)item)->data);
    } else if (item->kind == LSDI_TABLE) {
        const lsdi_table *table = (lsdi_table *)item;
        lsdi_free_appearance(&table->appearance);
        free(table->columns.memory.bytes);
        free(table->key.bytes);
        free(table->packed.bytes);
    } else if (item->kind & (LSDI_AXIS | LSDI_AXES | LSDI_BUTTON)) {
        free(((lsdi_action *)item)->channels);
    } else if (item->kind == LSDI_COMMAND) {
        const lsdi_command *command = (lsdi_command *)item;
        free(command->current.bytes.bytes);
        free(command->current.spans.bytes);
        free(command->offers.bytes.bytes);
        free(command->offers.spans.bytes);
    }
    free(item->name.bytes);
    free(item->json.bytes);
    free(item);
}

/* ======== JSON ======== */

/* Looks at the bits, because -ffast-math lets a compiler assume that every number is finite. */
static int lsdi_finite(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits >> 52 & 0x7ff) != 0x7ff;
}

static void lsdi_put_integer(lsdi_buffer *b, int64_t value) {
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)value);
    lsdi_put_text(b, text);
}

/* Writes a number so that it reads back exactly, with a point whatever the locale. */
static void lsdi_put_number(lsdi_buffer *b, double value) {
    const char *point = localeconv()->decimal_point, *at;
    char text[48];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) break;
    }
    at = strstr(text, point);
    if (!at) {
        lsdi_put_text(b, text);
        return;
    }
    lsdi_put(b, text, (size_t)(at - text));
    lsdi_put_text(b, ".");
    lsdi_put_text(b, at + strlen(point));
}

/* Reads a number whatever the locale, and returns what follows it, or NULL if there is none. */
static const char *lsdi_parse_number(const char *text, double *value) {
    size_t length = strspn(text, "+-.0123456789eE");
    lsdi_buffer local = {NULL, 0, 0};
    char *end;
    int whole;
    if (!length) return NULL;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.') lsdi_put_text(&local, localeconv()->decimal_point);
        else lsdi_put(&local, text + i, 1);
    }
    *value = strtod(local.bytes, &end);
    whole = !*end;
    free(local.bytes);
    return whole && lsdi_finite(*value) ? text + length : NULL;
}

static void lsdi_put_string(lsdi_buffer *b, const char *text) {
    lsdi_put_text(b, "\"");
    for (; *text; text++) {
        char escape[8];
        if ((unsigned char)*text >= ' ' && *text != '"' && *text != '\\') {
            lsdi_put(b, text, 1);
            continue;
        }
        snprintf(escape, sizeof escape, "\\u%04x", (unsigned)(unsigned char)*text);
        lsdi_put_text(b, escape);
    }
    lsdi_put_text(b, "\"");
}

/* Writes a comma, unless this is the first of an object's keys or of a list's items. */
static void lsdi_put_comma(lsdi_buffer *b) {
    if (!b->size || !strchr("{[", b->bytes[b->size - 1])) lsdi_put_text(b, ",");
}

static lsdi_buffer *lsdi_put_key(lsdi_buffer *b, const char *key) {
    lsdi_put_comma(b);
    lsdi_put_string(b, key);
    lsdi_put_text(b, ":");
    return b;
}

static void lsdi_put_numbers(lsd_sim *sim, const char *call, lsdi_buffer *b, const double *values, size_t count) {
    lsdi_put_text(b, "[");
    for (size_t i = 0; i < count; i++) {
        if (!lsdi_finite(values[i])) lsdi_error(sim, "%s: expected finite numbers, found %g", call, values[i]);
        lsdi_put_comma(b);
        lsdi_put_number(b, values[i]);
    }
    lsdi_put_text(b, "]");
}

/* ======== Parameters ======== */

/* Stores the name or the value of a parameter that was given. */
static void lsdi_store_given(lsd_sim *sim, const char *text, size_t size) {
    if (size && memchr(text, 0, size)) lsdi_error(sim, "a parameter holds a zero byte, which a C string cannot");
    lsdi_put(&sim->given, text, size);
    lsdi_put(&sim->given, "", 1);
}

/* Declares a parameter and frees its fallback. It returns the text that was given, or NULL. */
static const char *lsdi_param(lsd_sim *sim, const char *call, const char *name, const lsdi_buffer *fallback) {
    const char *found = NULL;
    int known = 0;
    if (lsdi_needs(sim, call, "the name", name != NULL)) {
        for (size_t i = 0; i < sim->params.count; i++) known |= !strcmp(sim->params.at[i]->name.bytes, name);
    }
    if (!known) {
        lsdi_item *item = (lsdi_item *)lsdi_declare(sim, call, LSDI_PARAM, sizeof(lsdi_item), name);
        if (item) {
            lsdi_put_string(lsdi_put_key(&item->json, "default"), fallback->bytes);
            lsdi_enlist(sim, &sim->params, item);
        }
    }
    free(fallback->bytes);
    if (!name || !lsdi_usable(sim)) return NULL;
    for (size_t at = 0; at < sim->given.size;) {
        const char *key = sim->given.bytes + at, *value = key + strlen(key) + 1;
        if (!strcmp(key, name)) found = value;
        at += strlen(key) + strlen(value) + 2;
    }
    return found;
}

static void lsdi_bad_param(lsd_sim *sim, const char *name, const char *expected, const char *found) {
    lsdi_error(sim, "the parameter \"%s\": expected %s, found \"%s\"", name, expected, found);
}

LSD_API double lsd_param(lsd_sim *sim, const char *name, double fallback) {
    lsdi_buffer text = {NULL, 0, 0};
    const char *given, *end;
    double value = 0;
    lsdi_put_number(&text, fallback);
    given = lsdi_param(sim, __func__, name, &text);
    if (!given) return fallback;
    end = lsdi_parse_number(given, &value);
    if (end && !*end) return value;
    lsdi_bad_param(sim, name, "a number", given);
    return fallback;
}

LSD_API int64_t lsd_param_int(lsd_sim *sim, const char *name, int64_t fallback) {
    const double exact = 9007199254740992.0; /* 2^53, below which a double holds every integer */
    lsdi_buffer text = {NULL, 0, 0};
    const char *given, *end;
    char *digits_end;
    double value = 0;
    long long whole;
    lsdi_put_integer(&text, fallback);
    given = lsdi_param(sim, __func__, name, &text);
    if (!given) return fallback;
    errno = 0;
    whole = strtoll(given, &digits_end, 10);
    if (!errno && digits_end != given && !*digits_end) return whole;
    end = lsdi_parse_number(given, &value); /* JSON may write a million as 1e6 */
    if (end && !*end && value > -exact && value < exact && value == (double)(int64_t)value) return (int64_t)value;
    lsdi_bad_param(sim, name, "a whole number that fits int64_t", given);
    return fallback;
}

LSD_API int lsd_param_bool(lsd_sim *sim, const char *name, int fallback) {
    lsdi_buffer text = {NULL, 0, 0};
    const char *given;
    lsdi_put_text(&text, fallback ? "true" : "false");
    given = lsdi_param(sim, __func__, name, &text);
    if (given && !strcmp(given, "true")) return 1;
    if (given && !strcmp(given, "false")) return 0;
    if (given) lsdi_bad_param(sim, name, "true or false", given);
    return fallback != 0;
}

LSD_API const char *lsd_param_text(lsd_sim *sim, const char *name, const char *fallback) {
    lsdi_buffer text = {NULL, 0, 0};
    const char *given;
    lsdi_put_text(&text, fallback ? fallback : "");
    given = lsdi_param(sim, __func__, name, &text);
    return given ? given : fallback;
}

/* Skips one expected character and the spaces round it. NULL stands for text that did not match. */
static const char *lsdi_skip(const char *text, char expected) {
    if (!text) return NULL;
    text += strspn(text, " ");
    return *text == expected ? text + 1 + strspn(text + 1, " ") : NULL;
}

LSD_API void lsd_param_list(lsd_sim *sim, const char *name, double *values, size_t length) {
    lsdi_buffer text = {NULL, 0, 0};
    const char *given, *at;
    if (!lsdi_needs(sim, __func__, "values", values != NULL)) return;
    lsdi_put_numbers(sim, __func__, &text, values, length);
    given = lsdi_param(sim, __func__, name, &text);
    if (!given) return;
    at = lsdi_skip(given, '[');
    for (size_t i = 0; i < length; i++) {
        if (i) at = lsdi_skip(at, ',');
        if (at) at = lsdi_parse_number(at, &values[i]);
    }
    at = lsdi_skip(at, ']');
    if (!at || *at)
        lsdi_error(sim, "the parameter \"%s\": expected a list of %lu numbers, found \"%s\"", name,
                   (unsigned long)length, given);
}

/* ======== Objects and events ======== */

LSD_API lsd_id lsd_objects(lsd_sim *sim, const char *const *oids, size_t count) {
    lsdi_group *group;
    lsd_id id;
    if (count && !lsdi_needs(sim, __func__, "oids", oids != NULL)) return -1;
    group = (lsdi_group *)lsdi_declare(sim, __func__, LSDI_GROUP, sizeof(lsdi_group), count ? oids[0] : "");
    if (!group) return -1;
    group->item.index = sim->objects.count;
    group->count = count;
    id = (lsd_id)sim->items.count;
    for (size_t i = 0; i < count; i++) {
        lsdi_item *object = (lsdi_item *)lsdi_declare(sim, __func__, LSDI_OBJECT, sizeof(lsdi_object), oids[i]);
        if (!object) return -1;
        lsdi_enlist(sim, &sim->objects, object);
    }
    return id;
}

LSD_API lsd_id lsd_object(lsd_sim *sim, lsd_id group, size_t index) {
    const lsdi_group *found = (lsdi_group *)lsdi_find(sim, __func__, group, LSDI_GROUP, "a group");
    if (!found) return -1;
    if (index < found->count) return group + 1 + (lsd_id)index; /* a group's objects follow it */
    lsdi_error(sim, "%s: expected an index below %lu, found %lu", __func__, (unsigned long)found->count,
               (unsigned long)index);
    return -1;
}

/* Returns how many things a call on an item applies to: each object of a group, or else just the item. */
static size_t lsdi_target_count(const lsdi_item *item) {
    return item->kind == LSDI_GROUP ? ((const lsdi_group *)item)->count : 1;
}

static lsdi_appearance *lsdi_target_appearance(const lsd_sim *sim, lsdi_item *item, size_t target) {
    if (item->kind == LSDI_TABLE) return &((lsdi_table *)item)->appearance;
    return &((lsdi_object *)sim->objects.at[item->index + target])->appearance;
}

LSD_API void lsd_draw(lsd_sim *sim, lsd_id id, const char *mesh, const double *scale, const double *color) {
    lsdi_item *item = (lsdi_item *)lsdi_amend(sim, __func__, id, LSDI_GROUP | LSDI_OBJECT | LSDI_TABLE,
                                              "a group, an object or a table");
    lsdi_appearance appearance;
    if (!item) return;
    memset(&appearance, 0, sizeof appearance);
    if (mesh) lsdi_put_string(&appearance.mesh, mesh);
    if (scale) lsdi_put_numbers(sim, __func__, &appearance.scale, scale, 3);
    if (color) lsdi_put_numbers(sim, __func__, &appearance.color, color, 4);
    for (size_t i = 0; i < lsdi_target_count(item); i++) {
        lsdi_appearance *own = lsdi_target_appearance(sim, item, i);
        if (mesh) lsdi_set_text(&own->mesh, appearance.mesh.bytes);
        if (scale) lsdi_set_text(&own->scale, appearance.scale.bytes);
        if (color) lsdi_set_text(&own->color, appearance.color.bytes);
    }
    lsdi_free_appearance(&appearance);
}

LSD_API void lsd_add_shape(lsd_sim *sim, lsd_id id, const char *mesh, const double *scale, const double *color,
                           const double *position, const double *rotation) {
    lsdi_item *item = (lsdi_item *)lsdi_amend(sim, __func__, id, LSDI_GROUP | LSDI_OBJECT, "a group or an object");
    lsdi_buffer shape = {NULL, 0, 0};
    if (!item) return;
    lsdi_put_text(&shape, "{");
    if (mesh) lsdi_put_string(lsdi_put_key(&shape, "mesh"), mesh);
    if (scale) lsdi_put_numbers(sim, __func__, lsdi_put_key(&shape, "scale"), scale, 3);
    if (color) lsdi_put_numbers(sim, __func__, lsdi_put_key(&shape, "color"), color, 4);
    if (position) lsdi_put_numbers(sim, __func__, lsdi_put_key(&shape, "position"), position, 3);
    if (rotation) lsdi_put_numbers(sim, __func__, lsdi_put_key(&shape, "rotation"), rotation, 4);
    lsdi_put_text(&shape, "}");
    for (size_t i = 0; i < lsdi_target_count(item); i++) {
        lsdi_buffer *shapes = &lsdi_target_appearance(sim, item, i)->shapes;
        lsdi_put_text(shapes, shapes->size ? "," : "[");
        lsdi_put_text(shapes, shape.bytes);
    }
    free(shape.bytes);
}

static void lsdi_put_appearance(lsdi_buffer *b, const lsdi_appearance *appearance) {
    if (appearance->mesh.size) lsdi_put_text(lsdi_put_key(b, "mesh"), appearance->mesh.bytes);
    if (appearance->scale.size) lsdi_put_text(lsdi_put_key(b, "scale"), appearance->scale.bytes);
    if (appearance->color.size) lsdi_put_text(lsdi_put_key(b, "color"), appearance->color.bytes);
    if (appearance->shapes.size) {
        lsdi_put_text(lsdi_put_key(b, "shapes"), appearance->shapes.bytes);
        lsdi_put_text(b, "]");
    }
}

LSD_API lsd_id lsd_event(lsd_sim *sim, const char *name) {
    lsdi_item *event = (lsdi_item *)lsdi_declare(sim, __func__, LSDI_EVENT, sizeof(lsdi_item), name);
    return event ? lsdi_enlist(sim, &sim->events, event) : -1;
}

LSD_API void lsd_emit(lsd_sim *sim, lsd_id event, lsd_id a, lsd_id b) {
    const char *expected = "an object from lsd_object, or LSD_NONE";
    const lsdi_item *found = (lsdi_item *)lsdi_find(sim, __func__, event, LSDI_EVENT, "an event");
    const lsdi_item *first = a == LSD_NONE ? NULL : (lsdi_item *)lsdi_find(sim, __func__, a, LSDI_OBJECT, expected);
    const lsdi_item *second = b == LSD_NONE ? NULL : (lsdi_item *)lsdi_find(sim, __func__, b, LSDI_OBJECT, expected);
    if (!found || !sim->connected || sim->phase == LSDI_OVER) return;
    lsdi_put_header(&sim->out, 'V', 12);
    lsdi_put_u32(&sim->out, found->index);
    lsdi_put_u32(&sim->out, first ? first->index : UINT32_MAX); /* which is -1 as an i32 */
    lsdi_put_u32(&sim->out, second ? second->index : UINT32_MAX);
}

/* ======== Declaring state ======== */

typedef struct lsdi_type_info {
    char name[8];
    size_t size;
} lsdi_type_info;

static const lsdi_type_info lsdi_types[] = {{"bool", 1},   {"int8", 1},    {"int16", 2},  {"int32", 4},
                                            {"int64", 8},  {"uint8", 1},   {"uint16", 2}, {"uint32", 4},
                                            {"uint64", 8}, {"float32", 4}, {"float64", 8}};

/* The keys that a later call may add to a declaration, once each. */
enum { LSDI_KEY_SHAPE = 1, LSDI_KEY_UNIT = 2, LSDI_KEY_STEP = 4, LSDI_KEY_SYSTEM = 8, LSDI_KEY_SOLVER_MEMORY = 16 };

static lsdi_buffer *lsdi_add_key(lsd_sim *sim, const char *call, lsdi_item *item, int bit, const char *key) {
    if (item->keys & bit) lsdi_error(sim, "%s: it was already called for \"%s\"", call, item->name.bytes);
    item->keys |= bit;
    return lsdi_put_key(&item->json, key);
}

static size_t lsdi_value_size(const lsdi_field *field) { return field->length * lsdi_types[field->type].size; }

static size_t lsdi_field_size(const lsdi_field *field) { return field->count * lsdi_value_size(field); }

/* A field's memory is runs of packed bytes, each a stride after the last. With no stride it is one run. */
static size_t lsdi_run_count(const lsdi_field *field) {
    if (!lsdi_field_size(field)) return 0;
    if (!field->stride) return 1;
    return field->of_objects ? field->count : field->outer;
}

static size_t lsdi_run_size(const lsdi_field *field) {
    size_t runs = lsdi_run_count(field);
    return runs ? lsdi_field_size(field) / runs : 0;
}

static lsdi_field *lsdi_declare_values(lsd_sim *sim, const char *call, int kind, const char *name, lsd_type type,
                                       size_t length) {
    lsdi_field *field = (lsdi_field *)lsdi_declare(sim, call, kind, sizeof(lsdi_field), name);
    if (!field) return NULL;
    if ((unsigned)type > (unsigned)LSD_F64) {
        lsdi_error(sim, "%s: \"%s\": expected a type such as LSD_F64, found %d", call, name, (int)type);
        return NULL;
    }
    if (length > LSDI_MAX_SCALARS) {
        lsdi_error(sim, "%s: \"%s\": expected at most %d scalars in a value, found %llu", call, name, LSDI_MAX_SCALARS,
                   (unsigned long long)length);
        return NULL;
    }
    field->type = type;
    field->length = length;
    field->outer = length;
    field->count = 1;
    lsdi_put_string(lsdi_put_key(&field->item.json, "type"), lsdi_types[type].name);
    return field;
}

static lsdi_field *lsdi_declare_field(lsd_sim *sim, const char *call, lsd_id owner, const char *name, lsd_type type,
                                      size_t length) {
    const lsdi_item *objects = NULL;
    lsdi_field *field;
    if (owner != LSD_WORLD)
        objects = (lsdi_item *)lsdi_find(sim, call, owner, LSDI_GROUP | LSDI_OBJECT, "LSD_WORLD, a group or an object");
    field = lsdi_declare_values(sim, call, LSDI_FIELD, name, type, length);
    if (!field || !objects) return field;
    field->of_objects = 1;
    field->first = objects->index;
    field->count = lsdi_target_count(objects);
    if ((uint64_t)field->count * lsdi_value_size(field) <= LSDI_MAX_STATE) return field;
    lsdi_error(sim, "%s: \"%s\" is over the limit of %d bytes for a tick", call, name, LSDI_MAX_STATE);
    return NULL;
}

/* A group of no objects has no values, so lsd is not told of its fields. */
static lsd_id lsdi_enlist_field(lsd_sim *sim, lsdi_field *field) {
    return field->count ? lsdi_enlist(sim, &sim->fields, &field->item) : (lsd_id)sim->items.count;
}

LSD_API lsd_id lsd_field(lsd_sim *sim, lsd_id owner, const char *name, lsd_type type, size_t length, void *data) {
    lsdi_field *field = lsdi_declare_field(sim, __func__, owner, name, type, length);
    if (!field) return -1;
    if (!data && lsdi_field_size(field)) {
        lsdi_error(sim, "%s: the data of \"%s\" is NULL; for memory that comes later or moves, use lsd_field_fn",
                   __func__, name);
        return -1;
    }
    field->data = (char *)data;
    return lsdi_enlist_field(sim, field);
}

LSD_API lsd_id lsd_field_fn(lsd_sim *sim, lsd_id owner, const char *name, lsd_type type, size_t length,
                            void (*get)(void *user, void *values), void *user) {
    lsdi_field *field = lsdi_declare_field(sim, __func__, owner, name, type, length);
    if (!field || !lsdi_needs(sim, __func__, "the function", get != NULL)) return -1;
    field->get = get;
    field->user = user;
    field->data = (char *)lsdi_allocate(lsdi_field_size(field), 1);
    return lsdi_enlist_field(sim, field);
}

LSD_API void lsd_stride(lsd_sim *sim, lsd_id field, size_t bytes) {
    lsdi_field *found = (lsdi_field *)lsdi_amend(sim, __func__, field, LSDI_FIELD, "a field");
    if (!found) return;
    if (found->get)
        lsdi_error(sim, "%s: \"%s\" comes from a function, which must pack its values", __func__,
                   found->item.name.bytes);
    if (!bytes) lsdi_error(sim, "%s: \"%s\": expected the size of a struct, found 0", __func__, found->item.name.bytes);
    found->stride = bytes;
}

static lsdi_table *lsdi_declare_table(lsd_sim *sim, const char *call, const char *name, const char *key,
                                      size_t row_size) {
    lsdi_table *table = (lsdi_table *)lsdi_declare(sim, call, LSDI_TABLE, sizeof(lsdi_table), name);
    if (!table || !lsdi_needs(sim, call, "the key", key != NULL)) return NULL;
    lsdi_put_text(&table->key, key);
    table->row_size = row_size;
    return table;
}

LSD_API lsd_id lsd_table(lsd_sim *sim, const char *name, const char *key, size_t row_size, void *rows, int *count,
                         size_t capacity) {
    lsdi_table *table = lsdi_declare_table(sim, __func__, name, key, row_size);
    if (!table) return -1;
    if (!rows) {
        lsdi_error(sim, "%s: the rows of \"%s\" are NULL; for memory that comes later or moves, use lsd_table_fn",
                   __func__, name);
        return -1;
    }
    table->rows = (char *)rows;
    table->count = count;
    table->capacity = capacity;
    return lsdi_enlist(sim, &sim->tables, &table->item);
}

LSD_API lsd_id lsd_table_fn(lsd_sim *sim, const char *name, const char *key, size_t row_size,
                            const void *(*get)(void *user, size_t *count), void *user) {
    lsdi_table *table = lsdi_declare_table(sim, __func__, name, key, row_size);
    if (!table || !lsdi_needs(sim, __func__, "the function", get != NULL)) return -1;
    table->get = get;
    table->user = user;
    return lsdi_enlist(sim, &sim->tables, &table->item);
}

static int lsdi_within_row(lsd_sim *sim, const char *call, const lsdi_table *table, size_t offset, size_t size) {
    if (offset > table->row_size || size > table->row_size - offset) {
        lsdi_error(sim, "%s: %lu bytes at offset %lu do not fit in a row of \"%s\", which has %lu", call,
                   (unsigned long)size, (unsigned long)offset, table->item.name.bytes, (unsigned long)table->row_size);
    }
    return lsdi_usable(sim);
}

LSD_API lsd_id lsd_column(lsd_sim *sim, lsd_id table, const char *name, lsd_type type, size_t length, size_t offset) {
    lsdi_table *found = (lsdi_table *)lsdi_amend(sim, __func__, table, LSDI_TABLE, "a table");
    lsdi_field *column = lsdi_declare_values(sim, __func__, LSDI_COLUMN, name, type, length);
    if (!found || !column || !lsdi_within_row(sim, __func__, found, offset, lsdi_value_size(column))) return -1;
    column->offset = offset;
    found->packed_size += lsdi_value_size(column);
    return lsdi_enlist(sim, &found->columns, &column->item);
}

LSD_API void lsd_alive(lsd_sim *sim, lsd_id table, lsd_type type, size_t offset) {
    lsdi_table *found = (lsdi_table *)lsdi_amend(sim, __func__, table, LSDI_TABLE, "a table");
    if (!found) return;
    if ((unsigned)type > (unsigned)LSD_U64) {
        lsdi_error(sim, "%s: \"%s\": expected LSD_BOOL or an integer type", __func__, found->item.name.bytes);
    } else if (lsdi_within_row(sim, __func__, found, offset, lsdi_types[type].size)) {
        found->alive_offset = offset;
        found->alive_size = lsdi_types[type].size;
    }
}

LSD_API void lsd_dimensions(lsd_sim *sim, lsd_id id, const size_t *dimensions, size_t count) {
    lsdi_field *field = (lsdi_field *)lsdi_amend(sim, __func__, id, LSDI_FIELD | LSDI_COLUMN, "a field or a column");
    lsdi_buffer *json;
    double product = 1; /* a double cannot wrap round to the right length */
    if (!field || !lsdi_needs(sim, __func__, "dimensions", dimensions != NULL)) return;
    json = lsdi_add_key(sim, __func__, &field->item, LSDI_KEY_SHAPE, "shape");
    lsdi_put_text(json, "[");
    for (size_t i = 0; i < count; i++) {
        product *= (double)dimensions[i];
        lsdi_put_comma(json);
        lsdi_put_integer(json, (int64_t)dimensions[i]);
    }
    lsdi_put_text(json, "]");
    if (product != (double)field->length) {
        lsdi_error(sim, "%s: \"%s\" has a length of %lu, and these dimensions make %.0f", __func__,
                   field->item.name.bytes, (unsigned long)field->length, product);
    }
    if (count) field->outer = dimensions[0];
}

LSD_API void lsd_unit(lsd_sim *sim, lsd_id id, const char *unit) {
    lsdi_item *item = (lsdi_item *)lsdi_amend(sim, __func__, id, LSDI_FIELD | LSDI_COLUMN, "a field or a column");
    if (!item || !lsdi_needs(sim, __func__, "the unit", unit != NULL)) return;
    lsdi_put_string(lsdi_add_key(sim, __func__, item, LSDI_KEY_UNIT, "unit"), unit);
}

LSD_API void lsd_fixed(lsd_sim *sim, lsd_id id, double step) {
    lsdi_field *field = (lsdi_field *)lsdi_amend(sim, __func__, id, LSDI_FIELD | LSDI_COLUMN, "a field or a column");
    if (!field) return;
    if (field->type == LSD_BOOL || field->type > LSD_U64) {
        lsdi_error(sim, "%s: \"%s\": expected an integer type, found %s", __func__, field->item.name.bytes,
                   lsdi_types[field->type].name);
    }
    if (!lsdi_finite(step) || step <= 0) {
        lsdi_error(sim, "%s: \"%s\": expected a step above 0, such as 1.0 / 65536, found %g", __func__,
                   field->item.name.bytes, step);
    }
    lsdi_put_number(lsdi_add_key(sim, __func__, &field->item, LSDI_KEY_STEP, "step"), step);
}

LSD_API void lsd_system(lsd_sim *sim, lsd_id id, const char *system) {
    lsdi_item *item = (lsdi_item *)lsdi_amend(sim, __func__, id, LSDI_FIELD | LSDI_TABLE, "a field or a table");
    if (!item || !lsdi_needs(sim, __func__, "the subsystem", system != NULL)) return;
    lsdi_put_string(lsdi_add_key(sim, __func__, item, LSDI_KEY_SYSTEM, "system"), system);
}

LSD_API void lsd_solver_memory(lsd_sim *sim, lsd_id field) {
    lsdi_item *item = (lsdi_item *)lsdi_amend(sim, __func__, field, LSDI_FIELD, "a field");
    if (item) lsdi_put_text(lsdi_add_key(sim, __func__, item, LSDI_KEY_SOLVER_MEMORY, "solver_memory"), "true");
}

LSD_API void lsd_savestate(lsd_sim *sim, const void *(*save)(void *user, size_t *size),
                           int (*load)(void *user, const void *bytes, size_t size), void *user) {
    if (!lsdi_declaring(sim, __func__) || !lsdi_needs(sim, __func__, "a function", save && load)) return;
    if (sim->restorable)
        lsdi_error(sim, "%s: the option restorable is set too; choose one way of going back", __func__);
    sim->save = save;
    sim->load = load;
    sim->user = user;
}

/* Checks what depends on several calls, which may come in any order. */
static void lsdi_check_state(lsd_sim *sim) {
    for (size_t i = 0; i < sim->fields.count; i++) {
        const lsdi_field *field = (lsdi_field *)sim->fields.at[i];
        size_t run_size = lsdi_run_size(field);
        if (field->stride && field->stride < run_size) {
            lsdi_error(sim,
                       "lsd_stride: \"%s\": expected the bytes from one value to the next, at least %lu, found %lu",
                       field->item.name.bytes, (unsigned long)run_size, (unsigned long)field->stride);
        }
    }
    for (size_t i = 0; i < sim->tables.count; i++) {
        const lsdi_table *table = (lsdi_table *)sim->tables.at[i];
        int keyed = 0;
        for (size_t j = 0; j < table->columns.count; j++)
            keyed |= !strcmp(table->columns.at[j]->name.bytes, table->key.bytes);
        if (!keyed)
            lsdi_error(sim, "the table \"%s\" lacks its key \"%s\"; declare it with lsd_column", table->item.name.bytes,
                       table->key.bytes);
        if (sim->restorable && !table->get && table->alive_size) {
            lsdi_error(
                sim,
                "the table \"%s\" is a pool, whose free slots lsd cannot restore; use lsd_savestate in place of restorable",
                table->item.name.bytes);
        }
    }
}

/* ======== Sending and restoring state ======== */

static int lsdi_is_alive(const lsdi_table *table, const char *row) {
    uint64_t flag = 0;
    if (!table->alive_size) return 1;
    memcpy(&flag, row + table->alive_offset, table->alive_size);
    return flag != 0;
}

static void lsdi_pack_table(lsd_sim *sim, lsdi_table *table) {
    const char *rows = table->rows;
    size_t count = table->capacity;
    uint32_t alive = 0;
    if (table->get) {
        rows = (const char *)table->get(table->user, &count);
    } else if (table->count) {
        count = (size_t)*table->count;
        if (count > table->capacity) {
            lsdi_error(sim, "the table \"%s\" has a count of %d, and room for %lu", table->item.name.bytes,
                       *table->count, (unsigned long)table->capacity);
            return;
        }
    }
    if (count > LSDI_MAX_SCALARS || (count && !rows)) {
        lsdi_error(sim, "the table \"%s\" has %llu rows%s; expected an array of at most %d", table->item.name.bytes,
                   (unsigned long long)count, rows ? "" : " at NULL", LSDI_MAX_SCALARS);
        return;
    }
    table->packed.size = 0;
    lsdi_put_u32(&table->packed, 0);
    for (size_t i = 0; i < count && table->packed.size <= LSDI_MAX_STATE; i++) {
        const char *row = rows + i * table->row_size;
        if (!lsdi_is_alive(table, row)) continue;
        for (size_t j = 0; j < table->columns.count; j++) {
            const lsdi_field *column = (lsdi_field *)table->columns.at[j];
            lsdi_put(&table->packed, row + column->offset, lsdi_value_size(column));
        }
        alive++;
    }
    memcpy(table->packed.bytes, &alive, sizeof alive);
}

/* Calls the program's functions for this tick's values, and returns the size of its message. */
static uint64_t lsdi_gather(lsd_sim *sim) {
    uint64_t size = 0;
    for (size_t i = 0; i < sim->fields.count; i++) {
        const lsdi_field *field = (lsdi_field *)sim->fields.at[i];
        if (field->get) field->get(field->user, field->data);
        size += lsdi_field_size(field);
    }
    for (size_t i = 0; i < sim->tables.count; i++) {
        lsdi_table *table = (lsdi_table *)sim->tables.at[i];
        lsdi_pack_table(sim, table);
        size += table->packed.size;
    }
    return size;
}

static void lsdi_send_bytes(lsd_sim *sim, const char *bytes, size_t size) {
    if (size < LSDI_CHUNK) {
        lsdi_put(&sim->out, bytes, size);
        if (sim->out.size >= LSDI_CHUNK) lsdi_flush(sim);
        return;
    }
    lsdi_flush(sim);
    if (!lsdi_os_write_tick(&sim->link, bytes, size)) lsdi_gone(sim);
}

static void lsdi_send_tick(lsd_sim *sim) {
    uint64_t size = lsdi_gather(sim);
    if (size > LSDI_MAX_STATE) lsdi_error(sim, "the state is over the limit of %d bytes for a tick", LSDI_MAX_STATE);
    if (!lsdi_usable(sim)) return;
    lsdi_put_header(&sim->out, 'T', (size_t)size);
    for (size_t i = 0; i < sim->fields.count; i++) {
        const lsdi_field *field = (lsdi_field *)sim->fields.at[i];
        size_t runs = lsdi_run_count(field), run_size = lsdi_run_size(field);
        for (size_t run = 0; run < runs; run++) lsdi_send_bytes(sim, field->data + run * field->stride, run_size);
    }
    for (size_t i = 0; i < sim->tables.count; i++) {
        const lsdi_table *table = (lsdi_table *)sim->tables.at[i];
        lsdi_send_bytes(sim, table->packed.bytes, table->packed.size);
    }
    lsdi_flush(sim);
}

static void lsdi_restore_table(lsd_sim *sim, const lsdi_table *table, lsdi_reader *body) {
    size_t count = lsdi_take_u32(body);
    if (table->get) { /* what a function gives is derived from the rest */
        for (size_t i = 0; i < count && !body->overrun; i++) lsdi_take(body, table->packed_size);
        return;
    }
    if (count > table->capacity || (!table->count && count != table->capacity)) {
        lsdi_error(sim, "lsd restores %lu rows of the table \"%s\", which has room for %lu", (unsigned long)count,
                   table->item.name.bytes, (unsigned long)table->capacity);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < table->columns.count; j++) {
            const lsdi_field *column = (lsdi_field *)table->columns.at[j];
            lsdi_take_into(body, table->rows + i * table->row_size + column->offset, lsdi_value_size(column));
        }
    }
    if (table->count) *table->count = (int)count;
}

static void lsdi_restore_fields(lsd_sim *sim, lsdi_reader *body) {
    for (size_t i = 0; i < sim->fields.count; i++) {
        const lsdi_field *field = (lsdi_field *)sim->fields.at[i];
        size_t runs = lsdi_run_count(field), run_size = lsdi_run_size(field);
        for (size_t run = 0; run < runs; run++) lsdi_take_into(body, field->data + run * field->stride, run_size);
    }
    for (size_t i = 0; i < sim->tables.count; i++) lsdi_restore_table(sim, (lsdi_table *)sim->tables.at[i], body);
}

static void lsdi_load_savestate(lsd_sim *sim, lsdi_reader *body) {
    size_t size = body->left;
    void *aligned = lsdi_allocate(size, 1); /* so that load may cast it to a struct */
    int loaded;
    lsdi_take_into(body, aligned, size);
    loaded = sim->load(sim->user, aligned, size);
    free(aligned);
    if (!loaded) lsdi_error(sim, "the program's load function refused a savestate of %lu bytes", (unsigned long)size);
}

static void lsdi_send_savestate(lsd_sim *sim) {
    size_t size = 0;
    const void *bytes = sim->save(sim->user, &size);
    if (size && !bytes) lsdi_error(sim, "the program's save function returned NULL");
    if (size > LSDI_MAX_STATE) lsdi_error(sim, "the savestate is over the limit of %d bytes", LSDI_MAX_STATE);
    if (lsdi_usable(sim) && !lsdi_send(sim, 'S', bytes, size)) lsdi_gone(sim);
}

/* ======== Inputs ======== */

/* A trace does not tell -0 from 0, so a live run must not see the difference either. */
static double lsdi_plain_zero(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (bits << 1 == 0) bits = 0;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static double lsdi_clamp(const lsdi_channel *channel, double value) {
    if (value < channel->low) return channel->low;
    return value > channel->high ? channel->high : lsdi_plain_zero(value);
}

/* Writes the limits of one side. JSON has no infinity, so the largest double stands for it. */
static void lsdi_put_limits(lsd_sim *sim, const char *call, lsdi_action *action, int upper) {
    double *limits = (double *)lsdi_allocate(action->length, sizeof(double));
    int limited = 0;
    for (size_t i = 0; i < action->length; i++) {
        limits[i] = upper ? action->channels[i].high : action->channels[i].low;
        limited |= limits[i] != (upper ? DBL_MAX : -DBL_MAX);
    }
    if (limited)
        lsdi_put_numbers(sim, call, lsdi_put_key(&action->item.json, upper ? "high" : "low"), limits, action->length);
    free(limits);
}

static lsd_id lsdi_declare_action(lsd_sim *sim, const char *call, int kind, const char *name, int seat, size_t length,
                                  const double *low, const double *high) {
    const size_t max_channels = 4096;
    lsdi_action *action = (lsdi_action *)lsdi_declare(sim, call, kind, sizeof(lsdi_action), name);
    lsd_id id;
    if (!action) return -1;
    if (length < 1 || length > max_channels) {
        lsdi_error(sim, "%s: \"%s\": expected a length from 1 to %lu, found %lu", call, name,
                   (unsigned long)max_channels, (unsigned long)length);
        return -1;
    }
    action->length = length;
    action->settled = 1; /* what is offered before lsd_start counts for the first step */
    action->channels = (lsdi_channel *)lsdi_allocate(length, sizeof(lsdi_channel));
    for (size_t i = 0; i < length; i++) {
        lsdi_channel *channel = &action->channels[i];
        channel->low = !low || low[i] < -DBL_MAX ? -DBL_MAX : lsdi_plain_zero(low[i]);
        channel->high = !high || high[i] > DBL_MAX ? DBL_MAX : lsdi_plain_zero(high[i]);
        if (channel->low > channel->high)
            lsdi_error(sim, "%s: \"%s\": low is %g, which is above high, %g", call, name, channel->low, channel->high);
        channel->value = lsdi_clamp(channel, 0);
    }
    lsdi_put_string(lsdi_put_key(&action->item.json, "kind"), kind == LSDI_BUTTON ? "button" : "axis");
    lsdi_put_integer(lsdi_put_key(&action->item.json, "seat"), seat);
    if (kind == LSDI_AXES) lsdi_put_integer(lsdi_put_key(&action->item.json, "size"), (int64_t)length);
    lsdi_put_limits(sim, call, action, 0);
    lsdi_put_limits(sim, call, action, 1);
    id = lsdi_enlist(sim, &sim->actions, &action->item);
    action->item.index = sim->channels;
    sim->channels += length;
    return lsdi_usable(sim) ? id : -1;
}

LSD_API lsd_id lsd_axis(lsd_sim *sim, const char *name, int seat, double low, double high) {
    return lsdi_declare_action(sim, __func__, LSDI_AXIS, name, seat, 1, &low, &high);
}

LSD_API lsd_id lsd_axes(lsd_sim *sim, const char *name, int seat, size_t length, const double *low,
                        const double *high) {
    return lsdi_declare_action(sim, __func__, LSDI_AXES, name, seat, length, low, high);
}

LSD_API lsd_id lsd_button(lsd_sim *sim, const char *name, int seat) {
    return lsdi_declare_action(sim, __func__, LSDI_BUTTON, name, seat, 1, NULL, NULL);
}

LSD_API lsd_id lsd_command(lsd_sim *sim, const char *name, int seat) {
    lsdi_command *command = (lsdi_command *)lsdi_declare(sim, __func__, LSDI_COMMAND, sizeof(lsdi_command), name);
    if (!command) return -1;
    command->settled = 1;
    lsdi_put_integer(lsdi_put_key(&command->item.json, "seat"), seat);
    return lsdi_enlist(sim, &sim->commands, &command->item);
}

/* Sends a live input before the program acts on it, so that the trace has it even if this step crashes. */
static void lsdi_send_live_input(lsd_sim *sim) {
    if (!sim->replaying && lsdi_speaking(sim)) lsdi_flush(sim);
}

static void lsdi_settle_action(lsd_sim *sim, lsdi_action *action) {
    int counts = !action->settled && action->has_offer, changed = 0;
    action->settled = 1;
    if (!counts) return;
    action->has_offer = 0;
    for (size_t i = 0; i < action->length; i++) {
        lsdi_channel *channel = &action->channels[i];
        if (sim->connected) {
            lsdi_put_header(&sim->out, 'O', 12);
            lsdi_put_u32(&sim->out, action->item.index + i);
            lsdi_put(&sim->out, &channel->offer, sizeof channel->offer);
        }
        if (sim->replaying || channel->offer == channel->value) continue;
        if (action->item.kind == LSDI_BUTTON) channel->edges = channel->offer != 0 ? LSDI_PRESSED : LSDI_RELEASED;
        channel->value = channel->offer;
        changed = 1;
    }
    if (changed) lsdi_send_live_input(sim);
}

/* Returns an action's channels for this step. If offer is not NULL, it is made first. */
static const lsdi_action *lsdi_read_action(lsd_sim *sim, const char *call, lsd_id id, int kinds, const double *offer) {
    const char *expected = kinds == LSDI_BUTTON ? "a button"
                           : kinds == LSDI_AXES ? "an axis from lsd_axes"
                                                : "a plain axis or a button";
    lsdi_action *action = (lsdi_action *)lsdi_find(sim, call, id, kinds, expected);
    if (!action) return NULL;
    if (offer && !action->offered) {
        for (size_t i = 0; i < action->length; i++) {
            lsdi_channel *channel = &action->channels[i];
            if (!lsdi_finite(offer[i])) {
                lsdi_error(sim, "%s: \"%s\": expected a finite number, found %g", call, action->item.name.bytes,
                           offer[i]);
                return NULL;
            }
            channel->offer = action->item.kind == LSDI_BUTTON ? offer[i] != 0 : lsdi_clamp(channel, offer[i]);
        }
        action->offered = 1;
        action->has_offer = 1;
    }
    lsdi_settle_action(sim, action);
    return action;
}

static double lsdi_first_value(const lsdi_action *action) { return action ? action->channels[0].value : 0; }

static void lsdi_copy_values(const lsdi_action *action, double *values) {
    for (size_t i = 0; action && i < action->length; i++) values[i] = action->channels[i].value;
}

LSD_API double lsd_value(lsd_sim *sim, lsd_id action) {
    return lsdi_first_value(lsdi_read_action(sim, __func__, action, LSDI_AXIS | LSDI_BUTTON, NULL));
}

LSD_API double lsd_offer(lsd_sim *sim, lsd_id action, double value) {
    return lsdi_first_value(lsdi_read_action(sim, __func__, action, LSDI_AXIS | LSDI_BUTTON, &value));
}

LSD_API void lsd_values(lsd_sim *sim, lsd_id axis, double *values) {
    if (lsdi_needs(sim, __func__, "values", values != NULL))
        lsdi_copy_values(lsdi_read_action(sim, __func__, axis, LSDI_AXES, NULL), values);
}

LSD_API void lsd_offer_values(lsd_sim *sim, lsd_id axis, double *values) {
    if (lsdi_needs(sim, __func__, "values", values != NULL))
        lsdi_copy_values(lsdi_read_action(sim, __func__, axis, LSDI_AXES, values), values);
}

LSD_API int lsd_pressed(lsd_sim *sim, lsd_id button) {
    const lsdi_action *action = lsdi_read_action(sim, __func__, button, LSDI_BUTTON, NULL);
    return action && (action->channels[0].edges & LSDI_PRESSED);
}

LSD_API int lsd_released(lsd_sim *sim, lsd_id button) {
    const lsdi_action *action = lsdi_read_action(sim, __func__, button, LSDI_BUTTON, NULL);
    return action && (action->channels[0].edges & LSDI_RELEASED);
}

static void lsdi_clear_packets(lsdi_packets *packets) {
    packets->bytes.size = 0;
    packets->spans.size = 0;
}

static void lsdi_add_packet(lsdi_packets *packets, const void *bytes, size_t size) {
    lsdi_span span;
    lsdi_extend(&packets->bytes, (LSDI_ALIGNMENT - packets->bytes.size % LSDI_ALIGNMENT) % LSDI_ALIGNMENT);
    span.start = packets->bytes.size;
    span.size = size;
    lsdi_put(&packets->bytes, bytes, size);
    lsdi_put(&packets->spans, &span, sizeof span);
}

static const char *lsdi_packet_at(const lsdi_packets *packets, size_t index, size_t *size) {
    lsdi_span span;
    if (index >= packets->spans.size / sizeof span) return NULL;
    memcpy(&span, packets->spans.bytes + index * sizeof span, sizeof span);
    if (size) *size = span.size;
    return packets->bytes.bytes + span.start;
}

static void lsdi_settle_command(lsd_sim *sim, lsdi_command *command) {
    size_t size = 0;
    if (command->settled) return;
    command->settled = 1;
    for (size_t i = 0;; i++) {
        const char *bytes = lsdi_packet_at(&command->offers, i, &size);
        if (!bytes) break;
        if (!sim->replaying) lsdi_add_packet(&command->current, bytes, size);
        if (!sim->connected) continue;
        lsdi_put_header(&sim->out, 'P', 4 + size);
        lsdi_put_u32(&sim->out, command->item.index);
        lsdi_put(&sim->out, bytes, size);
    }
    if (command->offers.spans.size) lsdi_send_live_input(sim);
    lsdi_clear_packets(&command->offers);
}

LSD_API const void *lsd_packet(lsd_sim *sim, lsd_id command, size_t index, size_t *size) {
    lsdi_command *found = (lsdi_command *)lsdi_find(sim, __func__, command, LSDI_COMMAND, "a command");
    if (size) *size = 0;
    if (!found) return NULL;
    lsdi_settle_command(sim, found);
    return lsdi_packet_at(&found->current, index, size);
}

LSD_API void lsd_offer_packet(lsd_sim *sim, lsd_id command, const void *bytes, size_t size) {
    const size_t max_size = LSDI_MAX_MESSAGE - 4; /* the message also holds the command's index */
    lsdi_command *found = (lsdi_command *)lsdi_find(sim, __func__, command, LSDI_COMMAND, "a command");
    if (!found || !lsdi_needs(sim, __func__, "the packet", bytes || !size)) return;
    if (size > max_size) {
        lsdi_error(sim, "%s: \"%s\": expected at most %lu bytes, found %llu", __func__, found->item.name.bytes,
                   (unsigned long)max_size, (unsigned long long)size);
    }
    if (sim->phase != LSDI_OVER) lsdi_add_packet(&found->offers, bytes, size);
}

static void lsdi_settle_inputs(lsd_sim *sim) {
    for (size_t i = 0; i < sim->actions.count; i++) lsdi_settle_action(sim, (lsdi_action *)sim->actions.at[i]);
    for (size_t i = 0; i < sim->commands.count; i++) lsdi_settle_command(sim, (lsdi_command *)sim->commands.at[i]);
}

/* Begins a step. Values hold, while presses, releases and packets do not. */
static void lsdi_reopen_inputs(const lsd_sim *sim) {
    for (size_t i = 0; i < sim->actions.count; i++) {
        lsdi_action *action = (lsdi_action *)sim->actions.at[i];
        action->settled = 0;
        action->offered = 0;
        action->channels[0].edges = 0;
    }
    for (size_t i = 0; i < sim->commands.count; i++) {
        lsdi_command *command = (lsdi_command *)sim->commands.at[i];
        command->settled = 0;
        lsdi_clear_packets(&command->current);
    }
}

static void lsdi_take_inputs(const lsd_sim *sim, lsdi_reader *body) {
    for (size_t i = 0; i < sim->actions.count; i++) {
        const lsdi_action *action = (lsdi_action *)sim->actions.at[i];
        for (size_t j = 0; j < action->length; j++) lsdi_take_into(body, &action->channels[j].value, sizeof(double));
    }
    for (size_t i = 0; i < sim->actions.count; i++) {
        const lsdi_action *action = (lsdi_action *)sim->actions.at[i];
        for (size_t j = 0; j < action->length; j++) lsdi_take_into(body, &action->channels[j].edges, 1);
    }
    size_t packets = lsdi_take_u32(body);
    for (size_t i = 0; i < packets && !body->overrun; i++) {
        size_t index = lsdi_take_u32(body);
        size_t size = lsdi_take_u32(body);
        const char *bytes = lsdi_take(body, size);
        if (index >= sim->commands.count) body->overrun = 1;
        if (!body->overrun) lsdi_add_packet(&((lsdi_command *)sim->commands.at[index])->current, bytes, size);
    }
}

/* ======== Connecting ======== */

static void lsdi_inherit(lsd_sim *sim, const char *pipes) {
    char *comma, *end = NULL;
    unsigned long long from = strtoull(pipes, &comma, 10), to = 0;
    if (*comma == ',') to = strtoull(comma + 1, &end, 10);
    if (!end || comma == pipes || end == comma + 1 || *end) {
        lsdi_error(sim, "LSD_PIPES: expected two numbers such as 3,4, found \"%s\"; only lsd should set it", pipes);
    } else if (!lsdi_os_inherit(&sim->link, from, to)) {
        lsdi_error(sim,
                   "LSD_PIPES names %llu and %llu, which are not open; a launcher must let the program inherit them",
                   from, to);
    } else {
        sim->connected = 1;
        sim->replaying = 1;
    }
}

static void lsdi_add_word(lsdi_buffer *words, const char *prefix, const char *rest) {
    lsdi_put_text(words, prefix);
    lsdi_put(words, rest, strlen(rest) + 1);
}

/* Starts `lsd record`. */
static void lsdi_spawn(lsd_sim *sim, const char *program, const lsd_options *options) {
    lsdi_buffer words = {NULL, 0, 0}, pointers = {NULL, 0, 0};
    char number[32], *word;
    int problem;
    lsdi_add_word(&words, "", program);
    lsdi_add_word(&words, "", "record");
    lsdi_add_word(&words, "--output=", options->trace);
    if (options->scene) lsdi_add_word(&words, "--scene=", options->scene);
    if (options->rate) {
        snprintf(number, sizeof number, "%ld", (long)options->rate);
        lsdi_add_word(&words, "--rate=", number);
    }
    if (options->step != 0) {
        snprintf(number, sizeof number, "%.0fns", options->step * 1e9);
        lsdi_add_word(&words, "--step=", number);
    }
    for (size_t i = 0; options->params && options->params[i]; i++)
        lsdi_add_word(&words, "--param=", options->params[i]);
    for (size_t i = 0; options->flags && options->flags[i]; i++) lsdi_add_word(&words, "", options->flags[i]);
    for (word = words.bytes; word < words.bytes + words.size; word += strlen(word) + 1)
        lsdi_put(&pointers, &word, sizeof word);
    word = NULL;
    lsdi_put(&pointers, &word, sizeof word);
    problem = lsdi_os_spawn(&sim->link, (char **)(void *)pointers.bytes);
    sim->connected = !problem;
    if (problem) {
        lsdi_error(
            sim,
            "cannot start \"%s\" to record %s: %s\n  hint: install lsd (`go install ./cmd/lsd` in its checkout), and put it on the PATH or name it in LSD_PROGRAM",
            program, options->trace, strerror(problem));
    }
    free(words.bytes);
    free(pointers.bytes);
}

/* Exchanges hellos. It returns 0 if the other side is not lsd, or has stopped. */
static int lsdi_greet(lsd_sim *sim) {
    const char hello[] = {'L', 'S', 'D', 'P', LSDI_VERSION, 0};
    lsdi_reader body;
    uint16_t version = 0;
    lsdi_send(sim, 'H', hello, sizeof hello); /* if this fails, what there is to read says why */
    if (!lsdi_fill(sim, LSDI_HEADER + 4) || memcmp(sim->in.bytes + 4, "HLSDP", 5) != 0) return 0;
    if (lsdi_receive(sim, &body) != 'H') return 0;
    lsdi_take(&body, 4);
    lsdi_take_into(&body, &version, sizeof version);
    if (version != LSDI_VERSION) {
        fprintf(stderr, "lsd.h: lsd speaks version %d of the protocol, and this header version %d\n", version,
                LSDI_VERSION);
        lsdi_disconnect(sim);
        lsdi_exit("build the program with the lsd.h that came with this lsd");
    }
    lsdi_take_into(&body, &sim->dt, sizeof sim->dt);
    size_t count = lsdi_take_u32(&body);
    for (size_t i = 0; i / 2 < count && !body.overrun; i++) { /* a name, then a value */
        size_t size = lsdi_take_u32(&body);
        const char *text = lsdi_take(&body, size);
        if (text) lsdi_store_given(sim, text, size);
    }
    return !body.overrun && !body.left;
}

static void lsdi_record(lsd_sim *sim, const lsd_options *options) {
    const char *named = getenv("LSD_PROGRAM");
    const char *program = named && *named ? named : "lsd";
    lsdi_spawn(sim, program, options);
    if (!sim->connected || lsdi_greet(sim)) return;
    lsdi_disconnect(sim);
    lsdi_error(
        sim,
        "\"%s record\" did not start to record %s\n  hint: if it gave no reason above, it may be the other lsd, which lists files; name ours in LSD_PROGRAM",
        program, options->trace);
}

static void lsdi_check_options(lsd_sim *sim, const lsd_options *options) {
    if (options->rate < 0) lsdi_error(sim, "lsd_open: expected a rate above 0, found %ld", (long)options->rate);
    if (!lsdi_finite(options->step) || options->step < 0)
        lsdi_error(sim, "lsd_open: expected a step above 0, found %g", options->step);
    if (options->rate && options->step != 0) lsdi_error(sim, "lsd_open: both rate and step are set; give one");
    for (size_t i = 0; options->params && options->params[i]; i++) {
        if (!strchr(options->params[i], '='))
            lsdi_error(sim, "lsd_open: expected NAME=VALUE in params, found \"%s\"", options->params[i]);
    }
}

/* With no lsd, the options themselves give what its hello would. */
static void lsdi_run_alone(lsd_sim *sim, const lsd_options *options) {
    if (options->rate) sim->dt = 1.0 / options->rate;
    if (options->step != 0) sim->dt = options->step;
    for (size_t i = 0; options->params && options->params[i]; i++) {
        const char *param = options->params[i];
        size_t name = strcspn(param, "=");
        lsdi_store_given(sim, param, name);
        lsdi_store_given(sim, param + name + 1, strlen(param + name + 1));
    }
}

LSD_API lsd_sim *lsd_open(const lsd_options *options) {
    const lsd_options defaults = {NULL, NULL, NULL, NULL, 0, 0, 0};
    lsd_sim *sim = (lsd_sim *)lsdi_allocate(1, sizeof(lsd_sim));
    const char *pipes = getenv("LSD_PIPES");
    if (!options) options = &defaults;
    sim->dt = 1.0 / 60;
    sim->restorable = options->restorable != 0;
    if (pipes && *pipes) lsdi_inherit(sim, pipes);
    if (sim->replaying && !lsdi_greet(sim)) lsdi_gone(sim);
    lsdi_check_options(sim, options);
    if (sim->replaying || !lsdi_usable(sim)) return sim;
    if (options->trace) lsdi_record(sim, options);
    else lsdi_run_alone(sim, options);
    return sim;
}

/* ======== The declarations ======== */

static void lsdi_put_item(lsdi_buffer *b, const lsdi_item *item);

static void lsdi_put_list(lsdi_buffer *b, const char *key, const lsdi_list *list) {
    lsdi_put_text(lsdi_put_key(b, key), "[");
    for (size_t i = 0; i < list->count; i++) {
        lsdi_put_comma(b);
        lsdi_put_item(b, list->at[i]);
    }
    lsdi_put_text(b, "]");
}

static void lsdi_put_layout(lsdi_buffer *b, const lsdi_field *field) {
    if (field->length != 1 && !(field->item.keys & LSDI_KEY_SHAPE)) {
        lsdi_put_text(lsdi_put_key(b, "shape"), "[");
        lsdi_put_integer(b, (int64_t)field->length);
        lsdi_put_text(b, "]");
    }
    if (field->of_objects) {
        lsdi_put_integer(lsdi_put_key(b, "first"), (int64_t)field->first);
        lsdi_put_integer(lsdi_put_key(b, "count"), (int64_t)field->count);
    }
}

static void lsdi_put_item(lsdi_buffer *b, const lsdi_item *item) {
    if (item->kind == LSDI_EVENT) {
        lsdi_put_string(b, item->name.bytes);
        return;
    }
    lsdi_put_text(b, "{");
    lsdi_put_string(lsdi_put_key(b, item->kind == LSDI_OBJECT ? "oid" : "name"), item->name.bytes);
    lsdi_put(b, item->json.bytes, item->json.size);
    if (item->kind == LSDI_OBJECT) lsdi_put_appearance(b, &((const lsdi_object *)item)->appearance);
    if (item->kind & (LSDI_FIELD | LSDI_COLUMN)) lsdi_put_layout(b, (const lsdi_field *)item);
    if (item->kind == LSDI_TABLE) {
        const lsdi_table *table = (const lsdi_table *)item;
        lsdi_put_string(lsdi_put_key(b, "key"), table->key.bytes);
        lsdi_put_appearance(b, &table->appearance);
        lsdi_put_list(b, "columns", &table->columns);
    }
    lsdi_put_text(b, "}");
}

static void lsdi_send_declarations(lsd_sim *sim) {
    lsdi_buffer json = {NULL, 0, 0};
    int sent;
    lsdi_put_text(&json, "{");
    lsdi_put_string(lsdi_put_key(&json, "restore"), sim->save ? "savestate" : sim->restorable ? "fields" : "restart");
    lsdi_put_list(&json, "params", &sim->params);
    lsdi_put_list(&json, "objects", &sim->objects);
    lsdi_put_list(&json, "fields", &sim->fields);
    lsdi_put_list(&json, "tables", &sim->tables);
    lsdi_put_list(&json, "actions", &sim->actions);
    lsdi_put_list(&json, "commands", &sim->commands);
    lsdi_put_list(&json, "events", &sim->events);
    lsdi_put_text(&json, "}");
    sent = lsdi_send(sim, 'D', json.bytes, json.size);
    free(json.bytes);
    if (!sent) lsdi_gone(sim);
}

/* ======== The run ======== */

/* Takes the program to another tick. What was offered late for the old one no longer counts. */
static void lsdi_restore(lsd_sim *sim, lsdi_reader *body) {
    lsdi_take_into(body, &sim->tick, sizeof sim->tick);
    sim->failed = 0;
    for (size_t i = 0; i < sim->actions.count; i++) ((lsdi_action *)sim->actions.at[i])->has_offer = 0;
    for (size_t i = 0; i < sim->commands.count; i++) lsdi_clear_packets(&((lsdi_command *)sim->commands.at[i])->offers);
    if (body->overrun) return;
    if (sim->load) lsdi_load_savestate(sim, body);
    else lsdi_restore_fields(sim, body);
}

/* Answers lsd until it gives the next inputs or ends the run. */
static void lsdi_await_inputs(lsd_sim *sim) {
    int kind = 0;
    while (sim->phase == LSDI_PLAYING && kind != 'I') {
        lsdi_reader body = {NULL, 0, 0};
        kind = lsdi_receive(sim, &body);
        if (kind < 0) {
            lsdi_gone(sim);
        } else if (kind == 'I') {
            lsdi_reopen_inputs(sim);
            if (sim->replaying) lsdi_take_inputs(sim, &body);
            else lsdi_take(&body, body.left);
        } else if (kind == 'E') {
            sim->phase = LSDI_OVER;
        } else if (kind == 'S' && sim->save) {
            lsdi_send_savestate(sim);
        } else if (kind == 'R' && (sim->load || sim->restorable)) {
            lsdi_restore(sim, &body);
        } else {
            lsdi_error(sim, "lsd broke the protocol: a message of kind %d was not expected", kind);
        }
        if (body.overrun || body.left)
            lsdi_error(sim, "lsd broke the protocol: a message of kind %c does not fit the declarations", kind);
    }
}

/* Sends the present tick and begins the next step. It returns whether there is one. */
static int lsdi_exchange(lsd_sim *sim) {
    if (lsdi_speaking(sim)) {
        sim->exchanging = 1;
        lsdi_send_tick(sim);
        lsdi_await_inputs(sim);
        sim->exchanging = 0;
    } else {
        if (sim->failed) sim->phase = LSDI_OVER;
        lsdi_reopen_inputs(sim);
    }
    return sim->phase == LSDI_PLAYING;
}

LSD_API int lsd_start(lsd_sim *sim) {
    if (lsdi_usable(sim) && sim->phase != LSDI_DECLARING) lsdi_error(sim, "%s: the run has already started", __func__);
    if (lsdi_usable(sim)) lsdi_check_state(sim);
    if (!lsdi_usable(sim)) return 0;
    sim->phase = LSDI_PLAYING;
    if (lsdi_speaking(sim)) lsdi_send_declarations(sim);
    return lsdi_exchange(sim);
}

LSD_API int lsd_step(lsd_sim *sim) {
    if (!lsdi_usable(sim)) return 0;
    if (sim->phase == LSDI_DECLARING)
        lsdi_error(sim, "%s: the run has not started; call lsd_start before the first step", __func__);
    if (sim->exchanging)
        lsdi_error(sim, "%s: it was called from a function that lsd_start or lsd_step called", __func__);
    if (sim->phase != LSDI_PLAYING) return 0;
    lsdi_settle_inputs(sim);
    sim->tick++;
    return lsdi_exchange(sim);
}

/* Returns how many bytes of a UTF-8 text are sent. It never splits a character. */
static size_t lsdi_cut_size(const char *text) {
    const size_t longest_character = 4;
    size_t size = 0;
    for (int characters = 0; text[size] && characters < LSDI_MAX_CHARACTERS; characters++) {
        size_t start = size++;
        while (size - start < longest_character && ((unsigned char)text[size] & 0xc0) == 0x80) size++;
    }
    return size;
}

LSD_API void lsd_fail(lsd_sim *sim, const char *name, const char *message) {
    size_t name_size, message_size;
    if (!lsdi_needs(sim, __func__, "the name", name != NULL)) return;
    if (!*name) {
        lsdi_error(sim, "%s: the check's name is empty", __func__);
        return;
    }
    if (!message) message = "";
    name_size = lsdi_cut_size(name);
    message_size = lsdi_cut_size(message);
    sim->failed = 1;
    if (!lsdi_speaking(sim)) {
        fprintf(stderr, "lsd.h: the check \"%s\" failed: %s\n", name, message);
        return;
    }
    lsdi_put_header(&sim->out, 'F', 8 + name_size + message_size);
    lsdi_put_u32(&sim->out, name_size);
    lsdi_put(&sim->out, name, name_size);
    lsdi_put_u32(&sim->out, message_size);
    lsdi_put(&sim->out, message, message_size);
    if (sim->phase != LSDI_OVER) return;
    lsdi_os_write(&sim->link, sim->out.bytes, sim->out.size); /* no tick follows to take it along */
    sim->out.size = 0;
}

LSD_API void lsd_abort(lsd_sim *sim, const char *message) {
    if (sim) lsdi_error(sim, "%s", message && *message ? message : "the program gave up");
}

LSD_API int lsd_close(lsd_sim *sim) {
    int status;
    if (!sim) return 0;
    if (sim->exchanging) { /* the caller further up still uses sim, so it is not freed */
        lsdi_error(sim, "%s: it was called from a function that lsd_start or lsd_step called", __func__);
        return LSDI_STATUS_ERROR;
    }
    if (lsdi_speaking(sim) && sim->phase == LSDI_DECLARING)
        lsdi_error(sim, "%s: nothing was recorded, because lsd_start was never called", __func__);
    if (sim->connected && lsdi_usable(sim)) {
        lsdi_put_header(&sim->out, 'C', 0);
        lsdi_os_write(&sim->link, sim->out.bytes, sim->out.size); /* after the end, lsd need not be there */
    }
    status = lsdi_disconnect(sim);
    if (!status && sim->failed && !sim->replaying) status = 1;
    if (!lsdi_usable(sim)) status = LSDI_STATUS_ERROR;

    for (size_t i = 0; i < sim->items.count; i++) lsdi_free_item(sim->items.at[i]);
    free(sim->items.memory.bytes);
    free(sim->objects.memory.bytes);
    free(sim->fields.memory.bytes);
    free(sim->tables.memory.bytes);
    free(sim->events.memory.bytes);
    free(sim->actions.memory.bytes);
    free(sim->commands.memory.bytes);
    free(sim->params.memory.bytes);
    free(sim->given.bytes);
    free(sim->in.bytes);
    free(sim->out.bytes);
    free(sim);
    return status;
}

LSD_API const char *lsd_error(const lsd_sim *sim) { return sim && sim->error[0] ? sim->error : NULL; }
LSD_API int lsd_failed(const lsd_sim *sim) { return sim && sim->failed; }
LSD_API int lsd_replaying(const lsd_sim *sim) { return sim && sim->replaying; }
LSD_API double lsd_dt(const lsd_sim *sim) { return sim ? sim->dt : 0; }
LSD_API uint64_t lsd_tick(const lsd_sim *sim) { return sim ? sim->tick : 0; }
LSD_API double lsd_time(const lsd_sim *sim) { return (double)lsd_tick(sim) * lsd_dt(sim); }

#endif /* LSD_IMPLEMENTATION */
