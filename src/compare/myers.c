/* Myers's "An O(ND) Difference Algorithm and Its Variations", in linear space, with a cap on D.
 * As in the paper, x counts items of `a`, y counts items of `b`, and diagonal k is where x - y = k.
 * A path's cost, D, is the number of items that it deletes or inserts. */
#include "myers.h"

enum {
    MAX_COST = 512,
    /* The diagonals go from -MAX_COST to MAX_COST, with one to spare at each end. */
    DIAGONAL_ZERO = MAX_COST + 1,
    DIAGONAL_COUNT = 2 * DIAGONAL_ZERO + 1,
    UNREACHED = -1,
};

/* The items of a sequence that the other one has too. */
typedef struct {
    guint32 *items;
    int *original_index; /* of each, in the whole sequence */
    int count;
    bool *changed; /* of the whole sequence */
} Candidates;

typedef struct {
    int x, y;
} Point;

typedef struct {
    Candidates a, b;
    int forward_reach[DIAGONAL_COUNT];
    int backward_reach[DIAGONAL_COUNT];
} Search;

/* One direction of the search. Backward is forward with both sequences mirrored. */
typedef struct {
    const guint32 *a, *b; /* the first item of each, in this direction */
    int step;             /* 1 or -1 */
    int width, height;
    int *reach; /* by diagonal: the largest x so far, or UNREACHED */
} Frontier;

/* How far one more deletion or insertion gets on diagonal k, from the diagonals beside it. */
static int reach_by_edit(const Frontier *frontier, int cost, int k)
{
    if (cost == 0)
        return 0;

    int by_deletion = UNREACHED;
    if (k > -cost && frontier->reach[k - 1] != UNREACHED)
        by_deletion = frontier->reach[k - 1] + 1;
    if (by_deletion > frontier->width)
        by_deletion = UNREACHED;

    int by_insertion = UNREACHED;
    if (k < cost)
        by_insertion = frontier->reach[k + 1];
    if (by_insertion - k > frontier->height)
        by_insertion = UNREACHED;

    return MAX(by_deletion, by_insertion);
}

static bool are_items_equal(const Frontier *frontier, int x, int y)
{
    if (x >= frontier->width || y >= frontier->height)
        return false;
    return frontier->a[x * frontier->step] == frontier->b[y * frontier->step];
}

/* Makes one edit, passes the equal items after it, and returns the new reach of diagonal k. */
static int advance(const Frontier *frontier, int cost, int k)
{
    int x = reach_by_edit(frontier, cost, k);
    while (x != UNREACHED && are_items_equal(frontier, x, x - k))
        x++;

    frontier->reach[k] = x;
    return x;
}

static int distance(Point point)
{
    return point.x + point.y;
}

/* For a frontier that has spent MAX_COST. */
static Point furthest_point(const Frontier *frontier)
{
    Point best = {.x = 0, .y = 0};
    for (int k = -MAX_COST; k <= MAX_COST; k += 2) {
        Point point = {.x = frontier->reach[k], .y = frontier->reach[k] - k};
        if (point.x != UNREACHED && distance(point) > distance(best))
            best = point;
    }
    return best;
}

/* A point on a short path from `from` to `to` that is neither of them. The search goes from both
 * ends until the two frontiers meet. */
static Point find_middle(Search *search, Point from, Point to)
{
    int width = to.x - from.x;
    int height = to.y - from.y;
    Frontier forward = {
        .a = search->a.items + from.x,
        .b = search->b.items + from.y,
        .step = 1,
        .width = width,
        .height = height,
        .reach = search->forward_reach + DIAGONAL_ZERO,
    };
    Frontier backward = {
        .a = search->a.items + to.x - 1,
        .b = search->b.items + to.y - 1,
        .step = -1,
        .width = width,
        .height = height,
        .reach = search->backward_reach + DIAGONAL_ZERO,
    };

    /* One direction's diagonal k is the other's delta - k. If delta is odd, they meet on a forward
     * move, and else on a backward one. */
    int delta = width - height;
    bool is_odd = delta % 2 != 0;
    for (int cost = 0; cost <= MAX_COST; cost++) {
        for (int k = -cost; k <= cost; k += 2) {
            int x = advance(&forward, cost, k);
            bool may_meet = is_odd && x != UNREACHED && ABS(delta - k) < cost;
            if (may_meet && backward.reach[delta - k] >= width - x)
                return (Point){.x = from.x + x, .y = from.y + x - k};
        }

        for (int k = -cost; k <= cost; k += 2) {
            int x = advance(&backward, cost, k);
            bool may_meet = !is_odd && x != UNREACHED && ABS(delta - k) <= cost;
            if (may_meet && forward.reach[delta - k] >= width - x)
                return (Point){.x = to.x - x, .y = to.y - x + k};
        }
    }

    /* The shortest path would take too long to find, so settle for the point that got furthest. */
    Point from_start = furthest_point(&forward);
    Point from_end = furthest_point(&backward);
    if (distance(from_start) >= distance(from_end))
        return (Point){.x = from.x + from_start.x, .y = from.y + from_start.y};
    return (Point){.x = to.x - from_end.x, .y = to.y - from_end.y};
}

static void mark_changed(const Candidates *candidates, int from, int to)
{
    for (int i = from; i < to; i++)
        candidates->changed[candidates->original_index[i]] = true;
}

static void skip_equal_ends(const Search *search, Point *from, Point *to)
{
    const guint32 *a = search->a.items;
    const guint32 *b = search->b.items;

    while (from->x < to->x && from->y < to->y && a[from->x] == b[from->y]) {
        from->x++;
        from->y++;
    }
    while (from->x < to->x && from->y < to->y && a[to->x - 1] == b[to->y - 1]) {
        to->x--;
        to->y--;
    }
}

static void mark_between(Search *search, Point from, Point to)
{
    skip_equal_ends(search, &from, &to);
    while (from.x < to.x && from.y < to.y) {
        /* Recursing only into the smaller part keeps the stack shallow. */
        Point middle = find_middle(search, from, to);
        if (distance(middle) - distance(from) < distance(to) - distance(middle)) {
            mark_between(search, from, middle);
            from = middle;
        } else {
            mark_between(search, middle, to);
            to = middle;
        }
        skip_equal_ends(search, &from, &to);
    }

    mark_changed(&search->a, from.x, to.x);
    mark_changed(&search->b, from.y, to.y);
}

/* Marks the items that the other sequence lacks, which need no search, and returns the rest. */
static Candidates discard_unique_items(Sequence whole, Sequence other, guint32 distinct_items)
{
    g_autofree bool *is_in_other = g_new0(bool, distinct_items + 1);
    for (int i = 0; i < other.count; i++)
        is_in_other[other.items[i]] = true;

    Candidates candidates = {
        .items = g_new(guint32, whole.count + 1),
        .original_index = g_new(int, whole.count + 1),
        .changed = whole.changed,
    };
    for (int i = 0; i < whole.count; i++) {
        if (!is_in_other[whole.items[i]]) {
            whole.changed[i] = true;
            continue;
        }

        candidates.items[candidates.count] = whole.items[i];
        candidates.original_index[candidates.count] = i;
        candidates.count++;
    }
    return candidates;
}

static void clear_candidates(Candidates *candidates)
{
    g_free(candidates->items);
    g_free(candidates->original_index);
}

void vf_mark_changes(Sequence a, Sequence b, guint32 distinct_items)
{
    g_autofree Search *search = g_new(Search, 1);
    search->a = discard_unique_items(a, b, distinct_items);
    search->b = discard_unique_items(b, a, distinct_items);

    Point start = {.x = 0, .y = 0};
    Point end = {.x = search->a.count, .y = search->b.count};
    mark_between(search, start, end);

    clear_candidates(&search->a);
    clear_candidates(&search->b);
}
