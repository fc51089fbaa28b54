/* The text of each node of docs/model.md. Sage's format has no other nodes.
 *
 * `fields` has `key:sort` for each key, in the model's order. After the key, `*` and `?` are as in
 * the model, and `-` marks a type that is not shown when it is `()`. After the sort, one of the
 * marks of grammar.c's LIST_STYLES makes it a list.
 *
 * In `text`, `$key` stands for that field. A part in backquotes is left out if its first field is
 * absent. Every field must be in the text, and no two forms of a sort may read alike. */
#include "printer.h"

#define GENERIC_ITEM "def:declared name:name generics*:generic. where*:where; "
#define NAME_AND_GENERICS "$name$def`<$generics>`"
#define WHERE "`\nwhere" OPEN "$where" CLOSE "`"
#define BRACES(text) "{" OPEN text CLOSE "}"
#define PARENS(text) "(" OPEN text CLOSE ")"
#define BRACKETS(text) "[" OPEN text CLOSE "]"
#define ATTRIBUTES "`#[derive($derives)]\n``#[repr($repr)]\n`"
#define ADT GENERIC_ITEM "derives*:def. repr*:string. "

#define CALLEE_FIELDS "target:def dispatch*:dispatch owner_type_args*:type. method_type_args*:type."
#define CALLEE "$target` of <$owner_type_args>`` via $dispatch``::<$method_type_args>`"
#define LITERAL_FIELDS "kind:name value:string ty*:type"
#define LITERAL "literal!($kind, $value)`: $ty`"

/* clang-format off */
#define FORM(sort_, kind_, fields_, ...) \
    {.sort = (sort_), .kind = (kind_), .fields = (fields_), .text = __VA_ARGS__}

const Form FORMS[] = {
    FORM("root", NULL, "def:declared name:string items:item;",
         "crate $name$def " BRACES("$items")),
    FORM("errors", NULL, ":span;", "errors " BRACES("$")),
    FORM("span", NULL, "file:string line:number column:number end_line:number end_column:number",
         "$file:$line:$column to $end_line:$end_column"),

    /* Items */
    FORM("item", "mod", "def:declared name:name items:item;", "mod $name$def " BRACES("$items")),
    FORM("item", "fn",
         GENERIC_ITEM "default*:flag const*:flag async*:flag gen*:flag unsafe*:flag abi*:string "
         "variadic*:flag params:param, return_ty-:type body*:branch",
         "$default$const$async$gen$unsafe`extern $abi `fn " NAME_AND_GENERICS
         PARENS("$params$variadic") "` -> $return_ty`" WHERE "` $body`"),
    FORM("item", "struct", ADT "shape*:shape fields:fields",
         ATTRIBUTES "struct " NAME_AND_GENERICS "$shape" WHERE "$fields"),
    FORM("item", "union", ADT "fields:field;",
         ATTRIBUTES "union " NAME_AND_GENERICS WHERE " " BRACES("$fields")),
    FORM("item", "enum", ADT "variants:variant;",
         ATTRIBUTES "enum " NAME_AND_GENERICS WHERE " " BRACES("$variants")),
    FORM("item", "trait",
         GENERIC_ITEM "const*:flag unsafe*:flag auto*:flag bounds*:bound+ items:item;",
         "$const$unsafe`$auto`trait " NAME_AND_GENERICS "`: $bounds`" WHERE " " BRACES("$items")),
    FORM("item", "trait_alias", GENERIC_ITEM "const*:flag bounds*:bound+",
         "`$const`trait " NAME_AND_GENERICS " =` $bounds`" WHERE ";"),
    FORM("item", "impl",
         "def:declared generics*:generic. where*:where; default*:flag const*:flag unsafe*:flag "
         "negative*:flag trait*:bound self_ty:type items:item;",
         "$default$const`$unsafe`impl$def`<$generics>` $negative`$trait for `$self_ty" WHERE " "
         BRACES("$items")),
    FORM("item", "type_alias", GENERIC_ITEM "default*:flag bounds*:bound+ ty*:type",
         "`$default`type " NAME_AND_GENERICS "`: $bounds`` = $ty`" WHERE ";"),
    FORM("item", "const", GENERIC_ITEM "default*:flag ty:type body*:expr",
         "`$default`const " NAME_AND_GENERICS ": $ty` = $body`" WHERE ";"),
    FORM("item", "static", "def:declared name:name mutable*:flag ty:type body*:expr",
         "static $mutable$name$def: $ty` = $body`;"),
    FORM("item", "extern", "abi:string items:item;", "extern $abi " BRACES("$items")),
    FORM("item", "global_asm", "body:expr", "global_asm!" PARENS("$body") ";"),

    FORM("param", NULL, "name:parameter_name mutable*:flag pattern*:pattern ty:type",
         "$mutable$name` @ ($pattern)`: $ty"),
    FORM("field", NULL, "name:field_name ty:type default*:expr", "$name: $ty` = $default`,"),
    FORM("variant", NULL, "def:declared name:name shape*:shape fields:fields discriminant*:expr",
         "$name$def$shape$fields` = $discriminant`,"),
    FORM("braced_fields", NULL, ":field;", " " BRACES("$")),

    /* Generics */
    FORM("generic", "type_param", "name:name bounds*:bound+ default*:type",
         "$name`: $bounds`` = $default`"),
    FORM("generic", "const_param", "name:name ty:type default*:type",
         "const $name: $ty` = $default`"),
    FORM("where", NULL, "ty:type bounds:bound+", "$ty: $bounds,"),
    FORM("bound", NULL,
         "target:def maybe*:flag negative*:flag const*:name type_args*:type. bindings*:binding.",
         "`[const $const] `$maybe$negative$target`<$type_args>``<$bindings>`"),
    FORM("binding", NULL, "target:def type_args*:type. ty*:type bounds*:bound+",
         "$target`<$type_args>` =` $ty`` impl: $bounds`"),

    /* Types */
    FORM("type", "unit", NULL, "()"),
    FORM("type", "primitive", ":primitive", "$"),
    FORM("type", "tuple", "*:type)", "($)"),
    FORM("type", "ref", "mutable:flag ty:type", "&$mutable$ty"),
    FORM("type", "ptr", "mutable:pointer_flag ty:type", "*$mutable $ty"),
    FORM("type", "slice", "ty:type", "[$ty]"),
    FORM("type", "array", "ty:type len:type", "[$ty; $len]"),
    FORM("type", "def", "target:def type_args*:type.", "$target`<$type_args>`"),
    FORM("type", "param", ":generic_param", "$"),
    FORM("type", "fn_ptr", "unsafe*:flag abi*:string variadic*:flag params:type. return_ty-:type",
         "$unsafe`extern $abi `fn($params$variadic)` -> $return_ty`"),
    FORM("type", "fn_def", CALLEE_FIELDS, "fn {" CALLEE "}", .shorthand = shorten_fn_def),
    FORM("type", "dyn", "bounds:bound+", "dyn $bounds"),
    FORM("type", "impl", "bounds:bound+", "impl $bounds"),
    FORM("type", "alias", "kind:name target:def index*:number type_args*:type.",
         "{$kind $target`#$index``<$type_args>`}"),
    FORM("type", "closure", "owner:def index:number", "{closure#$index in $owner}"),
    FORM("type", "coroutine", "owner:def index:number", "{coroutine#$index in $owner}"),
    FORM("type", "pattern_type", "ty:type alternatives:type_range|", "($ty is $alternatives)"),
    FORM("type", "const_value", ":constant", "$"),
    FORM("type", "const_expr", "body:expr", "const " BRACES("$body")),
    FORM("type", "const_ref", "kind:name target:def index*:number type_args*:type.",
         "{const $kind $target`#$index``<$type_args>`}"),
    FORM("type", "const_tree", "elements:type. ty:type", "{[$elements]: $ty}"),
    FORM("type_range", NULL, "start:type end*:type", "$start..`=$end`"),

    /* Statements */
    FORM("stmt", "let", "name:name index:bound_index mutable*:flag ty:type init?:expr",
         "let $mutable$name$index: $ty` = $init`;"),
    FORM("stmt", "let_pattern", "pattern:pattern ty:type init?:expr else*:branch",
         "let ($pattern): $ty` = $init`` else $else`;"),
    FORM("stmt", "expr", ":expr", "$;"),
    FORM("stmt", "item", ":item", "$"),

    /* Expressions */
    FORM("expr", "local", "name:name index:used_index", "$name$index"),
    FORM("expr", "literal", LITERAL_FIELDS, LITERAL, .shorthand = shorten_literal),
    FORM("expr", "const_arg", "name:name index:number ty:type", "{const $name#$index}: $ty"),
    FORM("expr", "path", CALLEE_FIELDS " ty:type", CALLEE ": $ty", .shorthand = shorten_path),
    FORM("expr", "call", CALLEE_FIELDS " args:expr, ty-:type", CALLEE PARENS("$args") "`: $ty`",
         .shorthand = shorten_call),
    FORM("expr", "call_value", "callee:expr args:expr, ty-:type",
         "($callee)" PARENS("$args") "`: $ty`"),
    FORM("expr", "struct_lit", "target:def fields:field_value, base*:expr ty:type",
         "$target " BRACES("$fields`," BREAK "..$base`") ": $ty"),
    FORM("expr", "field", "expr:operand field:field_ref ty:type", "$expr.$field: $ty"),
    FORM("expr", "tuple_field", "expr:operand index:number ty:type", "$expr.$index: $ty"),
    FORM("expr", "tuple_lit", "elements:expr( ty-:type", PARENS("$elements") "`: $ty`"),
    FORM("expr", "array_lit", "elements:expr, ty:type", BRACKETS("$elements") ": $ty"),
    FORM("expr", "repeat", "value:expr ty:type", "[$value; _]: $ty"),
    FORM("expr", "block", "labeled*:flag unsafe*:flag const*:flag stmts:stmt; tail?:expr ty-:type",
         "$labeled$unsafe$const" BRACES("$stmts`\n$tail`") "`: $ty`"),
    FORM("expr", "deref", "expr:operand ty:type", "*$expr: $ty"),
    FORM("expr", "ref", "mutable:flag expr:operand ty:type", "&$mutable$expr: $ty"),
    FORM("expr", "raw_ref", "mutable:pointer_flag expr:operand ty:type",
         "&raw $mutable $expr: $ty"),
    FORM("expr", "never_to_any", "expr:expr ty:type", "never_to_any!($expr): $ty"),
    FORM("expr", "coerce", "kind:name expr:expr ty:type", "coerce!($kind, $expr): $ty"),
    FORM("expr", "cast", "expr:operand ty:type", "$expr as $ty"),
    FORM("expr", "binary_op", "op:operator lhs:expr rhs:expr ty:type",
         PARENS("$lhs" BREAK "$op $rhs") ": $ty"),
    FORM("expr", "assign", "lhs:operand rhs:expr", "$lhs = $rhs"),
    FORM("expr", "if", "cond:expr then:branch else*:expr ty-:type",
         "if`::<$ty>` $cond $then` else $else`"),
    FORM("expr", "let_cond", "pattern:pattern expr:operand", "let $pattern = $expr"),
    FORM("expr", "match", "expr:expr arms:arm; ty-:type",
         "match $expr " BRACES("$arms") "`: $ty`"),
    FORM("expr", "loop", "body:branch ty-:type", "loop`::<$ty>` $body"),
    FORM("expr", "while", "cond:expr body:branch", "while $cond $body"),
    FORM("expr", "for", "pattern:pattern iter:expr body:branch", "for $pattern in $iter $body"),
    FORM("expr", "break", "depth*:number value*:expr", "break` '$depth`` $value`"),
    FORM("expr", "continue", "depth*:number", "continue` '$depth`"),
    FORM("expr", "return", "value*:expr", "return` $value`"),
    FORM("expr", "become", "value:expr", "become $value"),
    FORM("expr", "yield", "value:operand ty:type", "yield $value: $ty"),
    FORM("expr", "closure",
         "move*:flag async*:flag coroutine*:name captures*:capture, params:param. return_ty:type "
         "body:branch ty:type",
         "(`#[coroutine($coroutine)] `$async$move`use" PARENS("$captures") " `"
         "|$params| -> $return_ty $body): $ty"),
    FORM("expr", "async", "move*:flag captures*:capture, body:branch ty:type",
         "(async $move`use" PARENS("$captures") " `$body): $ty"),
    FORM("expr", "try", "expr:operand ty:type", "$expr?: $ty"),
    FORM("expr", "await", "expr:operand ty:type", "$expr.await: $ty"),
    FORM("expr", "range", "start*:operand end*:operand inclusive*:flag ty:type",
         "$start..$inclusive$end: $ty"),
    FORM("expr", "format_args", "pieces:piece_ args:expr>",
         "format_args!" PARENS("$pieces$args")),
    FORM("expr", "macro", "name:name repeat*:flag args:macro_arg, ty-:type",
         "$name!" PARENS("$repeat$args") "`: $ty`"),
    FORM("expr", "asm", "naked*:flag pieces:piece_ args:asm_operand> options*:string ty:type",
         "`$naked`asm!" PARENS("$pieces$args`," BREAK "options($options)`") ": $ty"),

    FORM("dispatch", "static_trait", "self_ty:type trait_target:def trait_type_args*:type.",
         "<$self_ty as $trait_target`<$trait_type_args>`>"),
    FORM("field_value", NULL, "name:field_name value:expr", "$name: $value"),
    FORM("field_ref", NULL, "owner:def index:number", "$owner::$index", .shorthand = shorten_field),
    FORM("arm", NULL, "pattern:pattern guard*:expr body:expr", "$pattern` if $guard` => $body,"),
    FORM("capture", NULL, "mode:name place:expr", "$mode $place"),
    FORM("hole", "hole", "index:number spec*:string", "{$index`:$spec`}"),
    FORM("asm_operand", NULL,
         "kind:string class*:name register*:string value*:expr place*:expr target*:def",
         "$kind`($class)``($register)`` $value`` => $place`` sym $target`"),

    /* Patterns */
    FORM("pattern", "wildcard", NULL, "_"),
    FORM("pattern", "binding",
         "name:name index:bound_index mutable*:flag by_ref*:name ty:type pattern*:pattern",
         "$mutable`$by_ref `$name$index: $ty` @ $pattern`"),
    FORM("pattern", "literal", LITERAL_FIELDS, LITERAL, .shorthand = shorten_literal),
    FORM("pattern", "path", CALLEE_FIELDS " ty:type", "const " CALLEE ": $ty"),
    FORM("pattern", "range_pat", "start*:pattern end*:pattern inclusive*:flag ty:type",
         "`($start)`..$inclusive`($end)`: $ty"),
    FORM("pattern", "struct_pat", "target:def fields:field_pattern, ty:type",
         "$target " BRACES("$fields") ": $ty"),
    FORM("pattern", "tuple_pat", "fields:field_pattern, ty:type", PARENS("$fields") ": $ty"),
    FORM("pattern", "slice_pat", "prefix:pattern, rest*:pattern suffix*:pattern, ty:type",
         BRACKETS("$prefix`;" BREAK "..$rest``;" BREAK "$suffix`") ": $ty"),
    FORM("pattern", "deref_pat", "pattern:pattern ty:type", "&($pattern): $ty"),
    FORM("pattern", "or_pat", "alternatives:pattern|", PARENS("$alternatives")),
    FORM("field_pattern", NULL, "name:field_name pattern:pattern", "$name: $pattern"),
    {0},
};
/* clang-format on */
