/* Myers's "An O(ND) Difference Algorithm and Its Variations", in linear space, with a cap on D. */
#include "myers.h"

enum {
    COST_CAP = 512
};

typedef struct {
    guint32 *items;
    int *origin; /* the place of each in the whole sequence */
    bool *changed;
    int count;
} Side;

typedef struct {
    int x, y;
} Point;

typedef struct {
    Side a, b;
    int forward[2 * COST_CAP + 3], backward[2 * COST_CAP + 3];
} Search;

/* One direction of the search. Backward is forward with both sequences mirrored. */
typedef struct {
    const guint32 *a, *b;
    int step, width, height;
    int *reach; /* by diagonal: the largest x, or -1 */
} Front;

static int extend(const Front *front, int cost, int k)
{
    int right = k > -cost && front->reach[k - 1] >= 0 ? front->reach[k - 1] + 1 : -1;
    int down = k < cost ? front->reach[k + 1] : -1;
    if (right > front->width)
        right = -1;
    if (down - k > front->height)
        down = -1;
    int x = cost ? MAX(right, down) : 0;
    while (x >= 0 && x < front->width && x - k < front->height &&
           front->a[x * front->step] == front->b[(x - k) * front->step])
        x++;
    return front->reach[k] = x;
}

static Point furthest(const Front *front)
{
    Point best = {0, 0};
    for (int k = -COST_CAP; k <= COST_CAP; k += 2)
        if (front->reach[k] >= 0 && 2 * front->reach[k] - k > best.x + best.y)
            best = (Point){front->reach[k], front->reach[k] - k};
    return best;
}

/* A point on the way from `from` to `to` that is neither of them. */
static Point find_middle(Search *search, Point from, Point to)
{
    int width = to.x - from.x, height = to.y - from.y, delta = width - height;
    Front ahead = {search->a.items + from.x,      search->b.items + from.y, 1, width, height,
                   search->forward + COST_CAP + 1};
    Front back = {search->a.items + to.x - 1,     search->b.items + to.y - 1, -1, width, height,
                  search->backward + COST_CAP + 1};
    for (int cost = 0; cost <= COST_CAP; cost++) {
        for (int k = -cost; k <= cost; k += 2) {
            int x = extend(&ahead, cost, k);
            if (x >= 0 && delta % 2 && ABS(delta - k) < cost && back.reach[delta - k] >= width - x)
                return (Point){from.x + x, from.y + x - k};
        }
        for (int k = -cost; k <= cost; k += 2) {
            int x = extend(&back, cost, k);
            if (x >= 0 && delta % 2 == 0 && ABS(delta - k) <= cost &&
                ahead.reach[delta - k] >= width - x)
                return (Point){to.x - x, to.y - x + k};
        }
    }
    Point front = furthest(&ahead), rear = furthest(&back);
    if (front.x + front.y >= rear.x + rear.y)
        return (Point){from.x + front.x, from.y + front.y};
    return (Point){to.x - rear.x, to.y - rear.y};
}

static void mark(const Side *side, int from, int to)
{
    for (int i = from; i < to; i++)
        side->changed[side->origin[i]] = true;
}

static void compare(Search *search, Point from, Point to)
{
    const guint32 *a = search->a.items, *b = search->b.items;
    for (;;) {
        while (from.x < to.x && from.y < to.y && a[from.x] == b[from.y])
            from = (Point){from.x + 1, from.y + 1};
        while (from.x < to.x && from.y < to.y && a[to.x - 1] == b[to.y - 1])
            to = (Point){to.x - 1, to.y - 1};
        if (from.x == to.x || from.y == to.y)
            break;
        Point middle = find_middle(search, from, to);
        /* Recursing into the smaller part keeps the stack shallow. */
        if (2 * (middle.x + middle.y) < from.x + from.y + to.x + to.y) {
            compare(search, from, middle);
            from = middle;
        } else {
            compare(search, middle, to);
            to = middle;
        }
    }
    mark(&search->a, from.x, to.x);
    mark(&search->b, from.y, to.y);
}

/* An item that the other sequence lacks is surely changed, and needs no search. */
static Side without_strangers(Sequence whole, Sequence other, guint32 distinct_items)
{
    g_autofree bool *is_in_other = g_new0(bool, distinct_items + 1);
    for (int i = 0; i < other.count; i++)
        is_in_other[other.items[i]] = true;
    Side side = {g_new(guint32, whole.count + 1), g_new(int, whole.count + 1), whole.changed};
    for (int i = 0; i < whole.count; i++) {
        whole.changed[i] = !is_in_other[whole.items[i]];
        side.items[side.count] = whole.items[i];
        side.origin[side.count] = i;
        side.count += !whole.changed[i];
    }
    return side;
}

void vf_mark_changes(Sequence a, Sequence b, guint32 distinct_items)
{
    g_autofree Search *search = g_new(Search, 1);
    search->a = without_strangers(a, b, distinct_items);
    search->b = without_strangers(b, a, distinct_items);
    compare(search, (Point){0, 0}, (Point){search->a.count, search->b.count});
    g_free(search->a.items);
    g_free(search->a.origin);
    g_free(search->b.items);
    g_free(search->b.origin);
}
