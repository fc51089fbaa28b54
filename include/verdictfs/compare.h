/* Compares the results of two sides: the status, the unified diff, and the differences as data.
 * The texts are JSON, laid out as vf_json_reindent does. */
#pragma once

#include "verdictfs/run.h"

/* Reports list the statuses in this order. */
typedef enum {
    VF_STATUS_AGREE,
    VF_STATUS_PARTIAL,
    VF_STATUS_DIFFER,
    VF_STATUS_SKIP,
    VF_STATUS_ERROR,
    VF_STATUS_COUNT,
} VfStatus;

VfStatus vf_status_of(VfOutcome oracle, VfOutcome subject, bool same_text, bool partial);
const char *vf_status_name(VfStatus status);

/* False if no status has this name. */
bool vf_status_from_name(const char *name, VfStatus *status);

/* Whether `check` fails on it. */
bool vf_status_fails(VfStatus status);

/* The source positions that two sides' notes give for paths in their JSON. */
typedef struct VfSpans VfSpans;

/* The notes must outlive the spans. */
VfSpans *vf_spans_new(const GString *oracle_notes, const GString *subject_notes);
void vf_spans_free(VfSpans *spans);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfSpans, vf_spans_free)

/* From now on, positions in a case are those in its file. The fixture must outlive the spans. */
void vf_spans_set_fixture(VfSpans *spans, const VfFixture *fixture);

/* "file:line:col" for a jq path in one side's text, or for the nearest path above it. If that
 * side's notes give none, the other's are tried. NULL if neither does. */
const char *vf_spans_find(VfSpans *spans, VfSide side, const char *path);

/* Appends a unified diff. Each hunk's header has the jq path and source position of its first
 * change. */
void vf_write_diff(GString *out, const char *const names[VF_SIDE_COUNT],
                   const GString *const texts[VF_SIDE_COUNT], VfSpans *spans);

/* The same for texts that are not JSON, and with the names as they are. Each text is empty or ends
 * with a newline. */
void vf_write_text_diff(GString *out, const char *const names[VF_SIDE_COUNT],
                        const GString *const texts[VF_SIDE_COUNT]);

/* The comparison assumes one thing of a driver's JSON: an object with a single member, such as
 * {"call": {...}}, is a node, and that member's key is the node's kind. */

/* The numbers of this enum and the next are cached: see SUMMARY_FORMAT in the engine. */
typedef enum {
    VF_DIFFERENCE_VALUE,       /* two scalars of one type */
    VF_DIFFERENCE_SHAPE,       /* two types or kinds of node, or a value on one side only */
    VF_DIFFERENCE_ORDER,       /* the same elements or keys in another order */
    VF_DIFFERENCE_WRAPPER,     /* one side has an extra node around the other's */
    VF_DIFFERENCE_PLACEHOLDER, /* one side left something out */
    VF_DIFFERENCE_FAILURE,     /* one side gave no result */
    VF_DIFFERENCE_TIMEOUT,     /* likewise, because it ran out of time */

    /* Only vf_refine_signatures gives these two. */
    VF_DIFFERENCE_ERROR,     /* in an element of `errors`; a side that has one has a shape */
    VF_DIFFERENCE_REFERENCE, /* two ids or paths that stand for different things */

    /* A side's `crash_message` is the cause, and `name` is what the side does: "exits 2". */
    VF_DIFFERENCE_MESSAGE,

    /* Only vf_main_text_difference gives these. `where` is "stdout", "stderr" or a file. */
    VF_DIFFERENCE_ENDING,      /* each side's label says how it ended */
    VF_DIFFERENCE_WHITE_SPACE, /* and nothing else */
    VF_DIFFERENCE_LINE_ORDER,  /* likewise */
    VF_DIFFERENCE_EXTRA_LINE,  /* its side's label is its shape; none if the subject has ended */
    VF_DIFFERENCE_LINE_VALUES, /* numbers or paths, in lines that have the shape `name` */
    VF_DIFFERENCE_WORD_ORDER,  /* within a line */
    VF_DIFFERENCE_WORDS,       /* each side's label is the part of its line that differs */
    VF_DIFFERENCE_FILE,        /* each side's label is its kind of file, if it has one */

    /* These two only follow from another difference, where something came, went or moved. */
    VF_DIFFERENCE_RENUMBERED, /* two whole numbers, such as ids that count up */
    VF_DIFFERENCE_SHIFTED,    /* array elements that don't stand opposite their counterparts */

    VF_DIFFERENCE_KIND_COUNT,
} VfDifferenceKind;

typedef enum {
    VF_SHAPE_NOTHING,
    VF_SHAPE_NULL,
    VF_SHAPE_BOOL,
    VF_SHAPE_NUMBER,
    VF_SHAPE_STRING,
    VF_SHAPE_ARRAY,
    VF_SHAPE_OBJECT,
    VF_SHAPE_NODE,
    VF_SHAPE_TYPE_COUNT,
} VfShapeType;

/* What sort of value a side has. */
typedef struct {
    VfShapeType type;
    const char *node_kind; /* for VF_SHAPE_NODE */
} VfShape;

/* A difference without its paths and position, so that one fault has the same signature in
 * every fixture. The fields that its kind doesn't use are zero. */
typedef struct {
    VfDifferenceKind kind;
    VfSide side;                       /* that has the wrapper, the placeholder or the failure */
    const char *name;                  /* the node's kind, what was left out, or how it failed */
    const char *where;                 /* such as "call.args"; NULL at the top of the result */
    VfShape shapes[VF_SIDE_COUNT];     /* for VF_DIFFERENCE_SHAPE and VF_DIFFERENCE_ERROR */
    const char *labels[VF_SIDE_COUNT]; /* likewise: the first that the notes give in the value */
    const char *values[VF_SIDE_COUNT]; /* short scalars or names, spelled as JSON */
    const char *crash_place;           /* of a failure: "file:line", if its stderr names one */
    const char *crash_message;         /* else its message, if there is one */
} VfSignature;

VfSignature vf_signature_without_values(const VfSignature *signature);

/* For GHashTables whose keys point at a VfSignature. */
guint vf_signature_hash(const void *data);
gboolean vf_signature_equal(const void *first, const void *second);

typedef struct {
    VfSignature signature;
    const VfJson *values[VF_SIDE_COUNT]; /* NULL where a side has nothing */
    const char *paths[VF_SIDE_COUNT];    /* their jq paths; NULL likewise */
    const char *position;                /* "file:line:col", or NULL */

    /* It lies within the values of an earlier difference. If not, its two paths are the same. */
    bool is_nested;

    /* It was a consequence before it was refined, so known failures don't count it. */
    bool is_uncounted;

    /* For VF_DIFFERENCE_REFERENCE: the whole reference that each value is a part of. */
    const VfJson *references[VF_SIDE_COUNT];

    /* For VF_DIFFERENCE_SHIFTED, whose values are the first of so many elements of an array. */
    guint shifted_count;
    const char *array_path;
} VfDifference;

/* Each VfDifference between two printed results, in the order of their texts. Array elements are
 * paired by similarity, so an inserted one is a single difference, apart from its consequences. */
VfList vf_find_differences(VfArena *arena, const VfConfig *config,
                           const VfResult *const results[VF_SIDE_COUNT]);

/* Gives the signatures their values and labels, and finds those of errors and references. */
void vf_refine_signatures(VfArena *arena, const VfFixture *fixture, VfList differences,
                          const VfResult *const results[VF_SIDE_COUNT]);

/* The one difference that best explains why two text sides differ. NULL for other sides. */
VfDifference *vf_main_text_difference(VfArena *arena, const VfFixture *fixture,
                                      const VfResult *const results[VF_SIDE_COUNT]);

/* The line of a side's stderr that says what went wrong, as a cause has it. NULL if none does. */
const char *vf_failure_message(VfArena *arena, const VfFixture *fixture, const VfResult *result);

/* The place in the fixture that a line of a tool's output names, or NULL. */
const char *vf_position_in_line(VfArena *arena, const char *line, const VfFixture *fixture);

/* Whether it only follows from another difference, and so is no cause of its own. */
bool vf_difference_is_consequence(const VfDifference *difference);

/* Visits each path at which the differences put two unequal values, with what jq finds there on
 * each side. No path lies below another, and together they cover all that differs. */
typedef void VfPathVisit(const char *path, const VfJson *const values[VF_SIDE_COUNT], void *data);
void vf_for_each_differing_path(VfList differences, VfPathVisit *visit, void *data);

/* What a side's notes say that it left out, a string each. */
VfList vf_placeholders_of(VfArena *arena, const VfResult *result);

/* The notes of a printed result, as they hold for the JSON that a filter has made of its text; NULL
 * if it has none. Placeholders that are gone are struck out, and paths follow what they name. */
GString *vf_filtered_notes(const VfResult *unfiltered, const GString *filtered_text);

/* The signature of a side whose outcome is VF_FAILED. */
VfSignature vf_failure_signature(VfArena *arena, const VfFixture *fixture, VfSide side,
                                 const VfResult *result);

/* What a file of known failures holds to tell one way of failing from another. */
typedef struct {
    char text[13];
} VfFingerprint;

/* For a status that fails. */
VfFingerprint vf_fingerprint_v1(const VfFixture *fixture, VfStatus status,
                                const VfResult *const results[VF_SIDE_COUNT]);

/* An estimate, on the high side, of the bytes that any one comparison of these results needs. */
size_t vf_comparison_cost(const VfResult *const results[VF_SIDE_COUNT]);
